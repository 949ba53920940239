"""Drawing scenes, and asking what they show."""

from __future__ import annotations

import json
import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, Union, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import numbers, whole_numbers
from ._errors import Error, did_you_mean, warn
from ._frame import LAYOUTS, Frame
from ._hits import Hit, Hits
from ._process import Guarded
from ._scene import Scene

Words = Union[str, Iterable[str]]
Result = TypeVar("Result")

_BUFFERS = {*LAYOUTS, "amodal"}
_LARGEST_INT = 2**31 - 1


def _words(words: Words) -> list[str]:
    listed = [words] if isinstance(words, str) else list(words)
    if not all(isinstance(word, str) for word in listed):
        raise Error(f"expected a string or a list of strings, not {words!r}")
    return listed


def subject_of(scene: Scene | _native.SceneData, camera: str | None, only: Words, exclude: Words) -> _native.Subject:
    if not isinstance(scene, (Scene, _native.SceneData)):
        raise Error(f"expected a scene, not a {type(scene).__name__}; make one with tessera.load or tessera.Scene")
    data = scene._editor.data() if isinstance(scene, Scene) else scene
    return _native.Subject(data, camera or "", _words(only), _words(exclude))


def _together(*arrays: NDArray[Any]) -> NDArray[Any]:
    try:
        return np.stack(np.broadcast_arrays(*arrays))
    except ValueError:
        raise Error(f"the shapes {' and '.join(str(array.shape) for array in arrays)} don't go together") from None


def _pixels(x: ArrayLike, y: ArrayLike | None) -> NDArray[np.int32]:
    """(..., 2)"""
    pairs = numbers(x, "pixels") if y is None else np.moveaxis(_together(numbers(x, "x"), numbers(y, "y")), 0, -1)
    if pairs.shape[-1:] != (2,):
        raise Error(f"give x and y, or pixels of the shape (..., 2), not {pairs.shape}")
    return np.ascontiguousarray(whole_numbers(pairs, "pixels", -_LARGEST_INT, _LARGEST_INT), np.int32)


def _one(array: NDArray[Any], axes: int, what: str) -> NDArray[Any]:
    if array.ndim != axes:
        raise Error(f"this takes one {what}, not an array of them")
    return array


def _vectors(value: ArrayLike, name: str) -> NDArray[np.float64]:
    array = numbers(value, name)
    if array.shape[-1:] != (3,):
        raise Error(f"{name} must have the shape (..., 3), not {array.shape}")
    return np.ascontiguousarray(array, np.float64)


def _rays(origin: ArrayLike, direction: ArrayLike) -> NDArray[np.float64]:
    """(..., 2, 3)"""
    both = _together(_vectors(origin, "origin"), _vectors(direction, "direction"))
    return np.ascontiguousarray(np.moveaxis(both, 0, -2))


def _all_of(found: _native.HitList) -> list[Hit]:
    return [hit for hit in Hits(found, (len(found),)) if hit]


