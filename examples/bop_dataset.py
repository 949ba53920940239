#!/usr/bin/env python3
"""Writes a small data set for 6D pose estimation in BOP's format, with COCO annotations.

Parts of three kinds tumble over a table, before a camera that circles them. Lengths are millimetres, as in BOP.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import tessera

Array = NDArray[Any]
Record = dict[str, Any]

# By obj_id: a name, a number of sides, and the outline that is turned about Z, as radius and height.
PARTS = {1: ("nut", 6, [(18, -12), (40, -12), (40, 12), (18, 12), (18, -12)]),
         2: ("peg", 24, [(0, -50), (14, -50), (14, 30), (28, 30), (28, 50), (0, 50)]),
         3: ("wedge", 3, [(0, -35), (45, -35), (15, 35), (0, 35)])}
DEPTH_UNIT = 0.1  # Millimetres for each level of a depth image.


def write_json(file: Path, value: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value))


def write_model(file: Path, sides: int, outline: list[tuple[int, int]]) -> Record:
    """Returns its entry in models_info.json."""
    angles = np.arange(sides) * 2 * np.pi / sides
    points = np.array([(r * np.cos(a), r * np.sin(a), z) for r, z in outline for a in angles])
    quads = [(ring + i, ring + (i + 1) % sides, ring + sides + (i + 1) % sides, ring + sides + i)
             for ring in range(0, len(points) - sides, sides) for i in range(sides)]
    faces = [(3, a, *pair) for a, b, c, d in quads for pair in ((b, c), (c, d))]
    header = ["ply", "format ascii 1.0", f"element vertex {len(points)}", *(f"property float {axis}" for axis in "xyz"),
              f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header"]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join(header + [" ".join(map(str, row)) for row in [*points.tolist(), *faces]]) + "\n")
    return {"diameter": np.linalg.norm(points[:, None] - points, axis=2).max(),
            **{f"min_{axis}": low for axis, low in zip("xyz", points.min(axis=0))},
            **{f"size_{axis}": size for axis, size in zip("xyz", np.ptp(points, axis=0))}}


def make_scene(models: dict[int, Path], lens: Record) -> tessera.Scene:
    scene = tessera.Scene(
        image={"width": lens["width"], "height": lens["height"], "samples": 4}, camera={"intrinsics": lens},
        lights=[{"name": "sun", "type": "directional", "shadows": {"size": 1024}},
                {"type": "ambient", "intensity": 0.3}])
    # What can't be picked gets no label, though it has depth.
    scene.add(name="table", mesh="plane", scale=1500, material={"color": "#887"}, pickable=False)
    for obj_id, file in models.items():
        for _ in range(3):
            scene.add(mesh={"file": file, "shading": "flat"}, class_id=obj_id)
    return scene


def shuffle(scene: tessera.Scene, random: np.random.Generator) -> None:
    for part in scene.objects[1:]:
        part.update(position=random.uniform((-180, 55, -180), (180, 130, 180)), rotation=random.uniform(0, 360, 3),
                    material={"color": random.uniform(0.2, 1, 3)})
    angle = random.uniform(0, 2 * np.pi)
    scene.camera.position = (600 * np.sin(angle), random.uniform(250, 600), 600 * np.cos(angle))
    scene["sun"].direction = (random.uniform(-1, 1), -2, random.uniform(-1, 1))


def run_lengths(mask: Array) -> Record:
    """COCO's uncompressed form: column by column, starting with a run of zeros."""
    pixels = np.concatenate([[False], mask.ravel(order="F")])
    ends = np.append(np.flatnonzero(pixels[1:] != pixels[:-1]), mask.size)
    return {"size": list(mask.shape), "counts": np.diff(ends, prepend=0).tolist()}


class SceneFolder:
    """One of BOP's scenes: its images, and the four files that describe them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tables: dict[str, Record] = {"scene_camera": {}, "scene_gt": {}, "scene_gt_info": {}}
        self.coco: Record = {"info": {"description": "Tumbling parts"}, "licenses": [], "images": [], "annotations": [],
                             "categories": [{"id": i, "name": part[0], "supercategory": "part"}
                                            for i, part in PARTS.items()]}
        for name in "mask", "mask_visib":
            (folder / name).mkdir(parents=True, exist_ok=True)

    def add(self, number: int, frame: tessera.Frame) -> None:
        name = f"{number:06}"
        frame.save(self.folder / f"rgb/{name}.png")
        frame.save(self.folder / f"depth/{name}.png", "depth", depth_scale=1 / DEPTH_UNIT)
        height, width = frame.ids.shape
        self.coco["images"].append({"id": number, "file_name": f"rgb/{name}.png", "width": width, "height": height})
        assert frame.intrinsics is not None
        self.tables["scene_camera"][str(number)] = {
            "cam_K": frame.intrinsics.ravel().tolist(), "depth_scale": DEPTH_UNIT,
            "cam_R_w2c": frame.extrinsics[:3, :3].ravel().tolist(), "cam_t_w2c": frame.extrinsics[:3, 3].tolist()}
        poses, infos = [], []
        for index, (entry, whole) in enumerate(zip(frame.legend, frame.amodal_masks)):
            visible, pose = frame.ids == entry["id"], np.array(entry["camera_from_object"])
            Image.fromarray(whole * np.uint8(255)).save(self.folder / f"mask/{name}_{index:06}.png")
            Image.fromarray(visible * np.uint8(255)).save(self.folder / f"mask_visib/{name}_{index:06}.png")
            poses.append({"obj_id": entry["class_id"], "cam_R_m2c": pose[:3, :3].ravel().tolist(),
                          "cam_t_m2c": pose[:3, 3].tolist()})
            infos.append({"bbox_obj": entry["amodal_box"], "bbox_visib": entry["box"],
                          "px_count_all": entry["amodal_pixels"], "px_count_valid": int(whole.sum()),
                          "px_count_visib": entry["pixels"], "visib_fract": entry["visible_fraction"]})
            self.coco["annotations"].append({
                "id": len(self.coco["annotations"]) + 1, "image_id": number, "category_id": entry["class_id"],
                "iscrowd": 0, "area": entry["pixels"], "bbox": entry["box"], "segmentation": run_lengths(visible)})
        self.tables["scene_gt"][str(number)], self.tables["scene_gt_info"][str(number)] = poses, infos

    def close(self) -> None:
        for name, table in {**self.tables, "scene_gt_coco": self.coco}.items():
            write_json(self.folder / f"{name}.json", table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--images", type=int, default=20)
    parser.add_argument("--width", type=int, default=640)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    width, height = options.width, options.width * 3 // 4
    lens = {"fx": 1.1 * width, "fy": 1.1 * width, "cx": (width - 1) / 2, "cy": (height - 1) / 2,
            "width": width, "height": height}
    write_json(options.folder / "camera.json", {**lens, "depth_scale": DEPTH_UNIT})
    models = {obj_id: options.folder / f"models/obj_{obj_id:06}.ply" for obj_id in PARTS}
    write_json(options.folder / "models/models_info.json",
               {obj_id: write_model(models[obj_id], sides, outline) for obj_id, (_, sides, outline) in PARTS.items()})

    scene, renderer, random = make_scene(models, lens), tessera.Renderer(), np.random.default_rng(options.seed)
    output = SceneFolder(options.folder / "train/000000")
    for number in range(options.images):
        shuffle(scene, random)
        output.add(number, renderer.render(scene, ["color", "depth", "ids", "amodal", "amodal_masks"]))
    output.close()


if __name__ == "__main__":
    main()
