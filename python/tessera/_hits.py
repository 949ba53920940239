"""What picks and rays find."""

from __future__ import annotations

import json
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Vector = tuple[float, ...]


class Hit(SimpleNamespace):
    """A point on an object or a sprite. Its attributes are the keys that `tessera pick` prints."""

    object: str
    id: int
    ancestors: list[str]
    node: str | None
    part: str | None
    triangle: int
    distance: float
    depth: float
    position: Vector
    normal: Vector
    uv: Vector
    barycentric: Vector
    tags: list[str]
    extras: Any = None


class Hits:
    """A hit for each of many pixels or rays, as arrays with the question's shape. A miss has an `id` of 0.

    `hits[i]` is a whole `Hit`, or None for a miss. Iterating gives them all, row by row.
    """

    def __init__(self, found: _native.HitList, shape: tuple[int, ...]) -> None:
        self._found = found
        rows = np.frombuffer(found.numbers()).reshape(*shape, 15)
        self.id: NDArray[np.uint32] = rows[..., 0].astype(np.uint32)
        self.triangle: NDArray[np.int32] = rows[..., 1].astype(np.int32)
        self.distance: NDArray[np.float64] = rows[..., 2]
        self.depth: NDArray[np.float64] = rows[..., 3]
        self.position: NDArray[np.float64] = rows[..., 4:7]
        self.normal: NDArray[np.float64] = rows[..., 7:10]
        self.uv: NDArray[np.float64] = rows[..., 10:12]
        self.barycentric: NDArray[np.float64] = rows[..., 12:15]

    def __len__(self) -> int:
        return self.id.size

    def __getitem__(self, index: int | tuple[int, ...]) -> Hit | None:
        flat = int(np.ravel_multi_index(index, self.id.shape)) if isinstance(index, tuple) else range(len(self))[index]
        if self.id.flat[flat] == 0:
            return None
        keys = json.loads(self._found.text(flat))
        return Hit(**keys | {key: tuple(keys[key]) for key in ("position", "normal", "uv", "barycentric")})

    def __iter__(self) -> Iterator[Hit | None]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<tessera.Hits: {np.count_nonzero(self.id)} of {len(self)}>"
