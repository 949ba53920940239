"""The files that only the showcase uses, its scattered trees among them."""

import json
from pathlib import Path

import numpy as np

from . import buildings, foliage, landforms, meshes, mosaics, skies, surfaces
from .fields import noise, ramp, sample, seeded
from .mesh_files import Json, write_ply
from .picture_files import write_color, write_data, write_heights

# Where showcase.json puts the middle of the headlands.
HEADLANDS_POSITION = (0, -0.4, -250)
# A snow line far above any summit.
NO_SNOW = 9.0


def write_sky(folder: Path) -> None:
    write_color(folder / "sky.jpg", skies.evening(skies.panorama_directions(4096), seed=6))


def write_surfaces(folder: Path) -> None:
    for name, mosaic in (("floor", mosaics.sunburst_floor(seed=1)), ("globe", mosaics.chevron_globe(seed=2))):
        write_color(folder / f"{name}.jpg", mosaic.color)
        write_data(folder / f"{name}-normal.jpg", mosaic.normals)
        write_data(folder / f"{name}-metal.jpg", mosaic.metallic_roughness)
    write_color(folder / "marble.jpg", surfaces.marble(512, seed=3))
    write_data(folder / "ripples.jpg", surfaces.ripples(512, seed=4))
    write_color(folder / "needles.png", foliage.sprig(128, leaves=70, leaf_length=0.16, seed=5))


def write_models(folder: Path) -> None:
    wood, crown = foliage.broadleaf(boughs=22, cards_per_bough=70, card_size=0.075, seed=6)
    colonnade = (buildings.column().placed((0, 0.48, 1.7), scale=2.8).placed(turn=45 * index) for index in range(8))
    _, thicket = foliage.broadleaf(boughs=12, cards_per_bough=14, card_size=0.24, seed=8)
    models = {"terrace": buildings.terrace(), "disc": buildings.disc(), "pedestal": buildings.pedestal(),
              "knot": meshes.knot(0.2, 200, 24), "vase": buildings.vase(48),
              "temple": meshes.join([buildings.temple(), *colonnade]), "dome": buildings.dome(),
              "wood": wood, "crown": crown, "cypress": foliage.cypress(600, seed=7), "thicket": thicket}
    for name, mesh in models.items():
        write_ply(folder / f"{name}.ply", mesh)


def woods(land: landforms.Land, count: int, seed: int) -> list[Json]:
    """Trees in clumps on dry ground."""
    random = seeded(seed)
    x, z = (random.uniform(-0.5, 0.5, 20 * count) * land.size[axis] for axis in (0, 2))
    y = land.read(land.heights, x, z) * land.size[1]
    clump = sample(noise(128, seed, 1.2, lowest=6, highest=20), x / land.size[0], z / land.size[0])
    places = np.column_stack([x, y, z]) + HEADLANDS_POSITION
    in_view = np.abs(places[:, 0]) < 0.66 * -places[:, 2]
    trees = []
    for place in places[(places[:, 1] > 0.2) & (clump > 0.2) & in_view][:count]:
        mesh, material = [("far-cypress", "far-green"), ("thicket", "far-green"), ("thicket", "far-gold")][
            random.choice(3, p=[0.45, 0.33, 0.22])]
        height = round(random.uniform(5, 9), 1)
        sunk = place - (0, 0.4 * height * (mesh == "thicket"), 0)
        trees.append({"mesh": mesh, "material": material, "position": sunk.round(1).tolist(), "scale": height})
    return trees


def write_woods(file: Path, trees: list[Json]) -> None:
    """A scene file to include, with a line for each tree and for its reflection."""
    def group(keys: Json, children: list[Json]) -> str:
        lines = ",\n".join(f"      {json.dumps(child)}" for child in children)
        return f'    {json.dumps(keys)[:-1]}, "children": [\n{lines}\n    ]}}'

    reflections = [{**tree, "queue": "reflection"} for tree in trees]
    groups = [group({"name": "woods"}, trees), group({"name": "reflected woods", "scale": [1, -1, 1]}, reflections)]
    file.write_text('{\n  "objects": [\n' + ",\n".join(groups) + "\n  ]\n}\n")


def write_lands(folder: Path) -> None:
    mountains, headlands = landforms.mountains(seed=10), landforms.headlands(seed=20)
    for name, land, shore, cliff, snow_line in (("mountains", mountains, 0.001, 1.25, 0.5),
                                                ("headlands", headlands, 0.025, 0.6, NO_SNOW),
                                                ("islet", landforms.islet(seed=30), 0.1, 0.6, NO_SNOW)):
        write_heights(folder / f"{name}.png", land.heights)
        write_data(folder / f"{name}-splat.png", landforms.splat(land, shore, cliff, snow_line, seed=40))
    # Light that the air scatters toward the camera: more in the valleys, and warmer toward the sun.
    x, _ = landforms.plan(*mountains.heights.shape[::-1])
    haze = ramp(x, {-0.7: "#e8bca0", -0.1: "#9c9cc4", 0.7: "#7488bc"})
    haze *= (0.3 + 0.7 * np.exp(-3.5 * mountains.heights))[..., None]
    write_color(folder / "mountains-haze.jpg", haze)
    write_woods(folder / "woods.json", woods(headlands, 420, seed=50))


def write(folder: Path) -> None:
    for write_part in (write_sky, write_surfaces, write_models, write_lands):
        write_part(folder)
