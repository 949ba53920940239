"""Writes meshes as OBJ, STL, PLY and GLB files."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .fields import Array, to_bytes, to_srgb, unit
from .meshes import Mesh

Json = dict[str, Any]


def obj_lines(keyword: str, rows: Array) -> Iterator[str]:
    return (keyword + "".join(f" {value:.10g}" for value in row) + "\n" for row in (rows.round(5) + 0.0).tolist())


def write_bare_obj(file: Path, mesh: Mesh) -> None:
    """Positions and faces only, as a scanner gives them."""
    file.write_text("".join([*obj_lines("v", mesh.positions), *obj_lines("f", mesh.triangles + 1)]))


def write_obj(file: Path, nodes: dict[str, tuple[str, Mesh]], materials: dict[str, list[str]]) -> None:
    """`nodes` gives each name its material and mesh; `materials` gives each its lines of the MTL file."""
    library = file.with_suffix(".mtl")
    library.write_text("\n".join("\n".join([f"newmtl {name}", *lines, ""]) for name, lines in materials.items()))
    text, first = [f"mtllib {library.name}\n"], 1
    for name, (material, mesh) in nodes.items():
        text += [f"o {name}\nusemtl {material}\n", *obj_lines("v", mesh.positions), *obj_lines("vt", mesh.uvs)]
        text += [f"f {a}/{a} {b}/{b} {c}/{c}\n" for a, b, c in mesh.triangles + first]
        first += len(mesh.positions)
    file.write_text("".join(text))


def packed(*columns: Array) -> bytes:
    """Interleaves the bytes of arrays that have a row for each record."""
    return np.hstack([np.ascontiguousarray(column).view(np.uint8) for column in columns]).tobytes()


def write_stl(file: Path, mesh: Mesh) -> None:
    """Binary, and with Z up, as CAD programs write it."""
    corners = (mesh.positions[:, [0, 2, 1]] * [1, -1, 1])[mesh.triangles]
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    facets = packed(normals.astype("<f4"), corners.reshape(-1, 9).astype("<f4"), np.zeros((len(corners), 1), "<u2"))
    file.write_bytes(struct.pack("<80xI", len(corners)) + facets)


def write_ply(file: Path, mesh: Mesh) -> None:
    """Binary, with 16-bit indices. A mesh with no triangles makes a point cloud."""
    assert len(mesh.positions) <= 1 << 16
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.positions)}",
              *(f"property float {name}" for name in "x y z nx ny nz s t".split()),
              *(f"property uchar {name}" for name in ("red", "green", "blue")),
              f"element face {len(mesh.triangles)}", "property list uchar ushort vertex_indices", "end_header\n"]
    numbers = np.hstack([mesh.positions, mesh.normals, mesh.uvs]).round(5) + 0.0
    vertices = packed(numbers.astype("<f4"), to_bytes(to_srgb(mesh.colors)))
    faces = packed(np.full((len(mesh.triangles), 1), 3, np.uint8), mesh.triangles.astype("<u2"))
    file.write_bytes("\n".join(header).encode() + vertices + faces)


class Glb:
    """Gathers the arrays of a glTF document, and then writes the two together."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []

    def view(self, content: bytes) -> int:
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content)})
        self.data.extend(content + bytes(-len(content) % 4))
        return len(self.views) - 1

    def accessor(self, values: Array, kind: str) -> int:
        self.accessors.append({"bufferView": self.view(values.tobytes()),
                               "componentType": {"f": 5126, "I": 5125, "B": 5121}[values.dtype.char],
                               "count": len(values), "type": kind,
                               "min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()})
        return len(self.accessors) - 1

    def floats(self, values: Array) -> int:
        width = values.shape[1]
        return self.accessor(values.astype("<f4"), {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"))

    def primitive(self, material: int, mesh: Mesh) -> Json:
        attributes = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs * [1, -1] + [0, 1]}
        return {"attributes": {name: self.floats(values) for name, values in attributes.items()},
                "indices": self.accessor(mesh.triangles.reshape(-1, 1).astype("<u4"), "SCALAR"), "material": material}

    def write(self, file: Path, document: Json, meshes: list[Json]) -> None:
        """The document's first node is its root, unless it has `scenes`."""
        text = json.dumps({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], **document,
                           "meshes": meshes, "accessors": self.accessors, "bufferViews": self.views,
                           "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def write_glb(file: Path, meshes: list[Mesh], document: Json) -> None:
    """Adds the geometry to a glTF document. Each mesh takes the material of its index, and the keys of the document's
    `primitives` there, if it has any."""
    document = dict(document)
    more_keys = document.pop("primitives", [{}] * len(meshes))
    glb = Glb()
    glb.write(file, document,
              [{"primitives": [glb.primitive(index, mesh) | more_keys[index]]} for index, mesh in enumerate(meshes)])
