"""Keeps the library's scene in step with a document, at a cost in proportion to each edit.

Only the library's reader turns keys into a scene. An edit is checked by reading an excerpt: what was edited, and what
that refers to. An edited object is then patched into the scene; anything else marks the scene stale, and it is read
again, once, before it is next drawn. The reader remembers its assets, so that loads nothing.

An excerpt that fails proves nothing, since it lacks its surroundings. The whole document is then read, which either
succeeds or gives the command's own error.
"""

from __future__ import annotations

import enum
import json
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _native
from ._document import (ABSENT, ASSET_TABLES, Document, Entry, Node, Part, Path, Undo, childless, is_joined, is_table,
                        strings_in, walk)
from ._errors import Error, warn
from ._process import Guarded
from ._schema import scene_form
from ._values import plain, to_json

UNSAVED = "<scene>"  # What messages call a scene that has no file.

_POSE = ("position", "rotation", "scale", "matrix")
_SETTINGS = {"time", "image", "lights", "camera", "cameras"}  # No object's reading depends on them.
_USERS: dict[str, Callable[[str], Node]] = {  # A table's entry is loaded only if an object uses it.
    "meshes": lambda name: {"mesh": name},
    "materials": lambda name: {"mesh": {"shape": "quad"}, "material": name},
    "textures": lambda name: {"mesh": {"shape": "quad"}, "material": {"texture": name}},
}


class Stale(enum.IntEnum):
    NOTHING = 0
    SETTINGS = 1
    ALL = 2


@dataclass
class Options:
    asset_root: bytes = b""
    up: str = ""
    bare_model: bytes = b""  # The name of a model that may read only from its own folder.


