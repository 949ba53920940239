"""tessera.testing and the command share their goldens and their words."""

import os
from pathlib import Path

import pytest

import tessera
from tessera.testing import assert_golden


def test_the_cycle(room, command, monkeypatch):
    scene, file = tessera.Scene(room), command.write(room, "room.json")
    with pytest.raises(AssertionError, match="no golden"):
        assert_golden(scene, "golden/room.png", reports=None)
    monkeypatch.setenv("TESSERA_UPDATE", "1")
    assert_golden(scene, "golden/room.png")
    monkeypatch.delenv("TESSERA_UPDATE")
    assert_golden(file, Path("golden/room.png"))
    assert sorted(os.listdir()) == ["golden", "room.json"]
    command.run("test", file, "--golden", "theirs", "--update")
    assert Path("golden/room.png").read_bytes() == Path("theirs/room.png").read_bytes()

    scene["ball"].position = (1.4, 0, -1)
    with pytest.raises(AssertionError, match="ball: moved") as caught:
        assert_golden(scene, "golden/room.png")
    said = command.run("test", command.write(scene.to_dict(), file), "--golden", "golden", expect=1).stdout
    assert all(line in said for line in str(caught.value).splitlines() if "ball" in line)
    assert_golden(scene, "golden/room.png", max_pixels="50%", reports=None)

    command.run("test", "--approve", "golden-report/room", "--golden", "golden")
    assert_golden(scene, "golden/room.png")


def test_picks_and_bad_keys(room):
    scene = tessera.Scene(room)
    assert_golden(scene, "room.png", update=True, picks=[{"pixel": (24, 18), "object": "crate"}])
    with pytest.raises(AssertionError, match="ball"):
        assert_golden(scene, "room.png", picks=[{"pixel": (24, 18), "object": "ball"}])
    with pytest.raises(tessera.Error, match='did you mean "tolerance"'):
        assert_golden(scene, "room.png", tolerence=1)


def test_shots(room, command):
    room["test"] = {"shots": [{"name": "near", "camera": {"position": [0, 0, 2]}},
                              {"name": "bare", "set": {"/objects/lid/visible": False}}]}
    command.run("test", command.write(room, "room.json"), "--golden", "golden", "--update")
    scene = tessera.load("room.json")
    assert_golden(scene, "golden/room.png")
    scene["lid"].scale = 2
    assert_golden(scene, "golden/room.png", shot="bare")
    with pytest.raises(AssertionError, match="room.near"):
        assert_golden(scene, "golden/room.png")
