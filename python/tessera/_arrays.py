"""Meshes and images from arrays."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._errors import Error

_SHADINGS = ("auto", "smooth", "flat")
_serial_numbers = itertools.count(1)


def numbers(value: ArrayLike, name: str) -> NDArray[Any]:
    """With no copy, if `value` is an array already."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as fault:
        raise Error(f"{name} must be an array of numbers: {fault}") from None
    if array.dtype.kind not in "buif":
        raise Error(f"{name} must be real numbers, not {array.dtype}")
    return array


def whole_numbers(array: NDArray[Any], name: str, least: int, most: int, remedy: str = "") -> NDArray[Any]:
    """`array` itself, once it is known to hold nothing else."""
    if array.dtype.kind == "f" and not (is_whole := array == np.floor(array)).all():
        raise Error(f"{name} must be whole numbers, not {array[~is_whole][0]}")
    for extreme in (array.min().item(), array.max().item()) if array.size else ():
        if not least <= extreme <= most:
            raise Error(f"{name} must be from {least} to {most}, not {extreme}{remedy}")
    return array


def _rows(value: ArrayLike, name: str, widths: tuple[int, ...], count: int | None = None) -> NDArray[Any]:
    array = numbers(value, name)
    if array.shape == (0,):
        array = array.reshape(0, widths[0])
    if array.ndim != 2 or array.shape[1] not in widths:
        raise Error(f"{name} must have the shape {' or '.join(f'(N, {width})' for width in widths)}, not {array.shape}")
    if count is not None and len(array) != count:
        raise Error(f"the mesh has {len(array)} {name} for {count} positions")
    return array


