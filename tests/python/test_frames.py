"""Frames and picks equal the command's."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import tessera

SCENES = sorted((Path(__file__).resolve().parents[2] / "scenes").glob("[!_]*.json"))
BUFFERS = ["depth", "ids", "normals", "nodes", "triangles", "classes", "amodal_masks"]


@pytest.mark.parametrize("file", SCENES, ids=lambda file: file.stem)
def test_every_scene_has_the_commands_pixels_also_after_each_key_is_set_again(file, renderer, command):
    expected = command.draw(file, "--set", "/image/width=64", "--set", "/image/height=48", "--set", "/test={}")
    scene = tessera.load(file)
    scene.test = {}
    scene.image.update(width=64, height=48)
    assert_array_equal(renderer.render(scene).color, expected)

    for name in scene:
        for key in set(scene[name]) - {"name", "children"}:
            scene[name][key] = scene[name].to_dict()[key]
    scene.time = scene.time
    assert_array_equal(renderer.render(scene).color, expected)
    assert_array_equal(renderer.render(pickle.loads(pickle.dumps(scene))).color, expected)


def test_buffers_and_their_files(room, renderer, command):
    flags = [word for name in BUFFERS for word in ("--" + name.replace("_", "-"), f"{name}.npy")]
    color = command.draw(room, "--amodal", *flags)
    frame = renderer.render(tessera.Scene(room), ["color", "amodal", *BUFFERS])
    assert_array_equal(frame.color, color)
    for name in BUFFERS:
        assert_array_equal(getattr(frame, name), np.load(f"{name}.npy"), strict=True)
        frame.save(f"own/{name}.npy", name)
        assert Path(f"own/{name}.npy").read_bytes() == Path(f"{name}.npy").read_bytes()
    assert frame.legend == json.loads(Path("ids.npy.json").read_text())
    assert frame.legend == json.loads(Path("own/ids.npy.json").read_text())
    assert frame.node_legend == json.loads(Path("nodes.npy.json").read_text())
    assert pickle.loads(pickle.dumps(frame)).legend == frame.legend

    frame.save("mm.png", "depth", depth_scale=1000)
    assert_array_equal(np.array(Image.open("mm.png")), np.floor(frame.depth.astype(float) * 1000 + 0.5))
    frame.save("own.png")
    assert Path("own.png").read_bytes() == Path("drawn.png").read_bytes()


def test_arrays_are_views_that_later_frames_leave_alone(room, renderer):
    scene = tessera.Scene(room)
    frame = renderer.render(scene, ["color", "depth"])
    assert not frame.color.flags.owndata and frame.color.flags.writeable
    color, row, before = frame.color, frame.depth[18], frame.depth[18].copy()
    expected = color.copy()
    del frame
    scene["crate"].visible = False
    for width in (48, 48, 20, 90):
        scene.image.width = width
        assert renderer.render(scene, ["color", "depth"]).depth.shape == (36, width)
    assert_array_equal(color, expected)
    assert_array_equal(row, before)


def test_reused_memory_shows_nothing_of_earlier_frames(room, renderer):
    everything = ["color", *BUFFERS]
    frame = renderer.render(tessera.Scene(room), everything)
    for name in everything:
        getattr(frame, name)[...] = 1
    del frame
    with pytest.warns(tessera.SceneWarning, match="nothing was drawn"):
        frame = renderer.render(tessera.Scene(room), everything, only="name:nobody")
    assert (frame.color == [0, 0, 0, 255]).all() and (frame.triangles == -1).all()
    assert not any(getattr(frame, name).any() for name in ("depth", "ids", "normals", "nodes", "classes"))
    assert frame.amodal_masks.shape == (0, 36, 48) and frame.legend == []


def test_a_frame_shows_itself(room, renderer):
    frame = renderer.render(tessera.Scene(room))
    assert_array_equal(np.array(Image.open(io.BytesIO(frame._repr_png_())).convert("RGBA")), frame.color)
    for name in "depth", "ids":
        frame = renderer.render(tessera.Scene(room), name)
        assert_array_equal(np.array(Image.open(io.BytesIO(frame._repr_png_())))[..., 3] > 0, getattr(frame, name) > 0)
    with pytest.raises(tessera.Error, match='no "color"'):
        frame.color


def test_cameras_and_terms(room, renderer, command):
    room["cameras"] = {"side": {"position": [4, 0, 0]}}
    assert_array_equal(renderer.render(tessera.Scene(room), camera="side", exclude="tag:round").color,
                       command.draw(room, "--camera", "side", "--exclude", "tag:round"))


def test_picks_and_explanations(room, renderer, command):
    scene, file = tessera.Scene(room), command.write(room)
    hits = json.loads(command.run("pick", file, "--pixel", "28,18", "--all").stdout)["hits"]
    assert [json.loads(json.dumps(vars(hit))) for hit in renderer.pick_all(scene, 28, 18)] == hits
    assert [hit["object"] for hit in hits] == ["crate", "ball"]
    assert renderer.pick(scene, 28, 18).extras == {"kg": 40}
    assert renderer.pick(scene, 0, 0) is None
    said = command.run("explain", file, "--pixel", "28,18", "--json").stdout
    assert renderer.explain(scene, 28, 18) == json.loads(said)


def test_picks_rays_and_projection_take_arrays(room, renderer):
    scene = tessera.Scene(room)
    frame = renderer.render(scene, ["ids", "depth"])
    y, x = np.mgrid[:36, :48]
    hits = renderer.pick(scene, x, y)
    assert_array_equal(hits.id, frame.ids)
    assert_array_equal(hits.depth.astype(np.float32), frame.depth)
    assert hits[18, 24] == renderer.pick(scene, 24, 18) == renderer.pick(scene, [[24, 18], [0, 0]])[0]
    assert len(renderer.pick(scene, np.zeros((0, 2), int))) == 0

    seen = frame.ids > 0
    points = hits.position[seen]
    places = np.stack([x + 0.5, y + 0.5, hits.depth], axis=-1)[seen]
    assert_allclose(renderer.project(scene, points), places, atol=0.02)
    assert_allclose(renderer.unproject(scene, places), points, atol=0.002)
    pinhole = (frame.intrinsics @ (frame.extrinsics @ np.c_[points, np.ones(len(points))].T)[:3]).T
    assert_allclose(pinhole[:, :2] / pinhole[:, 2:], places[:, :2] - 0.5, atol=0.02)

    rays = renderer.cast(scene, [[0, 0, 5], [9, 0, 5]], [0, 0, -2])
    assert [hit and hit.object for hit in rays] == ["crate", None]
    assert_allclose(rays.distance, [4.5, 0])
    assert [hit.object for hit in renderer.cast_all(scene, (0.4, 0, 5), (0, 0, -1))] == ["crate", "ball"]


@pytest.mark.parametrize("call, saying", [
    (lambda r, s: r.render(s, ["colour"]), 'did you mean "color"'),
    (lambda r, s: r.render(s, []), "at least one"),
    (lambda r, s: r.render("room.json"), "tessera.load"),
    (lambda r, s: r.render(s, camera="top"), 'unknown camera "top"'),
    (lambda r, s: r.render(s, only="crate"), "name:"),
    (lambda r, s: r.pick(s, 48, 0), "48"),
    (lambda r, s: r.pick(s, 2**32, 0), "4294967296"),
    (lambda r, s: r.pick(s, 1.5, 0), "whole"),
    (lambda r, s: r.pick(s, [1, 2], [1, 2, 3]), "shapes"),
    (lambda r, s: r.cast(s, [0, 0, 0], [0, 0, 0]), "direction"),
    (lambda r, s: r.cast(s, [0, np.nan, 0], [0, 0, 1]), "ray"),
    (lambda r, s: tessera.Renderer(threads=-1), "threads"),
    (lambda r, s: tessera.Renderer(simd="mmx"), "mmx"),
    (lambda r, s: r.render(s).save("a.gif"), ".png"),
])
def test_bad_questions(call, saying, room, renderer):
    with pytest.raises(tessera.Error, match=saying):
        call(renderer, tessera.Scene(room))
