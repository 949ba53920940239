"""The example's data set, read as its users would read it."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

SCENE = Path("set/train/000000")


@pytest.fixture(autouse=True)
def data_set(folder, root, python):
    python(root / "examples/bop_dataset.py", "set", "--images", "2", "--width", "160")


def table(name):
    return json.loads((SCENE / f"{name}.json").read_text())


def mask(kind, image, index):
    return np.array(Image.open(SCENE / f"{kind}/{int(image):06}_{index:06}.png")) > 0


def test_depths_and_poses_lead_back_to_the_models():
    fractions = []
    for image, camera in table("scene_camera").items():
        depth = np.array(Image.open(SCENE / f"depth/{int(image):06}.png")) * camera["depth_scale"]
        for index, (pose, info) in enumerate(zip(table("scene_gt")[image], table("scene_gt_info")[image])):
            y, x = np.nonzero(mask("mask_visib", image, index))
            assert len(x) == info["px_count_visib"] and mask("mask", image, index)[y, x].all()
            seen = np.linalg.solve(np.reshape(camera["cam_K"], (3, 3)), [x, y, np.ones_like(x)]) * depth[y, x]
            points = (seen.T - pose["cam_t_m2c"]) @ np.reshape(pose["cam_R_m2c"], (3, 3))

            lines = Path(f"set/models/obj_{pose['obj_id']:06}.ply").read_text().split("end_header\n")[1].splitlines()
            rows = [[float(word) for word in line.split()] for line in lines]
            faces = np.array([row[1:] for row in rows if len(row) == 4], int)
            a, b, c = np.array([row for row in rows if len(row) == 3])[faces.T]
            normals = np.cross(b - a, c - a)
            areas = np.linalg.norm(normals, axis=1)
            distances = np.abs(((points[:, None] - a) * normals).sum(axis=2)[:, areas > 1] / areas[areas > 1])
            assert distances.min(axis=1).max() < 0.1
            fractions.append(info["visib_fract"])
    assert len(fractions) > 10 and min(fractions) < 0.9 and max(fractions) == 1


# Debian has no pycocotools. scripts/check-consumers installs it.
def test_pycocotools_reads_it():
    coco = pytest.importorskip("pycocotools.coco").COCO(SCENE / "scene_gt_coco.json")
    from pycocotools import mask as runs

    assert len(coco.anns) > 10
    for image in coco.getImgIds():
        for index, annotation in enumerate(coco.loadAnns(coco.getAnnIds(imgIds=[image]))):
            assert_array_equal(coco.annToMask(annotation), mask("mask_visib", image, index))
            assert runs.toBbox(coco.annToRLE(annotation)).tolist() == annotation["bbox"]
            assert runs.area(coco.annToRLE(annotation)) == annotation["area"]
            assert coco.cats[annotation["category_id"]]["id"] == table("scene_gt")[str(image)][index]["obj_id"]
