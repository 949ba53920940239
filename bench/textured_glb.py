"""A model as shops and scanners deliver them: one GLB with a small mesh and five large JPEG maps."""

import io
import json
import struct
from pathlib import Path

from PIL import Image

from procedural.fields import Array, noise, normal_map, ramp, smoothstep, to_bytes, to_srgb, vectors
from procedural.meshes import arc, lathe

SIDE = 2048


def jpeg(values: Array) -> bytes:
    """With the chroma at half size, as most encoders leave it."""
    file = io.BytesIO()
    Image.fromarray(to_bytes(values)).save(file, "JPEG", quality=90, subsampling="4:2:0")
    return file.getvalue()


def maps() -> list[bytes]:
    """Colour, metallic-roughness, normal, occlusion and emissive maps. As in a photograph, fine detail is faint."""
    veins, wear = noise(SIDE, 1, 1.4), noise(SIDE, 2, 1.3)
    color = ramp(veins, {-2: "#30231a", 0: "#a07848", 2: "#e8dcc0"})
    glow = ramp(veins, {-3: "#ff7020", -1.5: "#000000"})
    return [jpeg(to_srgb(color)), jpeg(vectors(1, 0.55 + 0.15 * wear, smoothstep(-1, 1, veins))),
            jpeg(normal_map(2 * noise(SIDE, 3, 1.5))), jpeg(vectors(*[0.8 + 0.1 * wear] * 3)), jpeg(to_srgb(glow))]


def write(folder: Path) -> Path:
    """Writes the model into `folder`, and returns its path."""
    ball = lathe(arc((0, 0), 1, -89, 89, 64), 128)
    arrays = [ball.positions.astype("<f4"), ball.normals.astype("<f4"), ball.uvs.astype("<f4"),
              ball.triangles.reshape(-1, 1).astype("<u4")]
    data, views = bytearray(), []
    for piece in [*(array.tobytes() for array in arrays), *maps()]:
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(piece)})
        data += piece + bytes(-len(piece) % 4)
    accessors = [{"bufferView": view, "componentType": 5126 if array.dtype.kind == "f" else 5125, "count": len(array),
                  "type": "SCALAR" if array.shape[1] == 1 else f"VEC{array.shape[1]}",
                  "min": array.min(axis=0).tolist(), "max": array.max(axis=0).tolist()}
                 for view, array in enumerate(arrays)]
    images = [{"bufferView": view, "mimeType": "image/jpeg"} for view in range(len(arrays), len(views))]
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}},
                "normalTexture": {"index": 2}, "occlusionTexture": {"index": 3}, "emissiveTexture": {"index": 4},
                "emissiveFactor": [1, 1, 1]}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    text = json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                       "meshes": [{"primitives": [primitive]}], "materials": [material], "images": images,
                       "textures": [{"source": index} for index in range(len(images))], "accessors": accessors,
                       "bufferViews": views, "buffers": [{"byteLength": len(data)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "textured.glb"
    file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    return file
