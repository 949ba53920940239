import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tessera


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TESSERA_UPDATE", raising=False)
    return tmp_path


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def renderer():
    return tessera.Renderer(threads=2)


@pytest.fixture
def room():
    return {
        "image": {"width": 48, "height": 36},
        "camera": {"position": [0, 1, 4]},
        "lights": [{"name": "sun", "type": "directional", "direction": [-1, -2, -3]},
                   {"type": "ambient", "intensity": 0.2}],
        "materials": {"wood": {"color": "#c84"}, "pale": {"extends": "wood", "emissive": "#222"}},
        "objects": [
            {"name": "crate", "mesh": "cube", "material": "wood", "class_id": 3, "extras": {"kg": 40},
             "children": [{"name": "lid", "mesh": "cone", "material": "pale", "position": [0, 1, 0]}]},
            {"name": "ball", "mesh": "sphere", "position": [0.8, 0, -1], "tags": ["round"]}]}


class Command:
    """The program, to hold the module against."""

    def run(self, *words, expect=0):
        result = subprocess.run(["tessera", *map(str, words)], capture_output=True, text=True, timeout=120)
        assert result.returncode == expect, result.stdout + result.stderr
        return result

    def write(self, scene, name="scene.json"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(json.dumps(scene))
        return name

    def draw(self, scene, *flags):
        self.run("render", self.write(scene) if isinstance(scene, dict) else scene, "-o", "drawn.png", *flags)
        return np.array(Image.open("drawn.png").convert("RGBA"))


@pytest.fixture
def command():
    return Command()


@pytest.fixture
def python():
    """Runs code in an interpreter of its own, which must end cleanly, and returns what it prints."""
    def run(code, *arguments):
        words = ["-c", code] if isinstance(code, str) else [code]
        result = subprocess.run([sys.executable, "-B", *words, *arguments], capture_output=True, text=True, timeout=120)
        assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
        return result.stdout
    return run
