"""Small images and models for random_scenes.py: one of each format, in sizes that divide by nothing."""

import base64
import json
import shutil
import struct
from pathlib import Path
from random import Random

from PIL import Image

IMAGES = ["noise.png", "soft.png", "photo.jpg", "keyed.png"]
SKY_FACES = [f"face{side}.png" for side in range(6)]
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf"
MODELS = ["model.obj", "model.stl", "model.ply", "model.gltf"]

# A bumpy sheet of SIDE x SIDE vertices, which each model format holds in its own way.
SIDE = 5
QUADS = [(i, i + 1, i + SIDE + 1, i + SIDE) for i in range(SIDE * (SIDE - 1)) if i % SIDE < SIDE - 1]
TRIANGLES = [triangle for a, b, c, d in QUADS for triangle in ((a, b, c), (a, c, d))]
UVS = [(i % SIDE / (SIDE - 1), i // SIDE / (SIDE - 1)) for i in range(SIDE * SIDE)]

Points = list[tuple[float, float, float]]

MTL = """newmtl painted
Kd 0.9 0.8 0.7
Ks 0.5 0.5 0.5
Ns 40
map_Kd -s 2 3 1 photo.jpg
bump heights8.png
newmtl holed
Kd 0.3 0.8 0.4
map_d heights8.png
norm normals.png
"""


def write_images(folder: Path, random: Random) -> None:
    def noise(mode: str, width: int, height: int, blur: int = 1) -> Image.Image:
        size = (max(width // blur, 2), max(height // blur, 2))
        coarse = Image.frombytes(mode, size, random.randbytes(size[0] * size[1] * len(mode)))
        return coarse.resize((width, height), Image.BILINEAR)

    noise("RGBA", 37, 23).save(folder / "noise.png")
    noise("RGB", 64, 64, 8).save(folder / "soft.png")
    noise("RGB", 51, 43, 3).save(folder / "photo.jpg")
    noise("RGB", 7, 5).point(lambda level: 255 * (level > 100)).save(folder / "keyed.png")
    red, green, _ = noise("RGB", 31, 33, 4).split()
    Image.merge("RGB", (red, green, Image.new("L", red.size, 230))).save(folder / "normals.png")
    noise("L", 29, 35, 5).save(folder / "heights8.png")
    noise("L", 41, 19, 4).convert("I").point(lambda level: level * 251).save(folder / "heights16.png")
    noise("RGB", 44, 33, 4).save(folder / "cross.png")
    noise("RGB", 58, 29, 4).save(folder / "panorama.png")
    for name in SKY_FACES:
        noise("RGB", 9, 9).save(folder / name)
    texels = b"".join(bytes([*random.choices(range(128, 256), k=3), random.randint(125, 130)]) for _ in range(32 * 16))
    (folder / "panorama.hdr").write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 32\n" + texels)


def words(*values: object) -> str:
    return " ".join(map(str, values)) + "\n"


def obj_text(points: Points) -> str:
    faces = [words("f", *(f"{corner + 1}/{corner + 1}" for corner in quad)) for quad in QUADS]
    return "".join(
        ["mtllib model.mtl\n", *(words("v", *point) for point in points), *(words("vt", *uv) for uv in UVS)]
        + ["o sheet1\nusemtl painted\ns 1\n", *faces[:8], "o sheet2\nusemtl holed\ns off\n", *faces[8:]]
        + ["usemtl painted\nf 2/2 1/1 6/6 7/7\nf 24/24 19/19 18/18 23/23\n"]  # Each doubles a face.
        + ["o wires\nl 1 13 25\np 5 21\n"]
    )


def stl_bytes(points: Points) -> bytes:
    facets = (struct.pack("<12x9fH", *points[a], *points[b], *points[c], 0xFFFF - 1111 * a) for a, b, c in TRIANGLES)
    return struct.pack("<80xI", len(TRIANGLES)) + b"".join(facets)


def ply_text(points: Points, random: Random) -> str:
    return "".join(
        [f"ply\nformat ascii 1.0\nelement vertex {len(points)}\n"]
        + [f"property float {axis}\n" for axis in "xyz"]
        + [f"property uchar {channel}\n" for channel in ("red", "green", "blue")]
        + [f"element face {len(QUADS)}\nproperty list uchar int vertex_indices\nend_header\n"]
        + [words(*point, *random.randbytes(3)) for point in points]
        + [words(4, *quad) for quad in QUADS]
    )


def gltf_text(points: Points) -> str:
    corners = [corner for triangle in TRIANGLES for corner in triangle]
    data = b"".join(struct.pack("<5f", *points[corner], *UVS[corner]) for corner in corners)
    floats = {"bufferView": 0, "componentType": 5126, "count": len(corners)}
    bounds = {"min": [min(axis) for axis in zip(*points)], "max": [max(axis) for axis in zip(*points)]}
    texture = {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"rotation": 0.7}}}
    attributes = {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 1}
    variants = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    eye = {"name": "eye", "camera": 0, "translation": [0, 0, 4], "extensions": {"KHR_lights_punctual": {"light": 0}}}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "extensionsUsed": ["KHR_texture_transform", "KHR_lights_punctual", "KHR_materials_variants"],
            "extensions": {
                "KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 30}]},
                "KHR_materials_variants": {"variants": [{"name": "clear"}]},
            },
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "children": [1, 2]}, {"mesh": 0, "rotation": [0.5, 0.1, 0.7, 0.5]}, eye],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 0.9, "znear": 0.1}}],
            "meshes": [{"primitives": [{"attributes": attributes, "material": 0, "extensions": variants}]}],
            "materials": [
                {"pbrMetallicRoughness": {"baseColorTexture": texture, "roughnessFactor": 0.4}, "doubleSided": True},
                {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.2, 0.6]}, "alphaMode": "BLEND"},
            ],
            "textures": [{"source": 0}],
            "images": [{"uri": "soft.png"}],
            "accessors": [{**floats, **bounds, "type": "VEC3"}, {**floats, "byteOffset": 12, "type": "VEC2"}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 20}],
            "buffers": [{"byteLength": len(data), "uri": uri}],
        }
    )


def write_assets(folder: Path, random: Random) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_images(folder, random)
    shutil.copyfile(FONT, folder / "font.ttf")
    points = [(u - 0.5, v - 0.5, round(random.uniform(-0.1, 0.1), 4)) for u, v in UVS]
    (folder / "model.obj").write_text(obj_text(points))
    (folder / "model.mtl").write_text(MTL)
    (folder / "model.stl").write_bytes(stl_bytes(points))
    (folder / "model.ply").write_text(ply_text(points, random))
    (folder / "model.gltf").write_text(gltf_text(points))
    shutil.copy(Path(__file__).resolve().parents[1] / "scenes/_assets/octopus.glb", folder)
