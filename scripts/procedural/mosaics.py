"""Mosaics for surfaces of revolution: rows of tesserae, with fewer in a row as the surface narrows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .fields import Array, mix, palette, rgb, seeded, smoothstep, unit, uv_grid, vectors

GOLD, IVORY, CLAY, NAVY, BLUE, TEAL, AQUA = range(7)
GLAZES = ["#ffc458", "#eadfc6", "#bf5530", "#12305e", "#1a5c94", "#148c9c", "#6cc7c0"]


@dataclass(frozen=True)
class Mosaic:
    color: Array
    normals: Array
    metallic_roughness: Array


def lay(width: int, tiles_in_row: Array, design: Callable[[Array, Array], Array], seed: int) -> Mosaic:
    """`tiles_in_row` runs from v = 0 up. `design` gives the glaze of the tile whose centre is at (u, v)."""
    rows = len(tiles_in_row)
    u, v = uv_grid(width, 12 * rows)
    row = (v * rows).astype(int)
    count = np.maximum(np.rint(tiles_in_row), 1)[row]
    column = (u * count).astype(int)
    glaze = design((column + 0.5) / count, (row + 0.5) / rows)
    shade, *tilt = seeded(seed).normal(size=(3, rows, int(count.max())))[:, row, column]

    within = [u * count - column - 0.5, v * rows - row - 0.5]
    face = smoothstep(0.5, 0.4, (within[0] ** 6 + within[1] ** 6) ** (1 / 6))
    # No two tesserae are set quite level, which is what makes a mosaic glitter.
    slopes = [0.045 * lean * face + 0.5 * np.sign(offset) * smoothstep(0.28, 0.5, np.abs(offset))
              for lean, offset in zip(tilt, within)]
    color = palette(glaze, GLAZES) * np.exp(0.14 * shade - 0.08)[..., None]
    return Mosaic(color=mix(rgb("#4a443c"), color, face), normals=unit(vectors(*slopes, 1)) / 2 + 0.5,
                  metallic_roughness=vectors(1, 0.9 - 0.58 * face, 0.7 * (glaze == GOLD) * face))


def zigzag(values: Array) -> Array:
    """0 at whole numbers and 1 half way between them."""
    return np.asarray(1 - np.abs(2 * (values % 1) - 1))


def sunburst_floor(seed: int) -> Mosaic:
    """An eighth of a disc, with its rim at v = 0: a sun in a sea, inside a border."""
    rows = 56

    def design(u: Array, v: Array) -> Array:
        radius, row = 1 - v, (v * rows).astype(int)
        ray = 0.72 - 0.42 * zigzag(u)
        short_ray = 0.58 - 0.42 * zigzag(u + 0.5)
        tooth = (row - 3) / 5 < zigzag(3 * u) - 0.1
        sea = np.array([NAVY, BLUE, TEAL, AQUA])[np.digitize(radius + 0.03 * zigzag(2 * u), [0.56, 0.67, 0.77])]
        return np.select([row < 2, row == 2, (row < 8) & tooth, row < 9, row == 9, row == 10, radius < 0.2,
                          radius < 0.24, (radius < ray) & (u < 0.5), radius < ray, radius < short_ray],
                         [NAVY, GOLD, CLAY, IVORY, NAVY, GOLD, NAVY, CLAY, GOLD, IVORY, CLAY], sea)

    return lay(512, np.arange(rows, 0, -1) * 2 * np.pi / 8, design, seed)


def chevron_globe(seed: int) -> Mosaic:
    """An eighth of a sphere, from pole to pole, in bands of blue and gold."""
    rows = 44

    def design(u: Array, v: Array) -> Array:
        bands = np.array([TEAL, AQUA, IVORY, GOLD, NAVY, BLUE, TEAL, TEAL])
        latitude = np.abs(v - 0.5) * rows
        return np.where(latitude > rows / 2 - 3, GOLD, bands[((latitude + 5 * zigzag(u)) / 1.5).astype(int) % 8])

    return lay(132, np.sin((np.arange(rows) + 0.5) * np.pi / rows) * 2 * rows / 8, design, seed)