def _frozen(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    copy = np.array(array, dtype=dtype, order="C")
    copy.flags.writeable = False
    return copy


def _finite(array: NDArray[Any], name: str) -> NDArray[Any]:
    if not np.isfinite(array).all():
        raise Error(f"{name} must be finite, not {array[~np.isfinite(array)][0]}")
    return array


def _levels(array: NDArray[Any], name: str) -> NDArray[Any]:
    """Channels as uint8, uint16, or floats from 0 to 1."""
    if array.dtype.kind == "f":
        for extreme in (array.min(), array.max()) if array.size else ():
            if not 0 <= extreme <= 1:
                raise Error(f"{name} in floats must be from 0 to 1, not {extreme}; scale or clip them first")
        return array
    if array.dtype.kind == "b":
        return array * np.uint8(255)
    if array.dtype.kind == "u" and array.itemsize <= 2:
        return array
    remedy = "; for more levels, use uint16, or floats from 0 to 1"
    return whole_numbers(array, f"{name} in {array.dtype}", 0, 255, remedy).astype(np.uint8)


def _vertex_colors(colors: ArrayLike, count: int) -> NDArray[Any]:
    """RGBA, as uint8 or float64."""
    array = _levels(_rows(colors, "colors", (3, 4), count), "colors")
    rgba = np.full((count, 4), 255 if array.itemsize == 1 else 1, np.uint8 if array.itemsize == 1 else np.float64)
    rgba[:, :array.shape[1]] = array / 65535 if array.dtype.kind == "u" and array.itemsize == 2 else array
    rgba.flags.writeable = False
    return rgba


class Asset:
    """Stands in a scene for a file, under a name that no file has. It never changes, so any number can share it."""

    def __init__(self, native: _native.Asset, extension: str) -> None:
        self._native = native
        self._name = f"<{type(self).__name__} {next(_serial_numbers)}>{extension}"

    def __deepcopy__(self, memo: object) -> Asset:
        return self


class Mesh(Asset):
    """Triangles, for a scene's `mesh`. The arrays are copied, and may have any real dtype and any strides.

    `positions` and `normals` are (N, 3), `uvs` (N, 2), and `colors` (N, 3) or (N, 4) in sRGB: floats from 0 to 1, or
    integers. `triangles` is (M, 3); without it, each three positions make one. Without normals the faces are flat,
    unless `shading` is "smooth" or "auto", as for a mesh file.
    """

    _corners, _primitives = 3, "triangles"

    def __init__(self, positions: ArrayLike, triangles: ArrayLike | None = None, *, normals: ArrayLike | None = None,
                 uvs: ArrayLike | None = None, colors: ArrayLike | None = None, shading: str | None = None) -> None:
        points = _frozen(_rows(positions, "positions", (3,)), np.float64)
        count = len(points)
        if triangles is None:
            if count % self._corners:
                raise Error(f'{count} positions do not make whole {self._primitives}; give "{self._primitives}", or '
                            "use tessera.Points for a point cloud")
            indices = np.arange(count, dtype=np.uint32)
        else:
            indices = _frozen(whole_numbers(_rows(triangles, self._primitives, (self._corners,)),
                                            f"the indices in {self._primitives}", 0, count - 1,
                                            f": the mesh has {count} positions, counted from 0"), np.uint32)
        if shading is None:
            shading = "flat" if normals is None else "auto"
        if shading not in _SHADINGS:
            raise Error(f'shading must be "auto", "smooth" or "flat", not {shading!r}')
        self._build(points, indices,
                    None if normals is None else _frozen(_rows(normals, "normals", (3,), count), np.float32),
                    None if uvs is None else _finite(_frozen(_rows(uvs, "uvs", (2,), count), np.float32), "uvs"),
                    None if colors is None else _vertex_colors(colors, count), self._corners, _SHADINGS.index(shading))

    def _build(self, *state: Any) -> None:
        super().__init__(_native.Asset.mesh(*state), ".ply")
        self._state = state

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._build(*state)

    def __repr__(self) -> str:
        return f"<tessera.{type(self).__name__} of {self._state[1].size // self._corners} {self._primitives}>"


class Lines(Mesh):
    """Line segments. `lines` is (M, 2); without it, each two positions make one."""

    _corners, _primitives = 2, "lines"

    def __init__(self, positions: ArrayLike, lines: ArrayLike | None = None, *,
                 colors: ArrayLike | None = None) -> None:
        super().__init__(positions, lines, colors=colors, shading="auto")


class Points(Mesh):
    """A point cloud."""

    _corners, _primitives = 1, "points"

    def __init__(self, positions: ArrayLike, *, normals: ArrayLike | None = None,
                 colors: ArrayLike | None = None) -> None:
        super().__init__(positions, normals=normals, colors=colors, shading="auto")


class Image(Asset):
    """A texture, heightmap or sky, wherever a scene takes an image file. The array is copied.

    It is (H, W), or (H, W, C) with 1 to 4 channels, from the top row down. It means what a PNG of it would: uint16 runs
    to 65535, other integers to 255 and floats to 1. With `linear`, it is light with no upper limit, as in an HDR file.
    """

    def __init__(self, pixels: ArrayLike, *, linear: bool = False) -> None:
        # The array of one of Pillow's palette images would be its indices.
        if getattr(pixels, "mode", None) in ("P", "PA", "CMYK", "YCbCr", "HSV", "RGBa", "RGBX"):
            pixels = getattr(pixels, "convert")("RGBA")
        array = numbers(pixels, "an image's pixels")
        if array.ndim == 2:
            array = array[..., None]
        if array.ndim != 3 or array.shape[2] not in ((1, 3) if linear else (1, 2, 3, 4)):
            raise Error(f"an image must have the shape (H, W), or (H, W, C) with {'1 or 3' if linear else '1 to 4'} "
                        f"channels last, not {array.shape}")
        if linear:
            array = _finite(_frozen(np.broadcast_to(array, (*array.shape[:2], 3)), np.float32), "light")
            if array.size and array.min() < 0:
                raise Error(f"light cannot be negative, as {array.min()} is")
        else:
            array = _levels(array, "an image's pixels")
            if array.dtype.kind == "f":
                array = np.rint(array.astype(np.float64) * 65535)
            array = _frozen(array, np.uint8 if array.itemsize == 1 else ">u2")
        self.__setstate__((array,))

    def __getstate__(self) -> tuple[NDArray[Any]]:
        return (self._pixels,)

    def __setstate__(self, state: tuple[NDArray[Any]]) -> None:
        # Pickling may have given the 16-bit samples the machine's own byte order.
        self._pixels = state[0].astype(">u2", copy=False) if state[0].itemsize == 2 else state[0]
        super().__init__(_native.Asset.image(self._pixels), ".png")

    def __repr__(self) -> str:
        return f"<tessera.Image of {self._pixels.shape[1]}x{self._pixels.shape[0]}>"


def heightmap(array: NDArray[Any]) -> Image:
    """Floats keep their precision."""
    return Image(_levels(array, "heights"), linear=array.dtype.kind == "f")
