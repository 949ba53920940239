"""An evening sky over a lake, and the layouts that a sky's image can have."""

import numpy as np

from .fields import Array, mix, noise, ramp, rgb, sample, smoothstep, unit, uv_grid, vectors

TO_SUN = unit(np.array([-1.0, 0.4, 0.22]))


def panorama_directions(width: int) -> Array:
    u, v = uv_grid(width, width // 2)
    azimuth, elevation = (u - 0.5) * 2 * np.pi, (v - 0.5) * np.pi
    return vectors(np.sin(azimuth) * np.cos(elevation), np.sin(elevation), -np.cos(azimuth) * np.cos(elevation))


def face_directions(size: int) -> dict[str, Array]:
    """In the order of a skybox's `faces`."""
    s, t = (2 * axis - 1 for axis in uv_grid(size, size))
    return {"right": unit(vectors(1, t, s)), "left": unit(vectors(-1, t, -s)), "top": unit(vectors(s, 1, t)),
            "bottom": unit(vectors(s, -1, -t)), "front": unit(vectors(s, t, -1)), "back": unit(vectors(-s, t, 1))}


def cross(faces: dict[str, Array]) -> Array:
    rows = [["", "top", "", ""], ["left", "front", "right", "back"], ["", "bottom", "", ""]]
    return np.vstack([np.hstack([faces.get(name, np.zeros_like(faces["top"])) for name in row]) for row in rows])


def clear_air(height: Array, sunward: Array) -> Array:
    zenith = {1.0: "#2a4c88"}
    warm = ramp(height, {0: "#ffcf8a", 0.07: "#ffd9a0", 0.16: "#f3d9bc", 0.3: "#9dbbd4", 0.55: "#5688c0", **zenith})
    cool = ramp(height, {0: "#e3b0a4", 0.06: "#d8b4b6", 0.14: "#93a6c8", 0.28: "#4478b4", 0.55: "#2f5c9e", **zenith})
    return mix(cool, warm, smoothstep(-0.68, 0.4, sunward))


def with_clouds(air: Array, directions: Array, sunward: Array, seed: int) -> Array:
    """A layer that curves down to the horizon, bright wherever it thins toward the sun."""
    x, height, z = np.moveaxis(directions, -1, 0)
    across, along = 0.085 * x / (height + 0.14), 0.11 * z / (height + 0.14)
    field = noise(1024, seed, 1.72, lowest=3)
    depth = sample(field, across, along)
    nearer_sun = sum(sample(field, across - step, along - 0.8 * step) for step in (0.002, 0.005, 0.01)) / 3
    light = 0.68 + 0.55 * (depth - nearer_sun) - 0.3 * np.maximum(depth - 0.5, 0) + 0.22 * sunward
    color = ramp(light, {0: "#77769e", 0.35: "#b892a8", 0.6: "#f4b49c", 0.85: "#ffd9ac", 1.2: "#fff3d8"})
    # A clear zenith keeps shadows deep and blue.
    cover = smoothstep(0.15, 1.15, depth - 1.9 * smoothstep(0.45, 0.9, height)) * smoothstep(0.02, 0.16, height)
    return mix(air, color, 0.92 * cover)


def seen_from_terrace(sky: Array, above: Array) -> Array:
    """The lake's reflection of `sky`, and nearer than that a paved floor, which throws warm light upward."""
    lake = mix(sky, rgb("#0a3c48"), 0.93 * smoothstep(-0.1, 0.5, above[..., 1]))
    inward = above[..., 1] + 0.2 * above[..., 2]
    paving = ramp(inward, {0.36: "#e8c8a0", 0.42: "#e8c8a0", 0.43: "#a04828", 0.48: "#d8a878", 0.53: "#d8a878",
                           0.55: "#387078", 0.72: "#383848", 1: "#402c24"})
    return mix(lake, paving, smoothstep(0.32, 0.33, inward))


def evening(directions: Array, seed: int) -> Array:
    """The light from each direction. The sun is brighter than 1."""
    above = vectors(directions[..., 0], np.abs(directions[..., 1]), directions[..., 2])
    height, sunward = above[..., 1], above @ TO_SUN
    sky = with_clouds(clear_air(height, sunward), above, sunward, seed)
    sky += rgb("#ffd49a") * (0.5 * np.exp(9 * (sunward - 1)) + 6 * np.exp(500 * (sunward - 1)))[..., None]

    # Hills on the far shore give polished metal a horizon to reflect.
    azimuth = np.arctan2(above[..., 0], -above[..., 2])
    skyline = 0.07 + 0.025 * sample(noise(512, seed + 1, 1.9, lowest=5), azimuth / (2 * np.pi), np.zeros_like(azimuth))
    skyline *= smoothstep(0.6, 1.1, np.abs(azimuth))
    sky = mix(sky, ramp(sunward, {-1: "#5c5448", 0: "#54566a", 1: "#8a6c5c"}), smoothstep(0, 0.004, skyline - height))
    return np.where(directions[..., 1:2] < 0, seen_from_terrace(sky, above), sky)