class Renderer(Guarded):
    """Holds threads, and the memory that frames reuse. Neither `threads` nor `simd` changes a pixel.

    `threads` counts the calling one, and 0 is as many as the process may use. Every method takes `camera`, a name in
    the scene's `cameras`, and `only` and `exclude`, which are terms such as "tag:glass", as the command does.
    """

    def __init__(self, threads: int = 0, simd: str = "") -> None:
        super().__init__()
        self._settings = (max(-1, min(operator.index(threads), _LARGEST_INT)), simd)
        self._native = _native.Renderer(*self._settings)
        self._is_busy = False

    def render(self, scene: Scene, buffers: Words = ("color",), *, camera: str | None = None, only: Words = (),
               exclude: Words = ()) -> Frame:
        """Draws any of "color", "depth", "ids", "normals", "nodes", "triangles", "classes" and "amodal_masks" at once.

        "amodal" adds the amodal figures to the legends.
        """
        names = set(_words(buffers))
        for name in sorted(names - _BUFFERS):
            raise Error(f'unknown buffer "{name}"'
                        + (did_you_mean(name, _BUFFERS) or f"; the buffers are {', '.join(sorted(_BUFFERS))}"))
        if not names:
            raise Error('ask for at least one buffer, such as "color"')
        if "amodal_masks" in names or ("amodal" in names and "nodes" not in names):
            names.add("ids")
        drawn = self._call(self._native.render, subject_of(scene, camera, only, exclude), names)
        if "color" in names and not drawn["drew_something"]:
            warn("nothing was drawn; check the camera, the culling, the opacity and any only= or exclude=")
        return Frame(drawn)

    @overload
    def pick(self, scene: Scene, x: int, y: int, *, camera: str | None = None, only: Words = (),
             exclude: Words = ()) -> Hit | None: ...

    @overload
    def pick(self, scene: Scene, x: ArrayLike, y: ArrayLike | None = None, *, camera: str | None = None,
             only: Words = (), exclude: Words = ()) -> Any: ...

    def pick(self, scene: Scene, x: ArrayLike, y: ArrayLike | None = None, *, camera: str | None = None,
             only: Words = (), exclude: Words = ()) -> Any:
        """What a pixel shows, or None. Arrays of x and y, or one of (x, y) pairs, give `Hits`."""
        pixels = _pixels(x, y)
        found = self._call(self._native.pick, subject_of(scene, camera, only, exclude), pixels, False)
        hits = Hits(found, pixels.shape[:-1])
        return hits if pixels.ndim > 1 else hits[0]

    def pick_all(self, scene: Scene, x: int, y: int, *, camera: str | None = None, only: Words = (),
                 exclude: Words = ()) -> list[Hit]:
        """Each object along a pixel's ray, hidden or not, nearest first."""
        pixel = _one(_pixels(x, y), 1, "pixel")
        return _all_of(self._call(self._native.pick, subject_of(scene, camera, only, exclude), pixel, True))

    def cast(self, scene: Scene, origin: ArrayLike, direction: ArrayLike, *, camera: str | None = None,
             only: Words = (), exclude: Words = ()) -> Any:
        """The first `Hit` of a ray in world space, or None. Arrays of the shape (..., 3) give `Hits`."""
        rays = _rays(origin, direction)
        found = self._call(self._native.cast, subject_of(scene, camera, only, exclude), rays, False)
        hits = Hits(found, rays.shape[:-2])
        return hits if rays.ndim > 2 else hits[0]

    def cast_all(self, scene: Scene, origin: ArrayLike, direction: ArrayLike, *, camera: str | None = None,
                 only: Words = (), exclude: Words = ()) -> list[Hit]:
        """Each object that a ray meets, nearest first."""
        ray = _one(_rays(origin, direction), 2, "ray")
        return _all_of(self._call(self._native.cast, subject_of(scene, camera, only, exclude), ray, True))

    def project(self, scene: Scene, points: ArrayLike, *, camera: str | None = None) -> NDArray[np.float64]:
        """From world points, (..., 3), to x, y and depth. Pixels' centres are at halves."""
        return self._project(scene, points, camera, False)

    def unproject(self, scene: Scene, points: ArrayLike, *, camera: str | None = None) -> NDArray[np.float64]:
        """The inverse of `project`."""
        return self._project(scene, points, camera, True)

    def explain(self, scene: Scene, x: int, y: int, *, camera: str | None = None, only: Words = (),
                exclude: Words = ()) -> dict[str, Any]:
        """Why a pixel has its colour, as `tessera explain --json` says."""
        pixel = _one(_pixels(x, y), 1, "pixel").tolist()
        return dict(json.loads(self._call(self._native.explain, subject_of(scene, camera, only, exclude), *pixel)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Renderer, self._settings

    def _project(self, scene: Scene, points: ArrayLike, camera: str | None, inverse: bool) -> NDArray[np.float64]:
        array = _vectors(points, "points")
        moved = self._call(self._native.project, subject_of(scene, camera, (), ()), array, inverse)
        return np.frombuffer(moved).reshape(array.shape).copy()

    def _call(self, method: Callable[..., Result], *arguments: Any) -> Result:
        with self._lock:
            if self._is_busy:
                raise Error("a signal's handler cannot use the renderer that it has interrupted")
            try:
                self._is_busy = True
                return method(*arguments)
            finally:
                self._is_busy = False

    def _recover(self) -> None:
        self._is_busy = False
