"""What may stand at each place in a scene, by the reader's own schema. It checks nothing: the reader does that."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Iterator
from typing import Any, Union

from . import _native

Key = Union[str, int]
Schema = dict[str, Any]

_DEFAULTS_IN_WORDS = {"the origin": [0, 0, 0], "+Y": [0, 1, 0], "-Y": [0, -1, 0],
                      "white": "#ffffff", "black": "#000000"}


@functools.cache
def _whole_schema() -> Schema:
    return dict(json.loads(_native.schema()))


def _alternatives(schema: Schema) -> Iterator[Schema]:
    yield schema
    if "$ref" in schema:
        _, table, name = schema["$ref"].split("/")
        yield from _alternatives(_whole_schema()[table][name])
    for choice in schema.get("anyOf", []) + schema.get("oneOf", []):
        yield from _alternatives(choice)


class Form:
    """One place. `kinds` are the names of its definitions, such as "mesh", and `types` are JSON's."""

    def __init__(self, key: str, schemas: list[Schema]) -> None:
        self.key = key
        self._choices = [choice for schema in schemas for choice in _alternatives(schema)]
        self.kinds = {choice["$ref"].rpartition("/")[2] for choice in self._choices if "$ref" in choice}
        self.types = {choice["type"] for choice in self._choices if isinstance(choice.get("type"), str)}
        self.keys = {name for choice in self._choices for name in choice.get("properties", ())}
        self.is_table = any(isinstance(choice.get("additionalProperties"), dict) for choice in self._choices)
        self._inner: dict[str, Form] = {}

    def __getitem__(self, key: Key) -> Form:
        """The form of a member or an item. One that the schema lacks has no types."""
        step = "items" if isinstance(key, int) else f"/{key}" if key in self.keys else "additionalProperties"
        if step not in self._inner:
            found = [choice.get("properties", {}).get(key) if step[0] == "/" else choice.get(step)
                     for choice in self._choices]
            self._inner[step] = Form(step[1:] if step[0] == "/" else "", [s for s in found if isinstance(s, dict)])
        return self._inner[step]

    @functools.cached_property
    def default(self) -> Any:
        """The number, boolean, list of numbers or colour that its description gives, or None."""
        for choice in self._choices:
            description = choice.get("description", "")
            if stated := re.search(r"Default (true|false|-?[\d.]+|\[[-\d., ]+\])\.", description):
                return json.loads(stated[1])
            for words, value in _DEFAULTS_IN_WORDS.items():
                if f"Default {words}." in description:
                    return value
        return None


@functools.cache
def scene_form() -> Form:
    return Form("", [_whole_schema()])
