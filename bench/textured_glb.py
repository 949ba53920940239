"""A model as shops and scanners deliver them: one GLB with a small mesh and five large JPEG maps."""

import io
from pathlib import Path

from PIL import Image

from procedural.fields import Array, noise, normal_map, ramp, smoothstep, to_bytes, to_srgb, vectors
from procedural.mesh_files import Glb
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
    glb = Glb()
    ball = glb.primitive(0, lathe(arc((0, 0), 1, -89, 89, 64), 128))
    images = [{"bufferView": glb.view(content), "mimeType": "image/jpeg"} for content in maps()]
    material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}},
                "normalTexture": {"index": 2}, "occlusionTexture": {"index": 3}, "emissiveTexture": {"index": 4},
                "emissiveFactor": [1, 1, 1]}
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "textured.glb"
    glb.write(file, {"nodes": [{"mesh": 0}], "materials": [material], "images": images,
                     "textures": [{"source": index} for index in range(len(images))]}, [{"primitives": [ball]}])
    return file
