"""Seeded scenes for the benchmarks: eight kinds of load at 1920x1080, and scenes that grow in one respect.

Run as a script, it writes the eight into the folder that it is given.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from procedural import landforms, meshes, skies, surfaces
from procedural.fields import noise, rgb, sample, seeded
from procedural.mesh_files import Json, write_bare_obj
from procedural.picture_files import write_color, write_heights

SKY_FACES = skies.face_directions(512)
MODEL_TRIANGLES = 70_000
DAYLIGHT: list[Json] = [{"type": "ambient", "intensity": 0.2}, {"type": "directional", "direction": [-2, -4, -3]}]
LAMPS: list[Json] = [{"type": "point", "position": position, "color": color, "intensity": 10} for position, color in
                     (([-4, 4, -4], "#ffcc99"), ([4, 4, -2], "#99bbff"), ([0, 4, 4], "#ffffff"))]
FIELD: Json = {"mesh": "plane", "scale": 400, "material": {"texture": "grass.png", "uv_scale": 40}}
MATERIALS: Json = {
    "glaze": {"color": "#d9a066", "specular": "#999999", "shininess": 50},
    "brick": {"texture": "bricks.png", "specular": "#505050"},
    "bush": {"texture": "bush.png", "alpha_cutoff": 0.5, "double_sided": True},
    "smoke": {"texture": "smoke.png", "opacity": 0.6},
}


def lumpy_knot(triangles: int, seed: int) -> meshes.Mesh:
    """A thick, lumpy knot about two units across, which hides parts of itself as a scanned figure does."""
    sides = round(np.sqrt(triangles / 14))
    steps = round(triangles / (2 * sides))
    along, around = np.meshgrid(np.linspace(0, 1, steps + 1), np.arange(sides) / sides, indexing="ij")
    lumps = sample(noise(256, seed, 1.8, lowest=2, highest=16), around, 4 * along)
    knot = meshes.knot(0.27 + 0.012 * lumps, steps, sides)
    return replace(knot, positions=0.9 * knot.positions)


def write_model(file: Path, triangles: int, seed: int) -> None:
    write_bare_obj(file, lumpy_knot(triangles, seed))


def write_assets(folder: Path, seed: int) -> None:
    write_model(folder / "model.obj", MODEL_TRIANGLES, seed)
    write_color(folder / "bricks.png", surfaces.bricks(1024, seed)[0])
    write_color(folder / "grass.png", surfaces.ground("grass", 1024, seed))
    write_color(folder / "smoke.png", surfaces.puff(256, seed))
    write_color(folder / "bush.png", surfaces.puff(256, seed + 1) * np.append(rgb("#4f8a3a"), 1))
    write_heights(folder / "hills.png", landforms.hills(1025, seed))
    for name, directions in SKY_FACES.items():
        write_color(folder / f"sky-{name}.png", skies.evening(directions, seed))


def view(position: list[float], target: list[float], objects: list[Json], **other_keys: object) -> Json:
    return {"image": {"width": 1920, "height": 1080, "background": "#20262e"},
            "camera": {"position": position, "target": target, "fov": 50, "near": 0.5, "far": 500},
            "lights": DAYLIGHT, "materials": MATERIALS, "objects": objects, **other_keys}


def figure(file: str, **placing: object) -> Json:
    return {"mesh": {"file": file, "shading": "smooth"}, "material": "glaze", **placing}


def model(file: str = "model.obj", samples: int = 1) -> Json:
    """One finely divided model, seen close."""
    scene = view([0.7, 0.6, 2.7], [0, 0.1, 0], [figure(file)], lights=[*DAYLIGHT, LAMPS[0]])
    scene["image"]["samples"] = samples
    return scene


def crowd(seed: int, side: int = 8) -> Json:
    """`side` squared copies of the model, all in view, with most triangles smaller than a pixel."""
    turns, cell = seeded(seed).uniform(0, 360, (side, side)), 17.6 / side
    places = (np.arange(side) - (side - 1) / 2) * cell
    return view([0, 9, 17], [0, 0, 1], [
        figure("model.obj", position=[places[column], 1, places[row]], rotation=[0, turn, 0], scale=cell / 2.2)
        for (row, column), turn in np.ndenumerate(turns)])


def landscape(seed: int, heightmap: str = "hills.png") -> Json:
    """A terrain under a sky, with a thousand cut-out bushes."""
    terrain = {"name": "hills", "mesh": {"heightmap": heightmap, "size": [200, 24, 200]},
               "material": {"texture": "grass.png", "uv_scale": 24}}
    bushes = [{"mesh": "quad", "material": "bush", "on": "hills", "position": [x, 1.5, z], "rotation": [0, turn, 0],
               "scale": 5} for x, z, turn in seeded(seed).uniform([-90, -90, -50], [90, 70, 50], (1000, 3))]
    return view([0, 36, 100], [0, 14, 0], [terrain, *bushes],
                skybox={"faces": [f"sky-{name}.png" for name in SKY_FACES]})


def city(seed: int, side: int = 100) -> Json:
    """`side` squared textured towers in no order, many deep at each pixel."""
    random, cell = seeded(seed), 200 / side
    towers = [{"mesh": "cube", "material": "brick", "scale": [0.7 * cell, height, 0.7 * cell],
               "position": [(lot % side + 0.5) * cell - 100, height / 2, (lot // side + 0.5) * cell - 100]}
              for lot, height in zip(random.permutation(side * side), random.uniform(0.5, 3.5, side * side) * cell)]
    return view([3, 13, 104], [0, 0, 50], [FIELD, *towers])


def room() -> Json:
    """Twelve triangles that fill the picture, textured and lit by three lamps."""
    walls = {"mesh": "cube", "material": {"extends": "brick", "uv_scale": 2}, "position": [0, 4, 0],
             "scale": [16, 8, 16], "raster": {"cull": "front"}}
    return view([5, 3, 6], [-2, 3, -4], [walls], lights=[DAYLIGHT[0], *LAMPS])


def smoke(seed: int) -> Json:
    """120 large, lit, alpha-blended squares."""
    puffs = [{"mesh": "quad", "material": "smoke", "position": position, "scale": 2.4}
             for position in seeded(seed).uniform([-6, 1, -4], [6, 6, 2], (120, 3)).tolist()]
    return view([0, 3.5, 10], [0, 3.5, 0], [FIELD, *puffs])


def gallery(seed: int) -> Json:
    """Nine PBR figures on a textured floor, with four samples. The sky lights them, and three lights cast shadows."""
    figures = [figure("model.obj", position=[3 * column - 3, 1, 3 * row - 3], rotation=[0, turn, 0],
                      material={"type": "pbr", "color": "#d9a066", "metallic": row / 2, "roughness": 0.2 + column / 3})
               for (row, column), turn in np.ndenumerate(seeded(seed).uniform(0, 360, (3, 3)))]
    floor = {"mesh": "plane", "scale": 40, "material": {"type": "pbr", "texture": "bricks.png", "uv_scale": 8}}
    spot = {"type": "spot", "position": [5, 7, 5], "direction": [-1, -1.5, -1], "intensity": 60, "inner_angle": 25}
    scene = view([-4, 5, 9], [0, 0, 0], [floor, *figures],
                 lights=[{**light, "shadows": True} for light in (DAYLIGHT[1], spot, LAMPS[0])],
                 skybox={"faces": [f"sky-{name}.png" for name in SKY_FACES], "lighting": True})
    scene["image"] |= {"samples": 4, "tone_map": "neutral"}
    return scene


def write_scene(folder: Path, name: str, scene: Json) -> Path:
    file = folder / f"{name}.json"
    file.write_text(json.dumps(scene))
    return file


def all_scenes(seed: int) -> dict[str, Json]:
    return {"model": model(), "model-msaa": model(samples=4), "crowd": crowd(seed), "landscape": landscape(seed),
            "city": city(seed), "room": room(), "smoke": smoke(seed), "gallery": gallery(seed)}


def write_all_scenes(folder: Path, seed: int) -> dict[str, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    write_assets(folder, seed)
    return {name: write_scene(folder, name, scene) for name, scene in all_scenes(seed).items()}


def write_standard_scenes(folder: Path, seed: int) -> dict[str, Path]:
    """The seven that the llvmpipe peer can draw too, since it has neither PBR nor shadows."""
    return {name: file for name, file in write_all_scenes(folder, seed).items() if name != "gallery"}


if __name__ == "__main__":
    write_all_scenes(Path(sys.argv[1]), seed=1)
