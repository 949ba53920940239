"""What a render gives."""

from __future__ import annotations

import functools
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error, UnknownKey
from ._scene import FileName, file_name

# The dtype of each buffer, and the axes that follow its rows and columns.
LAYOUTS: dict[str, tuple[type, tuple[int, ...]]] = {
    "color": (np.uint8, (4,)), "depth": (np.float32, ()), "ids": (np.uint32, ()), "normals": (np.float32, (3,)),
    "nodes": (np.uint32, ()), "triangles": (np.int32, ()), "classes": (np.uint32, ()), "amodal_masks": (np.bool_, ()),
}


class Frame:
    """The buffers that were asked for. Each array owns the memory that was drawn into, so later frames leave it alone.

    Rows run from the top down. docs/picking.md and docs/labels.md say what the values mean.
    """

    color: NDArray[np.uint8]  # (H, W, 4): sRGB with straight alpha.
    depth: NDArray[np.float32]  # (H, W), and 0 for nothing.
    ids: NDArray[np.uint32]  # (H, W), and 0 for nothing.
    normals: NDArray[np.float32]  # (H, W, 3)
    nodes: NDArray[np.uint32]
    triangles: NDArray[np.int32]
    classes: NDArray[np.uint32]
    amodal_masks: NDArray[np.bool_]  # (N, H, W): one for each entry of `legend`.

    def __init__(self, drawn: dict[str, Any]) -> None:
        self._names = [name for name in LAYOUTS if name in drawn]
        for name in self._names:
            (memory, *shape), (dtype, channels) = drawn.pop(name), LAYOUTS[name]
            setattr(self, name, np.ndarray((*shape, *channels), dtype, memory))
        self._facts = drawn

    @functools.cached_property
    def legend(self) -> list[dict[str, Any]]:
        """An entry for each id that is seen, with its name, box, class and pose, as in the command's legend."""
        return list(json.loads(self._legend("ids").text()))

    @functools.cached_property
    def node_legend(self) -> list[dict[str, Any]]:
        """The same for `nodes`."""
        return list(json.loads(self._legend("nodes").text()))

    @property
    def intrinsics(self) -> NDArray[np.float64] | None:
        """OpenCV's 3x3 camera matrix, however the scene states its camera. None for an orthographic one."""
        if "intrinsics" not in self._facts:
            return None
        fx, fy, cx, cy = self._facts["intrinsics"]
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    @property
    def extrinsics(self) -> NDArray[np.float64]:
        """The 4x4 matrix from the world to the camera, in OpenCV's axes."""
        return np.frombuffer(self._facts["extrinsics"]).reshape(4, 4) + 0.0

    def save(self, file: FileName, buffer: str = "color", *, depth_scale: float | None = None) -> None:
        """Writes a buffer as the command would, in the format that the file's extension names."""
        if buffer not in self._names:
            raise self._not_drawn(buffer)
        if depth_scale is not None and (buffer != "depth" or not 1e-9 <= depth_scale <= 1e9):
            raise Error('depth_scale is for the buffer "depth", and must be from 1e-9 to 1e9')
        legend = self._legend(buffer) if buffer in ("ids", "nodes") else None
        _native.write_buffer(file_name(file), buffer, self._checked(buffer), legend, depth_scale or 0)

    def _repr_png_(self) -> bytes | None:
        """What Jupyter shows: the picture, or else the depth or the ids in false colours."""
        if "color" in self._names:
            return _native.encode_png(self._checked("color"))
        if "depth" in self._names and self.depth.any():
            near, far = self.depth[self.depth != 0].min(), self.depth.max()
            values = self.depth
            pixels = np.repeat((255 - 200 * np.clip((values - near) / (far - near or 1), 0, 1))[..., None], 4, axis=2)
        elif labels := [name for name in ("ids", "nodes", "classes") if name in self._names]:
            values = getattr(self, labels[0])
            pixels = values[..., None] * np.array([97, 57, 163, 0]) % 200 + 55
        else:
            return None
        pixels[..., 3] = np.where(values != 0, 255, 0)
        return _native.encode_png(np.ascontiguousarray(pixels, np.uint8))

    def __getattr__(self, name: str) -> Any:
        if name in LAYOUTS or name.endswith("legend"):
            raise self._not_drawn({"legend": "ids", "node_legend": "nodes"}.get(name, name))
        raise AttributeError(f"a frame has no {name!r}")

    def __getstate__(self) -> dict[str, Any]:
        legends = {"legend": "ids", "node_legend": "nodes"}
        state = {key: getattr(self, key) for key, name in legends.items() if name in self._names} | vars(self)
        return state | {"_facts": {key: fact for key, fact in self._facts.items() if not key.endswith("_legend")}}

    def __repr__(self) -> str:
        return f"<tessera.Frame of {', '.join(self._names)}>"

    def _not_drawn(self, name: str) -> Error:
        return UnknownKey(f'the frame has no "{name}"; ask for it, as in render(scene, ["color", "{name}"])')

    def _legend(self, name: str) -> _native.Legend:
        if name not in self._names:
            raise self._not_drawn(name)
        if f"{name}_legend" not in self._facts:
            raise Error(f'a copy of a frame cannot save "{name}"; save the frame itself')
        legend: _native.Legend = self._facts[f"{name}_legend"]
        return legend

    def _checked(self, name: str) -> NDArray[Any]:
        """A user may have put another array in a buffer's place."""
        array, (dtype, channels) = np.ascontiguousarray(getattr(self, name)), LAYOUTS[name]
        axes = 3 if name == "amodal_masks" else 2
        if array.dtype != dtype or array.ndim < axes or array.shape[axes:] != channels:
            raise Error(f'"{name}" no longer has the dtype and the shape that it was drawn with')
        return array