class Editor(Guarded):
    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options
        self.document = Document([])
        self._reader = _native.Reader(options.asset_root, options.up)
        self._stale = Stale.ALL
        self._checked: dict[object, _native.SceneData] = {}  # Their assets must last until the scene has them.
        self._new_values: list[Any] = []  # Of the edit under way. A file that they name may have been rewritten.
        self._name_counts: Counter[str] = Counter()
        self._said: set[str] = set()
        self._unsaid: list[str] = []

    def load(self, file: bytes) -> None:
        data, warnings, files, is_model = self._reader.load(file)
        if is_model:
            self.options.bare_model = os.path.basename(files[0][0])
        self._adopt(data, warnings, [_part_of(*pair) for pair in files])

    def start(self, parts: list[Part]) -> None:
        """The last of `parts` may include files."""
        has_includes = "include" in parts[-1].keys
        data, warnings, files, _ = self._read(parts, keeps_files=has_includes)
        parts[-1].keys.pop("include", None)
        # The files end with the part itself, and with the text that included it.
        self._adopt(data, warnings, [_part_of(*pair) for pair in files[:-2]] + parts)

    def _adopt(self, data: _native.SceneData, warnings: list[tuple[str, str]], parts: list[Part]) -> None:
        self.document.parts = parts
        self._take(data, warnings)
        self._say()

    def data(self) -> _native.SceneData:
        """Up to date."""
        if self._stale:
            with self._lock:
                if self._stale == Stale.SETTINGS:
                    self._quickly(self._read_settings)
                if self._stale:
                    self._read_all()
            self._say()
        return self._data

    def fresh_data(self, shot: str, test: Node) -> _native.SceneData:
        """Read anew, as one of its shots if that isn't empty, and with these keys added to `test`."""
        with self._lock:
            stated = self.document.top_level("test")
            extra = Part(self.document.parts[-1].file, {"test": ({} if stated is ABSENT else stated) | test})
            return self._read(self.document.parts + ([extra] if test else []), shot=shot)[0]

    def value(self, anchor: Node | None, path: Path) -> Any:
        with self._lock:
            return self.document.read(None if anchor is None else self.document.entry_of(anchor), path)

    def change(self, anchor: Node | None, changes: dict[Path, Any]) -> None:
        """Makes all of the changes, below an object, sprite or screen or at the top level, or else none."""
        with self._lock:
            entry = None if anchor is None else self.document.entry_of(anchor)
            if entry is None:
                changes = {self.document.through_camera_name(path): value for path, value in changes.items()}
                if ("include",) in changes:
                    raise Error('"include" can be given only when a scene is made')
            undo, self._new_values = Undo(), list(changes.values())
            try:
                for path, value in changes.items():
                    self.document.write(entry, path, value, undo)
                paths = list(changes)
                if not self._quickly(lambda: self._patch(entry, paths) if entry else self._check_top_level(paths)):
                    self._read_all()
            except BaseException as failure:
                undo.take_back()
                if not isinstance(failure, Error):  # Ctrl-C may have come after the patch.
                    self._stale = Stale.ALL
                raise
            finally:
                self._new_values = []
        self._say()

    def add(self, kind: str, parent: Node | None, node: Node) -> None:
        """`parent` is an object, a screen, or None for the bottom screen."""
        with self._lock:
            above = None if parent is None else self.document.entry_of(parent)
            if above and above.kind != "screens" and (above.kind, kind) != ("objects", "objects"):
                raise Error("a sprite has no children, and its only parent is a screen")
            part = above.part if above else self.document.parts[-1]
            holder = above.node if above else part.keys
            siblings = holder.setdefault("children" if above and above.kind == "objects" else kind, [])
            stale, self._stale, self._new_values = self._stale, Stale.ALL, [node]
            try:
                siblings.append(node)
                if not self._quickly(lambda: self._enter(Entry(node, kind, part, siblings))):
                    self._read_all()
            except BaseException as failure:
                siblings[:] = [sibling for sibling in siblings if sibling is not node]
                if isinstance(failure, Error):
                    self._stale = stale
                raise
            finally:
                self._new_values = []
        self._say()

    def remove(self, node: Node) -> None:
        with self._lock:
            entry = self.document.entry_of(node)
            self._stale = Stale.ALL
            if entry.kind == "screens":
                entry.siblings[:] = [sibling for sibling in entry.siblings if sibling is not node]
                self.document.screens.remove(entry)
                gone = [*node.get("objects", []), *node.get("sprites", [])]
            else:
                entry.siblings.remove(node)  # No other is equal to it, as they have names.
                gone = [node]
            for below in walk(gone, entry.kind, entry.part):
                del self.document.named[below.node["name"]]
                self._checked.pop(below.node["name"], None)

    def _recover(self) -> None:
        self._stale = Stale.ALL

    @staticmethod
    def _quickly(attempt: Callable[[], bool]) -> bool:
        try:
            return attempt()
        except Error:
            return False

    def _patch(self, entry: Entry, paths: list[Path]) -> bool:
        node, keys = entry.node, {path[0] for path in paths}
        if entry.kind == "screens" or "name" in keys or "children" in keys:
            return False
        if self._stale < Stale.ALL and entry.kind == "objects" and keys.issubset(_POSE) and "animate" not in node:
            self._data.set_pose(node["name"], to_json({key: node[key] for key in _POSE if key in node})[0])
            return True
        excerpt = self._read_excerpt([(entry.part, {entry.kind: [childless(node)]})])
        if self._stale < Stale.ALL:
            self._data.take_item(node["name"], excerpt)
        else:
            self._checked[node["name"]] = excerpt
        return True

    def _enter(self, added: Entry) -> bool:
        """Checks and names a new object or sprite."""
        if not _is_tree(added.node):
            return False
        excerpt = self._read_excerpt([(added.part, {added.kind: [added.node]})])
        entries = [added, *walk(added.node.get("children", []), added.kind, added.part)]
        named, own = self.document.named, {entry.node.get("name") for entry in entries}
        if any(name in named for name in own):
            return False
        for entry, name in zip(entries, excerpt.names() if added.kind == "objects" else excerpt.names()[-1:]):
            stem = name.rstrip("0123456789")
            while "name" not in entry.node:
                self._name_counts[stem] += 1
                if (name := f"{stem}{self._name_counts[stem]}") not in named and name not in own:
                    entry.node["name"] = name
            named[entry.node["name"]] = entry
        self._checked[added.node["name"]] = excerpt
        return True

    def _check_top_level(self, paths: list[Path]) -> bool:
        stale = Stale.SETTINGS
        for path in paths:
            key = str(path[0])
            name = str(path[1]) if len(path) > 1 and is_table(key) else None
            part = self.document.owner(key, name)
            if part is None or is_joined(key) or (is_table(key) and name is None):
                return False
            value = part.keys[key] if name is None else {name: part.keys[key][name]}
            if key == "lights" and len(path) > 1 and isinstance(path[1], int):
                value = value[path[1]:path[1] + 1]
            users = {"objects": [_USERS[key](name)]} if name and key in _USERS else {}
            self._checked[key, name] = self._read_excerpt([(part, {key: value, **users})])
            if key not in _SETTINGS or (key.startswith("camera") and self.document.screens):
                stale = Stale.ALL
        self._stale = max(self._stale, stale)
        return True

    def _read_settings(self) -> bool:
        self._data.take_settings(self._read_excerpt([
            (part, {key: value for key, value in part.keys.items() if not is_joined(key) and key not in ASSET_TABLES})
            for part in self.document.parts]))
        self._stale = Stale.NOTHING
        return True

    def _read_excerpt(self, pieces: list[tuple[Part, Node]]) -> _native.SceneData:
        parts = self.document.excerpt(pieces)
        data, warnings, _, _ = self._read(parts)
        if warnings:  # A place in an excerpt means nothing to the user.
            files = tuple(os.fsdecode(part.file) for part in parts)
            self._note([(message if text.startswith(files) else text, message) for text, message in warnings])
        return data

    def _read_all(self) -> None:
        self._take(*self._read(self.document.parts)[:2])

    def _take(self, data: _native.SceneData, warnings: list[tuple[str, str]]) -> None:
        self.document.index(data.names())
        self._data, self._stale = data, Stale.NOTHING
        self._checked.clear()
        self._note(warnings)

    def _read(self, parts: list[Part], keeps_files: bool = False, shot: str = "") -> _native.Reading:
        texts, arrays = [], {}
        for part in parts:
            text, named = to_json(part.keys)
            texts.append((part.file, text))
            arrays.update(named)
        renewed = [name.encode("utf-8", "surrogateescape") for name in strings_in(self._new_values) if "." in name]
        try:
            return self._reader.read(parts[-1].file, texts, arrays, renewed, keeps_files, shot, self.options.bare_model)
        except Error as error:
            if os.path.basename(error.file) == UNSAVED:
                error.args, error.file = (str(error).replace(error.file, UNSAVED),), UNSAVED
            raise

    def _note(self, warnings: list[tuple[str, str]]) -> None:
        self._unsaid += [text for text, message in warnings if message not in self._said]
        self._said.update(message for _, message in warnings)

    def _say(self) -> None:
        """Last of all, since a warning may be raised as an exception."""
        if self._unsaid:
            texts, self._unsaid = self._unsaid, []
            for text in texts:
                warn(text)


def _is_tree(node: Any) -> bool:
    """Whether it is near enough to an object for `walk`."""
    if not isinstance(node, dict) or not isinstance(node.get("name", ""), str):
        return False
    children = node.get("children", [])
    return isinstance(children, list) and all(_is_tree(child) for child in children)


def _part_of(file: bytes, text: str) -> Part:
    keys = json.loads(text, strict=False)
    keys.pop("include", None)
    # Only an inline mesh is not plain already.
    return Part(file, plain(keys, scene_form()) if '"positions"' in text else keys)
