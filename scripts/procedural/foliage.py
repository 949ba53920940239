"""Cut-out leaves, and trees made of cards that show them."""

import numpy as np

from .fields import Array, mix, ramp, seeded, smoothstep, unit, uv_grid, vectors
from .meshes import Mesh, join, tube


def sprig(size: int, leaves: int, leaf_length: float, seed: int) -> Array:
    """Pale leaves that point away from the middle of a see-through square, for a material to tint."""
    random = seeded(seed)
    u, v = uv_grid(size, size)
    color, alpha = np.full((size, size, 3), 0.6), np.zeros((size, size))
    for index in range(leaves):
        bearing = index * np.pi * (3 - np.sqrt(5))
        reach = (0.48 - leaf_length) * np.sqrt(1 - index / leaves)
        heading = bearing + random.uniform(-0.7, 0.7)
        x, y = u - 0.5 - reach * np.cos(bearing), v - 0.5 - reach * np.sin(bearing)
        along = (x * np.cos(heading) + y * np.sin(heading)) / leaf_length
        across = (y * np.cos(heading) - x * np.sin(heading)) / leaf_length
        half_width = 0.95 * along * (1 - along) * (1.4 - 0.8 * along) * (along < 1)
        cover = np.clip((half_width - np.abs(across)) * leaf_length * size, 0, 1)
        tone = ramp(np.array(random.uniform()), {0: "#b9b4a4", 0.6: "#efe6cc", 1: "#ffffe8"})
        color = mix(color, tone * np.where(across > 0, 1, 0.78)[..., None], np.minimum(cover * 2, 1))
        alpha = np.maximum(alpha, cover)
    return np.dstack([color, alpha])


def cards(centers: Array, outward: Array, size: float, colors: Array, seed: int) -> Mesh:
    """Squares turned at random. All are lit as if they faced `outward`, so that a crown shades as one soft body."""
    random = seeded(seed)
    facing = unit(outward + 0.7 * random.normal(size=centers.shape))
    right = unit(np.cross(facing, random.normal(size=centers.shape)))
    up = np.cross(facing, right)
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    corners = centers[:, None] + size * (right[:, None] * (uvs[:, :1] - 0.5) + up[:, None] * (uvs[:, 1:] - 0.5))
    # Each side has its own triangles: a back face would be lit with the normal reversed.
    both_sides = np.array([0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0])
    return Mesh(corners.reshape(-1, 3), np.repeat(unit(outward + 0.35 * facing), 4, axis=0),
                np.tile(uvs, (len(centers), 1)), np.repeat(colors, 4, axis=0),
                (4 * np.arange(len(centers))[:, None] + both_sides).reshape(-1, 3))


def cypress(count: int, seed: int) -> Mesh:
    """A flame-shaped tree, one unit tall, of `count` cards."""
    random = seeded(seed)
    height, bearing = random.uniform(0.02, 1, count), random.uniform(0, 2 * np.pi, count)
    outward = vectors(np.sin(bearing), 0.25, np.cos(bearing))
    girth = 0.17 * height ** 0.35 * (1 - height) ** 0.8 * random.uniform(0.7, 1.1, count)
    light = (0.45 + 0.55 * height) * random.uniform(0.6, 1, count)
    centers = outward * girth[:, None] + vectors(0, height, 0)
    crown = cards(centers, outward, 1.7 / np.sqrt(count), vectors(light, light, light), seed + 1)
    # Cards of one size would leave the tip blunt.
    taper = 1 - 0.7 * smoothstep(0.6, 1, crown.positions[:, 1])
    return Mesh(crown.positions * vectors(taper, 1, taper), crown.normals, crown.uvs, crown.colors, crown.triangles)


def broadleaf(boughs: int, cards_per_bough: int, card_size: float, seed: int) -> tuple[Mesh, Mesh]:
    """The wood and the crown of a spreading tree about one unit tall."""
    random = seeded(seed)
    bearing, rise = np.arange(boughs) * np.pi * (3 - np.sqrt(5)), (np.arange(boughs) + 0.5) / boughs
    spread = 0.4 * np.sqrt(1 - rise ** 2) * random.uniform(0.7, 1.1, boughs)
    tips = vectors(spread * np.sin(bearing), 0.52 + 0.38 * rise, spread * np.cos(bearing))

    t = np.linspace(0, 1, 12)
    trunk = vectors(0.02 * np.sin(7 * t), 0.7 * t, 0)
    limbs = [(trunk, 0.024)]
    for tip, fork in zip(tips, trunk[(4 + 6 * rise).astype(int)]):
        bend = 0.012 * np.sin(2 * np.pi * t)[:, None] * random.normal(size=3)
        limbs.append((fork + (tip - fork) * vectors(t ** 1.4, t, t ** 1.4) + bend, 0.007))
    wood = join(tube(path, np.gradient(path, axis=0), girth * (1.1 - t)[:, None], 7) for path, girth in limbs)

    scatter = unit(random.normal(size=(boughs, cards_per_bough, 3)))
    scatter *= random.uniform(0.4, 1, (boughs, cards_per_bough, 1))
    centers = (tips[:, None] + scatter * [0.15, 0.085, 0.15]).reshape(-1, 3)
    outward = unit(scatter.reshape(-1, 3) + 2.5 * (centers - [0, 0.55, 0]))
    exposure = 0.55 + 0.4 * scatter[..., 1] + 0.16 * random.normal(size=(boughs, 1))
    colors = ramp(exposure.reshape(-1), {0: "#a86058", 0.5: "#e8a890", 1: "#ffffff"})
    return wood, cards(centers, outward, card_size, colors, seed + 1)
