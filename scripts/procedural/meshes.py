"""Triangle meshes, and the ways to sweep, place and join them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .fields import Array, unit, vectors


@dataclass(frozen=True)
class Mesh:
    """Every array but `triangles` has a row for each vertex."""

    positions: Array
    normals: Array
    uvs: Array
    colors: Array
    triangles: Array

    def placed(self, position: ArrayLike = (0, 0, 0), turn: float = 0, scale: float = 1) -> "Mesh":
        """Scaled, turned by degrees about +Y, then moved."""
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        rotation = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
        return replace(self, positions=scale * self.positions @ rotation + np.asarray(position),
                       normals=self.normals @ rotation)

    def painted(self, colors: Array) -> "Mesh":
        return replace(self, colors=np.broadcast_to(colors, self.positions.shape))


def join(meshes: Iterable[Mesh]) -> Mesh:
    pieces = list(meshes)
    starts = np.cumsum([0] + [len(piece.positions) for piece in pieces])
    attributes = zip(*((piece.positions, piece.normals, piece.uvs, piece.colors, piece.triangles + start)
                       for piece, start in zip(pieces, starts)))
    return Mesh(*(np.concatenate(arrays) for arrays in attributes))


def polygon(corners: ArrayLike, uvs: ArrayLike) -> Mesh:
    """A flat convex face whose corners run counter-clockwise."""
    points = np.asarray(corners, dtype=float)
    normal = unit(np.cross(points[1] - points[0], points[2] - points[0]))
    fan = np.array([(0, corner, corner + 1) for corner in range(1, len(points) - 1)])
    return Mesh(points, np.tile(normal, (len(points), 1)), np.asarray(uvs, dtype=float), np.ones_like(points), fan)


def skin(rings: Array, v: Array) -> Mesh:
    """A smooth surface over closed rings of points, indexed by ring and then by point. u runs once around."""
    normals = unit(np.cross(np.roll(rings, -1, 1) - np.roll(rings, 1, 1), np.gradient(rings, axis=0)))
    points, normals = (np.concatenate([values, values[:, :1]], axis=1) for values in (rings, normals))
    rows, columns = points.shape[:2]
    uvs = vectors(np.linspace(0, 1, columns), v[:, None])
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1, None]
    triangles = corner + np.array([0, 1, columns, columns, 1, columns + 1])
    return Mesh(points.reshape(-1, 3), normals.reshape(-1, 3), uvs.reshape(-1, 2), np.ones((rows * columns, 3)),
                triangles.reshape(-1, 3))


def lathe(profile: Sequence[tuple[float, float]], segments: int, flutes: int = 0) -> Mesh:
    """Turns (radius, height) points, from the bottom up, about +Y. Corners of over 40 degrees stay sharp."""
    points = np.array(profile, dtype=float)
    steps = np.diff(points, axis=0)
    v = np.concatenate([[0], np.cumsum(np.linalg.norm(steps, axis=1))])
    angle = np.arange(segments) * 2 * np.pi / segments
    # A ring of no size would have no normals.
    radius = np.maximum(points[:, :1], 1e-4) * (1 - 0.09 * np.abs(np.sin(angle * flutes / 2)))
    rings = vectors(radius * np.sin(angle), points[:, 1:], radius * np.cos(angle))
    bends = np.sum(unit(steps[:-1]) * unit(steps[1:]), axis=1)
    cuts = [0, *(np.flatnonzero(bends < np.cos(np.radians(40))) + 1), len(steps)]
    return join(skin(rings[first:last + 1], v[first:last + 1] / v[-1]) for first, last in zip(cuts, cuts[1:]))


def arc(center: tuple[float, float], radius: float, start: float, end: float, steps: int) -> list[tuple[float, float]]:
    """Points of a lathe's profile. 0 degrees is outward and 90 is up."""
    angles = np.radians(np.linspace(start, end, steps + 1))
    return list(zip(center[0] + radius * np.cos(angles), center[1] + radius * np.sin(angles)))


def tube(path: Array, tangents: Array, radius: ArrayLike, sides: int) -> Mesh:
    """Sweeps a circle along a path that never heads along Z. `radius` broadcasts to (points, sides)."""
    across = unit(np.cross(tangents, np.array([0.0, 0, 1])))
    around = unit(np.cross(tangents, across))
    angle = (np.arange(sides) * 2 * np.pi / sides)[:, None]
    spokes = across[:, None] * np.cos(angle) + around[:, None] * np.sin(angle)
    return skin(path[:, None] + spokes * np.asarray(radius)[..., None], np.linspace(0, 1, len(path)))


def knot(radius: ArrayLike, steps: int, sides: int) -> Mesh:
    """A trefoil that faces +Z and stands on one lobe. Its path stays within 1 of the origin."""
    def path(t: Array) -> Array:
        return vectors(np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -1.1 * np.sin(3 * t)) / 3

    t = np.linspace(0, 2 * np.pi, steps + 1)
    return tube(path(t), path(t + 1e-4) - path(t - 1e-4), radius, sides)
