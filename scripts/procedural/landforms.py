"""Terrains: their heights, and what grows or lies on them."""

from dataclasses import dataclass

import numpy as np

from .fields import Array, noise, sample, seeded, smoothstep, vectors


@dataclass(frozen=True)
class Land:
    """Heights in 0..1 with the `size` that a scene gives them."""

    heights: Array
    size: tuple[float, float, float]

    def slopes(self) -> Array:
        rows, columns = self.heights.shape
        width, height, depth = self.size
        along_z, along_x = np.gradient(self.heights * height, depth / (rows - 1), width / (columns - 1))
        return np.asarray(np.hypot(along_x, along_z))

    def read(self, field: Array, x: Array, z: Array) -> Array:
        """A field with a value for each vertex, at offsets from the land's middle."""
        rows, columns = field.shape
        return sample(field, (x / self.size[0] + 0.5) * (1 - 1 / columns), (z / self.size[2] + 0.5) * (1 - 1 / rows))


def plan(columns: int, rows: int) -> tuple[Array, Array]:
    """The x and z of each vertex, from -1 to 1."""
    x, z = np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows))
    return x, z


def gullies(heights: Array, spacing: float, seed: int) -> Array:
    """Furrows `spacing` vertices apart that run down the slopes, in -1..1. Added at several sizes, they branch."""
    fall_z, fall_x = np.gradient(heights)
    steepness = np.hypot(fall_x, fall_z) + 1e-12
    z, x = np.indices(heights.shape) / spacing
    pivots = seeded(seed).uniform(size=(2, int(z.max()) + 4, int(x.max()) + 4))
    waves, weights = np.zeros_like(heights), np.zeros_like(heights)
    for step_z, step_x in np.ndindex(3, 3):
        jitter_x, jitter_z = pivots[:, z.astype(int) + step_z, x.astype(int) + step_x]
        dx, dz = x % 1 + 1 - step_x - jitter_x, z % 1 + 1 - step_z - jitter_z
        weight = np.exp(-3 * (dx * dx + dz * dz))
        waves += weight * (1 - 2 * np.abs(np.sin(np.pi * (dx * fall_z - dz * fall_x) / steepness)))
        weights += weight
    return np.asarray(waves / weights * np.minimum(steepness / steepness.mean(), 1))


def eroded(heights: Array, spacing: float, depth: float, seed: int) -> Array:
    while spacing > 3:
        heights = heights + depth * gullies(heights, spacing, seed) * smoothstep(0, 0.25, heights)
        spacing, depth, seed = spacing / 2, depth * 0.43, seed + 1
    return np.asarray(np.clip(heights, 0, None) / heights.max())


def peaks(x: Array, z: Array, summits: list[tuple[float, float, float, float]]) -> Array:
    """Cones with hollow flanks, each given as x, z, radius and height."""
    cones = [height * np.maximum(1 - np.hypot(x - at_x, z - at_z) / radius, 0) ** 1.3
             for at_x, at_z, radius, height in summits]
    return np.asarray(np.sum(np.array(cones) ** 4, axis=0) ** 0.25)


def warped(x: Array, z: Array, amount: float, seed: int) -> tuple[Array, Array]:
    shift_x, shift_z = (sample(noise(512, seed + axis, 2.2, lowest=3, highest=24), x / 4, z / 4) for axis in (0, 1))
    return x + amount * shift_x, z + amount * shift_z


def mountains(seed: int) -> Land:
    x, z = plan(769, 257)
    summits = [(-0.42, -0.1, 0.85, 1.0), (-1.0, 0.0, 0.6, 0.55), (0.15, -0.15, 0.6, 0.66), (0.75, 0.0, 0.75, 0.9),
               (1.4, 0.05, 0.7, 0.72), (-1.55, 0.0, 0.6, 0.42), (-0.1, 0.3, 0.4, 0.3), (1.9, 0.0, 0.5, 0.5)]
    massif = peaks(*warped(2 * x, 0.8 * z, 0.035, seed), summits) * smoothstep(1, 0.7, np.abs(z))
    return Land(eroded(massif, 56, 0.08, seed), (2000, 250, 800))


def headlands(seed: int) -> Land:
    """Two wooded shores with open water between them."""
    x, z = plan(385, 193)
    summits = [(-1.75, -0.3, 1.3, 0.8), (-0.85, -0.55, 0.55, 0.3), (1.5, 0.1, 1.15, 1.0), (0.6, -0.35, 0.6, 0.42)]
    shores = peaks(*warped(2 * x, z, 0.05, seed), summits) * smoothstep(1, 0.75, np.abs(z))
    return Land(eroded(shores, 40, 0.05, seed), (480, 30, 240))


def islet(seed: int) -> Land:
    """A rocky knoll with a level top."""
    x, z = plan(193, 129)
    distance = np.hypot(*warped(x, z, 0.06, seed))
    boulders = np.abs(sample(noise(256, seed, 2.1, lowest=5), x / 2, z / 3)) ** 0.7
    knoll = smoothstep(0.92, 0.22, distance)
    return Land(np.clip(knoll + 0.7 * knoll * (1 - knoll) * (boulders - 0.7), 0, 1), (22, 1.6, 14))


def hills(side: int, seed: int) -> Array:
    rolling = noise(side, seed, 2.25, lowest=2)
    return np.asarray((rolling - rolling.min()) / np.ptp(rolling))


def splat(land: Land, shore: float, cliff: float, snow_line: float, seed: int) -> Array:
    """Weights of grass, rock, sand and snow: sand below `shore`, rock on slopes over `cliff`."""
    rows, columns = land.heights.shape
    patches = noise(max(rows, columns), seed, 1.2, lowest=6)[:rows, :columns]
    slopes = land.slopes() / cliff + 0.1 * patches
    altitude = land.heights + 0.025 * patches
    snow = smoothstep(-0.02, 0.02, altitude - snow_line - 0.3 * (slopes - 1))
    rock = np.maximum(smoothstep(0.85, 1.15, slopes), smoothstep(-0.25, -0.12, altitude - snow_line)) * (1 - snow)
    sand = smoothstep(1.2, 0.8, land.heights / shore) * (1 - rock - snow)
    return vectors(1 - snow - rock - sand, rock, sand, snow)
