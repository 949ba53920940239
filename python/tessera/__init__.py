"""A headless CPU rasterizer that draws the same pixels on every machine.

    scene = tessera.load("room.json")
    scene["crate"].position = (1, 0, 0)
    frame = tessera.Renderer().render(scene, ["color", "depth", "ids"])

Keyword arguments, attributes and dictionaries use the scene file's keys and values. docs/python.md is the manual.
"""

from . import _native, testing
from ._arrays import Image, Lines, Mesh, Points
from ._errors import Error, SceneWarning
from ._frame import Frame
from ._hits import Hit, Hits
from ._native import simd_targets
from ._renderer import Renderer
from ._scene import Scene, load
from ._section import Item, Section

__version__ = _native.version()
__all__ = [
    "Error", "Frame", "Hit", "Hits", "Image", "Item", "Lines", "Mesh", "Points", "Renderer", "Scene", "SceneWarning",
    "Section", "load", "simd_targets", "testing",
]
