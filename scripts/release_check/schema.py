"""The schema may describe more than the release's, and in other words, but no key or word of the format may go."""

import json
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from release_check.sides import Sides


def vocabulary(schema: Any, path: str) -> Iterator[str]:
    """Each key and fixed word, after the keys that lead to it from its definition."""
    if isinstance(schema, list):
        for item in schema:
            yield from vocabulary(item, path)
    elif isinstance(schema, dict):
        yield from (f"{path} = {word}" for word in schema.get("enum", []))
        for name, inner in (schema.get("properties", {}) | schema.get("$defs", {})).items():
            yield f"{path}/{name}"
            yield from vocabulary(inner, f"{path}/{name}")
        yield from vocabulary([inner for key, inner in schema.items() if key not in ("properties", "$defs")], path)


def check(sides: Sides) -> Iterator[str]:
    old, new = (json.loads(side.tessera("schema").stdout) for side in (sides.old, sides.new))
    gone = set(vocabulary(old, "")) - set(vocabulary(new, ""))
    yield from (f"the schema no longer has {word}" for word in sorted(gone))
    was, now = (import_module("jsonschema").Draft202012Validator(schema) for schema in (old, new))
    for name in sides.scenes_in("random"):
        scene = json.loads((sides.old.folder / name).read_text())
        if was.is_valid(scene) and not now.is_valid(scene):
            yield f"the schema now refuses {name}"
