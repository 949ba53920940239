"""Holds `tessera schema` against a real validator and against the reader. The argument is the program."""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any, Iterator

import jsonschema

PROGRAM = sys.argv.pop(1)
SCHEMA = json.loads(subprocess.run([PROGRAM, "schema"], capture_output=True, check=True).stdout)
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)

GOOD: list[Any] = [
    {},
    {"$schema": "x", "extras": [1], "materials": {"extras": 1}, "image": {"width": 160.0, "background": "Transparent"}},
    {"objects": [{"mesh": {"shape": "Cone"}, "depth": "ZUSE", "override": {"texture": None, "blend": None}}]},
    {"look": "CAD", "ground": {"height": 1}, "skybox": {"intensity": 2}, "image": {"edges": False}},
    {"lights": [{"type": "SPOT", "shadows": {"casters": ["tag:a", "kind:3D"]}}], "test": {"max_pixels": "0.5%"}},
    {"test": {"scale_picks": True, "shots": [{"name": "a", "camera": {"fov": 9}, "time": 1, "set": {"/image": {}}}]}},
]
BAD: list[Any] = [
    {"test": {"shots": [{"name": "a/b"}]}},
    {"test": {"shots": [{"name": "a", "set": {"image": {}}}]}},
    [],
    {"version": 2},
    {"object": []},
    {"image": {"width": 160.5}},
    {"image": {"samples": 2}},
    {"image": {"background": "#12345"}},
    {"camera": {"fov": 180}},
    {"camera": {"position": [1, 2]}},
    {"lights": [{"type": "ambient", "range": 1}]},
    {"lights": [{"type": "point", "shadows": {"casters": ["big"]}}]},
    {"lights": [{}]},
    {"meshes": {"a": {"shape": "cube", "file": "a.obj"}}},
    {"meshes": {"a": {}}},
    {"materials": {"a": {"extends": {"opacity": 2}}}},
    {"textures": {"a": {"file": "a.png", "wrap": "tile"}}},
    {"skybox": {}},
    {"skybox": {"preset": "studio", "file": "a.png"}},
    {"image": {"supersample": 5}},
    {"image": {"edges": {"width": 0}}},
    {"image": {"background": {}}},
    {"ground": 1},
    {"objects": [{"name": ""}]},
    {"objects": [{"children": [{"raster": {"cull": "rear"}}]}]},
    {"screens": [{"sprites": [{}]}]},
    {"objects": [{"animate": {"position": [[0, 1]]}}]},
    {"objects": [{"animate": {"mesh": [[0, "cube"]]}}]},
    {"materials": {"a": {"animate": {"opacity": {"keys": [[0, 2]]}}}}},
]


def plain_json(text: str) -> Any:
    """Reads JSON that may have comments and trailing commas."""
    string = r'("(?:[^"\\]|\\.)*")'
    for extension in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[\]}])"):
        text = re.sub(f"{string}|{extension}", lambda match: match[1] or "", text, flags=re.DOTALL)
    return json.loads(text)


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


def reader_accepts(scene: Any) -> bool:
    return subprocess.run([PROGRAM, "info", "-"], input=json.dumps(scene).encode(), capture_output=True).returncode == 0


class SchemaTest(unittest.TestCase):
    def test_is_a_schema(self) -> None:
        VALIDATOR.check_schema(SCHEMA)

    def test_accepts_the_example_scenes(self) -> None:
        files = sorted(Path("scenes").glob("*.json"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file):
                VALIDATOR.validate(plain_json(file.read_text(encoding="utf-8")))

    def test_agrees_with_the_reader(self) -> None:
        for scenes, valid in ((GOOD, True), (BAD, False)):
            for scene in scenes:
                with self.subTest(scene):
                    self.assertEqual(VALIDATOR.is_valid(scene), valid)
                    self.assertEqual(reader_accepts(scene), valid)

    def test_every_key_and_word_is_described_and_in_the_manual(self) -> None:
        manual = "".join(page.read_text(encoding="utf-8") for page in Path("docs").glob("*.md"))
        for schema in objects_in(SCHEMA):
            keys = schema["properties"] if schema.get("additionalProperties") is False else {}
            for key, value in keys.items():
                self.assertTrue(value.get("description"), key)
            for word in [*keys, *schema.get("enum", [])]:
                # One sentence of the manual gives the maps of all glass and coating keys.
                word = word.removesuffix("_map") if str(word).removesuffix("_map") in keys.keys() - {word} else word
                self.assertTrue(isinstance(word, int) or f"`{word}`" in manual, f"the manual lacks `{word}`")


if __name__ == "__main__":
    unittest.main()
