"""The small files that the scene of each feature uses."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from . import buildings, foliage, landforms, meshes, skies, surfaces
from .fields import Array, palette, smoothstep, uv_grid
from .mesh_files import write_glb, write_obj, write_ply, write_stl
from .octopus import write_octopus
from .picture_files import write_color, write_data, write_heights, write_radiance, write_terrarium

HEART = ["..##.##..",
         ".#oo#oo#.",
         "#o*ooooo#",
         "#ooooooo#",
         "#ooooooo#",
         ".#ooooo#.",
         "..#ooo#..",
         "...#o#...",
         "....#...."]


def card() -> Array:
    """An F on four colours, which shows any turn or mirroring. Red is at uv (0, 0)."""
    u, v = uv_grid(64, 64)
    x, y = (8 * u).astype(int), (8 * v).astype(int)
    letter = ((x == 2) & (y > 0) & (y < 7)) | ((y == 6) & (x > 1) & (x < 6)) | ((y == 4) & (x > 1) & (x < 5))
    return palette(np.where(letter, 4, x // 4 + y // 4 * 2), ["#e4572e", "#f3c13a", "#3d6fd1", "#29a19c", "#ffffff"])


def write_textures(folder: Path) -> None:
    u, v = uv_grid(64, 64)
    write_color(folder / "card.png", card())
    write_color(folder / "checker.png", palette(((u < 0.5) ^ (v < 0.5)).astype(int), ["#8d939c", "#d5d8dc"]))
    heart = np.array([[".#o*".index(texel) for texel in row] for row in HEART])
    write_color(folder / "heart.png", palette(heart, ["#ff00ff", "#40101c", "#e4372e", "#ffffff"]))
    color, normals = surfaces.bricks(256, seed=1)
    write_color(folder / "bricks.jpg", color)
    write_data(folder / "bricks-normal.jpg", normals)
    write_data(folder / "studs-height.png", smoothstep(0.4, 0.2, np.hypot(u - 0.5, v - 0.5)))
    write_color(folder / "puff.png", surfaces.puff(64, seed=2))
    write_color(folder / "leaves.png", foliage.sprig(256, leaves=26, leaf_length=0.2, seed=3))
    for seed, kind in enumerate(surfaces.GROUNDS):
        write_color(folder / f"{kind}.jpg", surfaces.ground(kind, 256, seed))


def write_terrain(folder: Path) -> None:
    land = landforms.Land(landforms.hills(65, seed=4), (8, 2, 8))
    write_heights(folder / "hills-16-bit.png", land.heights)
    write_data(folder / "hills-8-bit.png", land.heights[::4, ::4])
    write_terrarium(folder / "hills-terrarium.png", 1500 * land.heights[::2, ::2] + 200)
    write_data(folder / "hills-splat.png", landforms.splat(land, shore=0.25, cliff=1.0, snow_line=0.85, seed=5))


def small_sky(directions: Array) -> Array:
    """Each texel is the mean of three by three directions."""
    rows, columns, _ = directions.shape
    return np.asarray(skies.evening(directions, seed=6).reshape(rows // 3, 3, columns // 3, 3, 3).mean(axis=(1, 3)))


def write_skies(folder: Path) -> None:
    faces = {name: small_sky(directions) for name, directions in skies.face_directions(3 * 96).items()}
    for name, face in faces.items():
        write_color(folder / f"sky-{name}.png", face)
    write_color(folder / "sky-cross.png", skies.cross(faces))
    panorama = small_sky(skies.panorama_directions(3 * 256))
    write_radiance(folder / "sky-panorama.hdr", panorama)
    write_color(folder / "sky-panorama.png", panorama)


def write_trophy(file: Path) -> None:
    """A node tree in which one mesh is used twice, with a metal, a textured and a see-through material."""
    stand = meshes.lathe([(0.9, 0), (0.9, 0.25), (0, 0.25)], 32)
    write_glb(file, [stand, meshes.knot(0.17, 72, 10), buildings.vase(20)], {
        "nodes": [{"name": "stand", "mesh": 0, "children": [1, 2, 3]},
                  {"name": "knot", "mesh": 1, "translation": [0, 0.83, 0], "scale": [0.5, 0.5, 0.5]},
                  {"name": "left", "mesh": 2, "translation": [-0.55, 0.25, 0.45], "scale": [0.5, 0.5, 0.5]},
                  {"name": "right", "mesh": 2, "translation": [0.55, 0.25, 0.45], "scale": [0.5, 0.5, 0.5]}],
        "images": [{"uri": "bricks.jpg"}],
        "textures": [{"source": 0}],
        "extensionsUsed": ["KHR_texture_transform"],
        "materials": [
            {"name": "brick", "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {
                "index": 0, "extensions": {"KHR_texture_transform": {"scale": [4, 1]}}}}},
            {"name": "gold", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.71, 0.29, 1], "roughnessFactor": 0.35}},
            {"name": "glass", "alphaMode": "BLEND", "pbrMetallicRoughness": {
                "baseColorFactor": [0.1, 0.5, 0.6, 0.6], "metallicFactor": 0, "roughnessFactor": 0.2}}]})


def write_showroom(file: Path) -> None:
    """Three vases with a choice of glazes, and the camera and the two lamps that show them."""
    def paint(name: str, color: list[float], **extensions: object) -> dict[str, object]:
        return {"name": name, "extensions": extensions,
                "pbrMetallicRoughness": {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": 0.6}}

    def lamp(name: str, index: int, **pose: list[float]) -> dict[str, object]:
        return {"name": name, **pose, "extensions": {"KHR_lights_punctual": {"light": index}}}

    write_glb(file, [meshes.lathe([(1.5, 0), (1.5, 0.1), (0, 0.1)], 32), buildings.vase(20)], {
        "nodes": [{"name": "table", "mesh": 0, "children": [1, 2, 3, 4, 5, 6]},
                  *({"mesh": 1, "translation": [x, 0.1, -abs(x) / 2]} for x in (-0.85, 0, 0.85)),
                  {"name": "front", "camera": 0, "translation": [0, 1.9, 4], "rotation": [-0.18, 0, 0, 0.9837]},
                  lamp("spot", 0, translation=[0.3, 3.5, 2], rotation=[-0.5, 0, 0, 0.866]),
                  lamp("fill", 1, translation=[-2.5, 1.5, 1.5])],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.62, "znear": 0.1}}],
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_clearcoat", "KHR_materials_variants"],
        "extensions": {
            "KHR_materials_variants": {"variants": [{"name": "glazed"}]},
            "KHR_lights_punctual": {"lights": [
                {"type": "spot", "intensity": 40, "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.4}},
                {"type": "point", "intensity": 10, "color": [0.4, 0.6, 1]}]}},
        "primitives": [{}, {"extensions": {"KHR_materials_variants": {
            "mappings": [{"material": 2, "variants": [0]}]}}}],
        "materials": [paint("cloth", [0.6, 0.6, 0.55]), paint("clay", [0.6, 0.25, 0.12]),
                      paint("glaze", [0.03, 0.35, 0.25], KHR_materials_clearcoat={
                          "clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.15})]})


def write_models(folder: Path) -> None:
    write_obj(folder / "cottage.obj", buildings.cottage(), {
        "brick": ["map_Kd bricks.jpg", "norm bricks-normal.jpg"],
        "slate": ["Kd 0.3 0.36 0.45", "Ks 0.3 0.3 0.3", "Ns 20", "bump -s 5 6 1 studs-height.png"],
        "paint": ["Kd 0.16 0.63 0.61"],
        "lamplight": ["Kd 0 0 0", "Ke 1 0.85 0.45"]})
    write_stl(folder / "vase.stl", buildings.vase(24).placed((300, 0, 0), scale=120))
    knot = meshes.knot(0.19, 120, 12)
    knot = knot.painted(buildings.rainbow(knot.uvs[:, 1]))
    write_ply(folder / "knot.ply", knot)
    write_ply(folder / "knot-points.ply", replace(knot, triangles=knot.triangles[:0]))
    write_ply(folder / "cypress.ply", foliage.cypress(110, seed=7))
    write_trophy(folder / "trophy.glb")
    write_octopus(folder / "octopus.glb", 7)
    write_showroom(folder / "showroom.glb")


def write(folder: Path) -> None:
    for write_part in (write_textures, write_terrain, write_skies, write_models):
        write_part(folder)
