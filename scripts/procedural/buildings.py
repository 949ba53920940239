"""Stonework for the showcase, and the small models that the example scenes load."""

import numpy as np

from .fields import Array, ramp, smoothstep
from .meshes import Mesh, arc, join, lathe, polygon


def steps(radius: float, count: int, tread: float, rise: float) -> list[tuple[float, float]]:
    """A profile that climbs from (radius, 0)."""
    return [(radius - step * tread, (step + top) * rise) for step in range(count) for top in (0, 1)]


def column() -> Mesh:
    """One unit tall."""
    base = [(0.085, 0), (0.085, 0.02), *arc((0.066, 0.034), 0.014, -90, 90, 5), (0, 0.048)]
    shaft = [(0.062 - 0.012 * height ** 2, 0.04 + 0.9 * height) for height in np.linspace(0, 1, 4)]
    capital = [(0.05, 0.925), (0.056, 0.93), (0.056, 0.945), (0.078, 0.972), (0.086, 0.972), (0.086, 1), (0, 1)]
    return join([lathe(base, 16), lathe(shaft, 48, flutes=12), lathe(capital, 16)])


def temple() -> Mesh:
    """A ring of columns on steps, under a cornice that bears the `dome`."""
    stylobate = lathe([(2.6, -0.5), *steps(2.6, 3, 0.25, 0.16), (0, 0.48)], 40)
    cornice = lathe([(0, 3.9), (1.5, 3.7), (1.5, 3.28), (1.9, 3.28), (1.9, 3.62), (2.0, 3.66), (2.0, 3.72),
                     (2.12, 3.78), (2.12, 3.86), (1.68, 3.96), (1.68, 4.15), (0, 4.15)], 40)
    stone = join([stylobate, cornice])
    ceiling = (stone.normals[:, 1] < -0.5) & (stone.positions[:, 1] > 3)
    return stone.painted(np.where(ceiling, 0.45, 1)[:, None])


def dome() -> Mesh:
    return lathe(arc((0, 4.12), 1.58, 0, 90, 10), 40)


def terrace() -> Mesh:
    """Steps up from the water to a kerb, around a floor of radius 4.2 at height 0.5."""
    stone = lathe([*steps(5.3, 3, 0.36, 0.17), (4.55, 0.54), (4.2, 0.54), (4.2, 0.45)], 128)
    damp = ramp(stone.positions[:, 1], {0: "#70705c", 0.17: "#c8c0b0", 0.5: "#f0ece4"})
    return stone.painted(damp * (0.5 + 0.5 * stone.normals[:, 1:2]))


def disc() -> Mesh:
    """Of radius 1, with u around it and v from its rim to its middle."""
    return lathe([(radius, 0) for radius in np.linspace(1, 0, 15)], 128)


def pedestal() -> Mesh:
    """One unit tall."""
    foot = [(0.78, 0), (0.78, 0.12), *arc((0.64, 0.19), 0.07, -90, 90, 6), *arc((0.62, 0.38), 0.12, -90, -180, 5)]
    head = [*arc((0.62, 0.74), 0.12, 180, 90, 5), (0.68, 0.86), (0.68, 0.96), (0.65, 1), (0, 1)]
    stone = join([lathe(foot, 64), lathe([(0.52, 0.3), (0.52, 0.8)], 144, flutes=24), lathe(head, 64)])
    return stone.painted((1 - 0.3 * smoothstep(0.12, 0, stone.positions[:, 1]))[:, None])


def vase(segments: int) -> Mesh:
    """One unit tall."""
    heights = np.linspace(0.04, 1, segments // 2)
    outline = np.polyfit([0.04, 0.2, 0.45, 0.62, 0.85, 1], [0.15, 0.25, 0.35, 0.31, 0.14, 0.21], 5)
    body = list(zip(np.polyval(outline, heights), heights))
    return lathe([(0, 0), (0.19, 0), (0.19, 0.04), *body, (0.17, 1), (0.08, 0.9), (0, 0.9)], segments)


def upright(outline: list[tuple[float, float]], z: float) -> Mesh:
    """A face toward +Z whose uv is its x and y."""
    return polygon([(x, y, z) for x, y in outline], outline)


def rectangle(half_width: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return [(-half_width, bottom), (half_width, bottom), (half_width, top), (-half_width, top)]


def cottage() -> dict[str, tuple[str, Mesh]]:
    """Its nodes, each with a material's name."""
    gable = upright([(-0.6, 0), (0.6, 0), (0.6, 0.8), (0, 1.3), (-0.6, 0.8)], 0.7)
    side = upright(rectangle(0.7, 0, 0.8), 0.6)
    pitch = polygon([(0.72, 0.71, 0.8), (0.72, 0.71, -0.8), (0, 1.31, -0.8), (0, 1.31, 0.8)], rectangle(1, 0, 1))
    window = upright(rectangle(0.22, 0.3, 0.6), 0.61)
    return {"walls": ("brick", join([gable, gable.placed(turn=180), side.placed(turn=90), side.placed(turn=270)])),
            "roof": ("slate", join([pitch, pitch.placed(turn=180)])),
            "door": ("paint", upright(rectangle(0.17, 0, 0.62), 0.71)),
            "windows": ("lamplight", join([window.placed(turn=90), window.placed(turn=270)]))}


def rainbow(values: Array) -> Array:
    return ramp(values, {0: "#e4572e", 0.25: "#f3c13a", 0.5: "#29a19c", 0.75: "#3d6fd1", 1: "#e4572e"})
