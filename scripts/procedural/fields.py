"""Arithmetic on arrays of values, vectors and colours. Colours are linear light, in the last axis."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def seeded(seed: int) -> np.random.RandomState:
    """The one generator whose stream numpy promises to keep from release to release."""
    return np.random.RandomState(seed)


def rgb(text: str) -> Array:
    return from_srgb(np.array(list(bytes.fromhex(text[1:]))) / 255)


def from_srgb(encoded: Array) -> Array:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Array) -> Array:
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def to_bytes(values: Array) -> Array:
    return np.asarray(np.rint(np.clip(values, 0, 1) * 255), dtype=np.uint8)


def vectors(*components: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(*components), axis=-1)


def unit(directions: Array) -> Array:
    return np.asarray(directions / np.maximum(np.linalg.norm(directions, axis=-1, keepdims=True), 1e-20))


def smoothstep(start: float, end: float, values: Array) -> Array:
    t = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def mix(first: Array, second: Array, amount: Array) -> Array:
    return np.asarray(first + (second - first) * amount[..., None])


def ramp(values: Array, stops: dict[float, str]) -> Array:
    """The colour of each value on a gradient."""
    colors = np.array([rgb(color) for color in stops.values()])
    return vectors(*(np.interp(values, list(stops), channel) for channel in colors.T))


def palette(indices: Array, colors: Sequence[str]) -> Array:
    return np.asarray(np.array([rgb(color) for color in colors])[indices])


def uv_grid(width: int, height: int) -> tuple[Array, Array]:
    """The u and v of each texel's centre. Rows run from the top, and v from the bottom."""
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height)
    return u, v


def noise(size: int, seed: int, falloff: float, lowest: float = 1, highest: float = np.inf) -> Array:
    """A square that tiles, with mean 0 and deviation 1, of waves from `lowest` to `highest` cycles across.

    A wave's amplitude is its frequency to the power of -`falloff`.
    """
    cycles = np.hypot(np.fft.fftfreq(size, 1 / size)[:, None], np.fft.rfftfreq(size, 1 / size))
    amplitude = np.where((cycles >= lowest) & (cycles <= highest), np.maximum(cycles, 1) ** -falloff, 0)
    phase = seeded(seed).uniform(0, 2 * np.pi, cycles.shape)
    field = np.fft.irfft2(amplitude * np.exp(1j * phase), (size, size))
    return np.asarray(field / field.std())


def sample(field: Array, across: Array, down: Array) -> Array:
    """Reads a tiling field bilinearly. One tile runs from 0 to 1."""
    rows, columns = field.shape
    x, y = across * columns, down * rows
    left, top = np.floor(x).astype(int), np.floor(y).astype(int)
    upper, lower = (field[row % rows, left % columns] * (left + 1 - x) +
                    field[row % rows, (left + 1) % columns] * (x - left) for row in (top, top + 1))
    return np.asarray(upper + (lower - upper) * (y - top))


def normal_map(heights: Array) -> Array:
    """The tangent-space normals of a tiling relief whose heights are in texels, as values in 0..1."""
    along_u = (np.roll(heights, -1, 1) - np.roll(heights, 1, 1)) / 2
    along_v = (np.roll(heights, 1, 0) - np.roll(heights, -1, 0)) / 2
    return unit(vectors(-along_u, -along_v, 1)) / 2 + 0.5
