"""A scene as its files state it: a plain tree for each, merged by the rules for included files."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from . import _native
from ._errors import Error
from ._schema import Form, Key, scene_form

Node = dict[str, Any]
Path = tuple[Key, ...]

ABSENT: Any = object()
ASSET_TABLES = ("meshes", "materials", "textures")
_NOT_REFERENCES = {"name", "children", "tags", "extras"}

is_table = functools.lru_cache(_native.is_table_key)
is_joined = functools.lru_cache(_native.is_joined_key)


@dataclass(eq=False)
class Part:
    """One file, whose folder its paths are relative to."""

    file: bytes
    keys: Node


@dataclass(eq=False)
class Entry:
    """Where an object, a sprite or a screen is."""

    node: Node
    kind: str  # The top-level key for its like.
    part: Part
    siblings: list[Node]


class Undo:
    """Writes to dictionaries, and can take all of that back."""

    def __init__(self) -> None:
        self._entries: list[tuple[Node, str, Any]] = []

    def write(self, holder: Node, key: str, value: Any) -> None:
        self._entries.append((holder, key, holder.get(key, ABSENT)))
        _store(holder, key, value)

    def take_back(self) -> None:
        for holder, key, value in reversed(self._entries):
            _store(holder, key, value)


def _store(holder: Node, key: str, value: Any) -> None:
    if value is ABSENT:
        holder.pop(key, None)
    else:
        holder[key] = value


def _with(tree: Any, path: Path, value: Any, form: Form) -> Any:
    """`tree` with `value` at `path`. It copies the containers on the way, and shares the rest."""
    if not path:
        return value
    step = path[0]
    if isinstance(tree, str) and "material" in form.kinds:
        tree = {"extends": tree}
    elif tree is ABSENT or tree is None:
        tree = [] if isinstance(step, int) else {}
    if isinstance(step, int) and isinstance(tree, list) and step <= len(tree):
        item = _with(tree[step] if step < len(tree) else ABSENT, path[1:], value, form[step])
        return tree[:step] + ([] if item is ABSENT else [item]) + tree[step + 1:]
    if isinstance(step, int) or not isinstance(tree, dict):
        raise Error(f"this part of the scene has no {step!r} any more; set the whole value")
    result = dict(tree)
    _store(result, step, _with(tree.get(step, ABSENT), path[1:], value, form[step]))
    return result


def walk(nodes: list[Node], kind: str, part: Part) -> Iterator[Entry]:
    """With all that are below them, in the order of their ids."""
    for node in nodes:
        yield Entry(node, kind, part, nodes)
        if "children" in node:
            yield from walk(node["children"], kind, part)


def childless(node: Node) -> Node:
    return {key: value for key, value in node.items() if key != "children"} if "children" in node else node


def strings_in(tree: Any) -> Iterator[str]:
    if isinstance(tree, str):
        yield tree
    elif isinstance(tree, (dict, list)):
        for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            if type(value) not in (int, float) and key not in _NOT_REFERENCES:
                yield from strings_in(value)


class Document:
    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts  # The scene's own file is the last.
        self.named: dict[str, Entry] = {}
        self.screens: list[Entry] = []

    def index(self, names: Iterable[str]) -> None:
        """Finds the objects, sprites and screens. `names` are the reader's, which has named those that had none."""
        screens = [entry for part in self.parts for entry in walk(part.keys.get("screens", []), "screens", part)]
        layers = [[(part.keys, part) for part in self.parts], *([(screen.node, screen.part)] for screen in screens)]
        entries = [entry for layer in layers for kind in ("objects", "sprites") for keys, part in layer
                   for entry in walk(keys.get(kind, []), kind, part)]
        self.named = {entry.node.setdefault("name", name): entry for entry, name in zip(entries, names)}
        self.screens = screens

    def entry_of(self, node: Node) -> Entry:
        entry = self.named.get(node.get("name", ""))
        if entry is not None and entry.node is node:
            return entry
        for screen in self.screens:
            if screen.node is node:
                return screen
        raise Error(f'"{node.get("name", "the screen")}" has been removed from its scene')

    def owner(self, key: Key, name: Key | None = None) -> Part | None:
        """The file whose word holds for a top-level key, or for a name in that table."""
        for part in reversed(self.parts):
            if key in part.keys and (name is None or name in part.keys[str(key)]):
                return part
        return None

    def top_level(self, key: str) -> Any:
        stated = [part.keys[key] for part in self.parts if key in part.keys]
        if len(stated) > 1 and is_table(key):
            return {name: value for table in stated for name, value in table.items()}
        if len(stated) > 1 and is_joined(key):
            return [item for items in stated for item in items]
        return stated[-1] if stated else ABSENT

    def through_camera_name(self, path: Path) -> Path:
        """Where `camera` is a name, its keys are those of that entry in `cameras`."""
        if len(path) > 1 and path[0] == "camera" and isinstance(name := self.top_level("camera"), str):
            return ("cameras", name, *path[1:])
        return path

    def read(self, entry: Entry | None, path: Path) -> Any:
        """The value at `path`, below an entry or the top level, or ABSENT."""
        tree: Any
        if entry is not None:
            tree, form = entry.node, scene_form()[entry.kind][0]
        elif not path:
            return {key: self.top_level(key) for part in self.parts for key in part.keys}
        else:
            key, *rest = self.through_camera_name(path)
            part = self.owner(key, rest[0]) if rest and is_table(key) else None
            tree = part.keys[str(key)] if part else self.top_level(str(key))
            form, path = scene_form()[key], tuple(rest)
        for step in path:
            if "material" in form.kinds:
                tree = self._material_with(tree, step)
            if isinstance(step, int):
                tree = tree[step] if isinstance(tree, list) and step < len(tree) else ABSENT
            else:
                tree = tree.get(step, ABSENT) if isinstance(tree, dict) else ABSENT
            form = form[step]
        return tree

    def _material_with(self, material: Any, key: Key) -> Any:
        """The nearest of a material and its bases that states `key`."""
        seen = set()
        while True:
            if isinstance(material, dict) and key not in material:
                material = material.get("extends")
            elif isinstance(material, str) and material not in seen and (part := self.owner("materials", material)):
                seen.add(material)
                material = part.keys["materials"][material]
            else:
                return material

    def write(self, entry: Entry | None, path: Path, value: Any, undo: Undo) -> None:
        """ABSENT deletes."""
        key = str(path[0])
        if entry is not None:
            form = scene_form()[entry.kind][0][key]
            return undo.write(entry.node, key, _with(entry.node.get(key, ABSENT), path[1:], value, form))
        name = str(path[1]) if len(path) > 1 and is_table(key) else None
        depth, form = (1, scene_form()[key]) if name is None else (2, scene_form()[key][name])
        part = self.owner(key, name) if len(path) > depth else None
        # A whole new value goes into the scene's own file, and no other file's shows through once it is deleted.
        for other in self.parts if len(path) == depth else ():
            undo.write(other.keys if name is None else other.keys.get(key, {}), name or key, ABSENT)
        holder = (part or self.parts[-1]).keys
        if name is not None:
            if key not in holder:
                undo.write(holder, key, {})
            holder, key = holder[key], name
        undo.write(holder, key, _with(holder.get(key, ABSENT), path[depth:], value, form))

    def excerpt(self, pieces: list[tuple[Part, Node]]) -> list[Part]:
        """A small scene of `pieces`, which come first, and of the table entries and objects that they may refer to.

        Any string counts as a reference, so this need not know which keys hold one.
        """
        parts = [Part(part.file, keys) for part, keys in pieces]
        seen = {("objects", entry.node.get("name")) for part in parts
                for entry in walk(part.keys.get("objects", []), "objects", part)}
        waiting = [[entry.node for part in parts for entry in walk(part.keys.get("objects", []), "objects", part)],
                   [[list(value.values()) if is_table(key) else value for key, value in part.keys.items()]
                    for part in parts]]
        tables = {key for part in self.parts for key in part.keys if is_table(key)}
        while waiting:
            for name in strings_in(waiting.pop()):
                for table in tables:
                    if (table, name) not in seen and (part := self.owner(table, name)):
                        seen.add((table, name))
                        waiting.append([part.keys[table][name]])
                        parts.append(Part(part.file, {table: {name: part.keys[table][name]}}))
                if ("objects", name) not in seen and (entry := self.named.get(name)) and entry.kind == "objects":
                    seen.add(("objects", name))
                    waiting.append([entry.node])
                    parts.append(Part(entry.part.file, {"objects": [childless(entry.node)]}))
        return parts
