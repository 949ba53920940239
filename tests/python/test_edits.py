"""An edited scene is the scene that a file with the same keys would be."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import tessera

TRIANGLE = "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


@pytest.mark.parametrize("edit, flag", [
    ('scene["crate"].position = np.float32([1, 0, 0])', "/objects/crate/position=[1,0,0]"),
    ('scene["lid"].rotation = (0, 0, 40)', "/objects/lid/rotation=[0,0,40]"),
    ('scene["crate"].visible = np.False_', "/objects/crate/visible=false"),
    ('scene["crate"].mesh = "torus"', "/objects/crate/mesh=torus"),
    ('scene["lid"].material.color = "#00f"', "/objects/lid/material/color=#00f"),
    ('scene["ball"].override.color = (1, 0, 0)', "/objects/ball/override/color=#f00"),
    ('scene["ball"].raster.fill = "wireframe"', "/objects/ball/raster/fill=wireframe"),
    ('scene.materials["wood"].color = "#0f0"', "/materials/wood/color=#0f0"),
    ("scene.camera.fov = 30", "/camera/fov=30"),
    ('scene.camera.parent = scene["lid"]', "/camera/parent=lid"),
    ('scene["sun"].intensity = 0.5', "/lights/sun/intensity=0.5"),
    ('scene.lights.append({"type": "ambient", "color": "#f00"})', '/lights/-={"type":"ambient","color":"#f00"}'),
    ('scene.image.background = "transparent"', "/image/background=transparent"),
    ('scene.add(mesh="torus", scale=2, parent="lid")', '/objects/lid/children/-={"mesh":"torus","scale":2}'),
    ('scene.add_sprite(rect=[1, 1, 9, 9]).color = "#f00"', '/sprites/-={"rect":[1,1,9,9],"color":"#f00"}'),
    ('scene.remove("lid")', "/objects/crate/children=[]"),
    ('del scene["ball"].position', "/objects/ball/position=[0,0,0]"),
    ('scene.objects = [{"mesh": "cone"}]', '/objects=[{"mesh":"cone"}]'),
    ('scene.screens = [{}]; scene.add(mesh="cone", parent=scene.screens[0])',
     '/screens=[{"objects":[{"mesh":"cone"}]}]'),
])
def test_an_edit_is_the_commands_set(edit, flag, room, renderer, command):
    scene = tessera.Scene(room)
    before = renderer.render(scene).color
    exec(edit)
    after = renderer.render(scene, ["color", "ids"])
    assert (after.color != before).any()
    assert_array_equal(after.color, command.draw(room, "--set", flag, "--ids", "ids.npy"))
    assert_array_equal(after.ids, np.load("ids.npy"))
    assert_array_equal(after.color, renderer.render(tessera.Scene(scene.to_dict())).color)


@pytest.mark.parametrize("edit, flag", [
    ('scene["ball"].rastor = {}', "/objects/1/rastor={}"),
    ('scene["lid"].position = (1, 2)', "/objects/lid/position=[1,2]"),
    ('scene["ball"].material = "wod"', "/objects/1/material=wod"),
    ('scene["ball"].mesh = "gone.obj"', "/objects/1/mesh=gone.obj"),
    ('scene["ball"].name = "lid"', "/objects/1/name=lid"),
    ('scene["ball"].on = "crate"', "/objects/1/on=crate"),
    ('scene.add(name="lid")', '/objects/-={"name":"lid"}'),
    ("scene.add(children=3)", '/objects/-={"children":3}'),
    ("scene.camera.fov = 200", "/camera/fov=200"),
    ("scene.lights[1].intensity = -1", "/lights/1/intensity=-1"),
    ('scene.materials["wood"].extends = "pale"', "/materials/wood/extends=pale"),
    ('scene.materials["wood"].texture = "gone.png"', "/materials/wood/texture=gone.png"),
    ("scene.tiem = 1", "/tiem=1"),
])
def test_a_bad_edit_has_the_commands_error_and_changes_nothing(edit, flag, room, renderer, command):
    file = os.path.abspath(command.write(room))
    scene = tessera.load(file)
    before = renderer.render(scene).color
    with pytest.raises(tessera.Error) as caught:
        exec(edit)
    said = command.run("render", file, "--set", flag, expect=2).stderr
    assert f"{caught.value.pointer}: {caught.value.message}" in said
    assert scene.to_dict() == room
    assert_array_equal(renderer.render(scene).color, before)


def test_a_bad_file_has_the_commands_line(command):
    Path("bad.json").write_text('{\n "objects": [{"rastor": 1}]}')
    with pytest.raises(tessera.Error) as caught:
        tessera.load("bad.json")
    assert str(caught.value) in command.run("render", "bad.json", expect=2).stderr
    assert (caught.value.file, caught.value.line, caught.value.pointer) == ("bad.json", 2, "/objects/0")
    with pytest.raises(tessera.Error, match='^<scene>: error: /objects/0: unknown key "rastor"'):
        tessera.Scene(objects=[{"rastor": 1}])


@pytest.mark.parametrize("value", [object(), {1: 2}, 1j, b"x", np.nan, (0, np.inf, 0), np.zeros((3, 1)), "\ud800"])
def test_values_that_json_lacks(value, room):
    with pytest.raises(tessera.Error):
        tessera.Scene(room)["ball"].position = value


def test_reading(room):
    scene = tessera.Scene(room)
    assert list(scene) == ["crate", "lid", "ball", "sun"] and len(scene) == 4 and "lid" in scene and "sun" in scene
    assert scene["lid"].position == (0, 1, 0) and scene["crate"].scale == (1, 1, 1) and scene["ball"].visible is True
    assert scene["lid"].material == "pale" and scene["lid"].material.color == "#c84"
    assert scene.objects[0].children == (scene["lid"],)
    assert (scene.camera.fov, scene.time, scene["crate"].extras["kg"]) == (45, None, 40)
    assert [light.type for light in scene.lights] == ["directional", "ambient"]
    with pytest.raises(KeyError, match='did you mean "crate"'):
        scene["crates"]
    with pytest.raises(AttributeError, match='did you mean "position"'):
        scene["crate"].positon
    added = scene.add(mesh="cube"), scene.add(), scene.add(mesh="cone")
    assert [item.name for item in added] == ["Actor1", "Group1", "Actor2"]


def test_stating_the_defaults_that_unset_keys_read_as_changes_no_pixel(renderer):
    scene = tessera.Scene(image={"width": 16, "height": 16}, lights=[{"type": "directional", "name": "sun"}])
    ball = scene.add(mesh="sphere", material={})
    assert scene.camera.target is None
    scene.camera.position = (1, 2, 3)
    expected = renderer.render(scene).color
    camera = scene.camera
    for part, key in (camera, "up"), (camera, "target"), (scene["sun"], "direction"), (ball.material, "color"):
        assert part[key] is not None
        part[key] = part[key]
    assert_array_equal(renderer.render(scene).color, expected)


def test_a_matrix_is_as_numpy_prints_it(room, renderer):
    scene = tessera.Scene(room)
    scene["crate"].update(position=(0.5, 0.2, -1), rotation=(10, 20, 30), scale=(1, 2, 0.5))
    expected, matrix = renderer.render(scene, "depth").depth, scene["crate"].matrix
    assert_array_equal(matrix[:, 3], [0.5, 0.2, -1, 1])
    for value in matrix, matrix.tolist(), np.asfortranarray(matrix), matrix.T.ravel():
        scene["crate"].position = (9, 9, 9)
        scene["crate"].matrix = value
        assert_allclose(renderer.render(scene, "depth").depth, expected, rtol=1e-5)
        assert_array_equal(scene["crate"].matrix, matrix)
    with pytest.raises(tessera.Error, match="bottom row"):
        scene["crate"].matrix = matrix.T


def test_a_calibrated_camera_replaces_a_plain_one(room, renderer):
    scene = tessera.Scene(room)
    frame = renderer.render(scene, "depth")
    (fx, _, cx), (_, fy, cy), _ = frame.intrinsics
    scene.camera.fov = 10
    scene.camera.update(extrinsics=frame.extrinsics, intrinsics=dict(fx=fx, fy=fy, cx=cx, cy=cy, width=48, height=36))
    assert_allclose(renderer.render(scene, "depth").depth, frame.depth, rtol=1e-5)


def test_time_plays_tracks(room, renderer, command):
    room["objects"][1]["animate"] = {"position": [[0, [0, 0, 1]], [1, [2, 0, 1]]]}
    scene = tessera.Scene(room)
    scene.time = 0.5
    assert_array_equal(renderer.render(scene).color, command.draw(room, "--time", "0.5"))


def test_a_removed_object_stays_removed(room, renderer):
    scene = tessera.Scene(room)
    crate, lid, material = scene["crate"], scene["lid"], scene["lid"].material
    del scene["crate"]
    scene.add(name="lid", mesh="cube")
    for use in lambda: crate.position, lambda: lid.update(scale=2), lambda: material.color, lambda: scene.remove(lid):
        with pytest.raises(tessera.Error, match="has been removed"):
            use()
    ball = scene["ball"]
    ball.name = "globe"
    ball.position = (0, 0, 2)
    assert renderer.pick(scene, 24, 30).object == "globe"
    with pytest.raises(tessera.Error, match="of this scene"):
        scene.copy().remove(ball)


def test_edits_load_nothing_again(room, renderer, command):
    command.write({"materials": {"wood": {"texture": "wood.png"}}, "objects": [{"name": "m", "mesh": "m.obj"}],
                   "skybox": {"file": "wood.png"}}, "kit/parts/kit.json")
    Path("kit/parts/m.obj").write_text(TRIANGLE)
    Path("kit/parts/m.mtl").write_text("newmtl a\nKd 1 0 0\n")
    Image.new("RGB", (4, 2), "green").save("kit/parts/wood.png")
    del room["materials"]["wood"]
    file = command.write(room | {"include": ["parts/kit.json"]}, "kit/room.json")
    expected = command.draw(file, "--set", "/objects/m/position=[0,0,2]", "--set", "/objects/m/override/opacity=0.5",
                            "--set", "/materials/wood/color=#0ff", "--set", "/camera/fov=60")
    scene = tessera.load(file)
    shutil.rmtree("kit")
    os.chdir("/")
    scene["m"].position = (0, 0, 2)
    scene["m"].override.opacity = 0.5
    scene.materials["wood"].color = "#0ff"
    scene.camera.fov = 60
    assert_array_equal(renderer.render(scene).color, expected)


def test_naming_a_file_again_reads_what_it_holds_now(room, renderer):
    scene = tessera.Scene(room)
    for width, color in enumerate([(255, 0, 0), (0, 0, 255)], 1):
        Image.new("RGB", (width, 1), color).save("paint.png")
        scene["crate"].material = {"type": "unlit", "texture": "paint.png"}
        assert tuple(renderer.render(scene).color[18, 24, :3]) == color


@pytest.mark.filterwarnings("ignore:.*outside the asset root")
def test_a_bare_model_is_held_to_its_folder_but_its_scene_is_not(renderer, command):
    os.mkdir("inner")
    name = os.fsdecode(b"inner/caf\xe9.obj")
    Path(name).write_text(TRIANGLE.replace("m.mtl", "../m.mtl"))
    Path("m.mtl").write_text("newmtl a\nKd 1 0 0\n")
    Path("m.obj").write_text(TRIANGLE)
    with pytest.warns(tessera.SceneWarning, match="m.mtl"):
        scene = tessera.load(name)
    scene.image.update(width=32, height=32)
    grey = renderer.render(scene).color
    assert_array_equal(grey, command.draw(name, "--size", "32x32"))
    scene.objects[0].mesh.shading = "flat"
    assert_array_equal(renderer.render(scene).color, grey)
    scene.add(mesh=Path("m.obj"), position=(0, 0, 1))
    assert (renderer.render(scene).color[..., 0].astype(int) - renderer.render(scene).color[..., 1] > 100).any()


def test_edits_of_a_large_scene_do_not_read_all_of_it(renderer, monkeypatch):
    scene = tessera.Scene(image={"width": 8, "height": 8}, materials={f"m{i}": {} for i in range(200)},
                          objects=[{"name": f"o{i}", "mesh": "cube", "material": f"m{i}"} for i in range(200)])
    sizes, encode = [], json.JSONEncoder.encode
    monkeypatch.setattr(json.JSONEncoder, "encode", lambda *given: sizes.append(len(encode(*given))) or encode(*given))
    for step in range(2):
        scene["o7"].position = (step, 0, 0)
        scene["o8"].material.color = "#f00"
        scene.camera.parent = "o9"
        scene.time = step
        renderer.render(scene)
    scene.add(mesh="cube", material="m3")
    scene.materials["m3"].color = "#0f0"
    assert 0 < max(sizes) < 200
