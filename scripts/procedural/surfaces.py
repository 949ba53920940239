"""Textures of natural and built surfaces. All but `puff` tile."""

import numpy as np

from .fields import Array, mix, noise, normal_map, ramp, rgb, sample, seeded, smoothstep, uv_grid

GROUNDS: dict[str, dict[float, str]] = {
    "grass": {-2.5: "#34481e", 0: "#63772c", 2.5: "#a8a04a"},
    "rock": {-2.5: "#4a423f", 0: "#857868", 2.5: "#b9a98f"},
    "sand": {-2.5: "#a8906a", 2.5: "#dcc79c"},
    "snow": {-2.5: "#dfe3ee", 2.5: "#ffffff"},
}


def ground(kind: str, size: int, seed: int) -> Array:
    return ramp(noise(size, seed, 1.0, lowest=3), GROUNDS[kind])


def bricks(size: int, seed: int) -> tuple[Array, Array]:
    """Eight courses of four bricks: their colours and their normal map."""
    u, v = uv_grid(size, size)
    course = np.floor(v * 8).astype(int)
    along = u * 4 + course % 2 / 2
    from_joint = np.minimum((0.5 - np.abs(along % 1 - 0.5)) * 2, 0.5 - np.abs(v * 8 % 1 - 0.5))
    raised = smoothstep(0.03, 0.13, from_joint)
    grain = noise(size, seed, 1.0, lowest=6)
    firing = seeded(seed).normal(size=(8, 4))[course, along.astype(int) % 4]
    clay = ramp(firing + 0.6 * grain, {-2.5: "#7d3c2c", 0: "#b5603e", 2.5: "#d9976a"})
    return mix(rgb("#c9bfae"), clay, smoothstep(0.1, 0.5, raised)), normal_map((raised + 0.04 * grain) * size / 90)


def marble(size: int, seed: int) -> Array:
    u, v = uv_grid(size, size)
    veins = np.abs(np.sin(np.pi * (2 * u + 3 * v) + 1.3 * noise(size, seed, 1.9)))
    clouded = ramp(noise(size, seed + 1, 1.3), {-2.5: "#dccfbb", 2.5: "#f6efe2"})
    return mix(rgb("#b3a28c"), clouded, 0.35 + 0.65 * smoothstep(0, 0.3, veins))


def ripples(size: int, seed: int) -> Array:
    """The normal map of calm water, whose waves run along u."""
    u, v = uv_grid(size, size)
    return normal_map(sample(noise(size, seed, 2.0, lowest=3, highest=size / 12), u, 2 * v) * size / 900)


def puff(size: int, seed: int) -> Array:
    """A white cloud that fades out toward the rim of its square."""
    u, v = uv_grid(size, size)
    billows = noise(size, seed, 1.7, lowest=2)
    alpha = smoothstep(0.5, 0.05, np.hypot(u - 0.5, v - 0.5)) * np.clip(0.8 + 0.15 * billows, 0, 1)
    return np.dstack([ramp(billows, {-2.5: "#c4c8d0", 2.5: "#ffffff"}), alpha])
