"""Scenes."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Mapping
from typing import Any, Union

from ._document import ABSENT, Node, Part
from ._editor import UNSAVED, Editor, Options
from ._errors import Error, UnknownName, did_you_mean
from ._schema import Key, scene_form
from ._section import Item, Section
from ._values import plain

FileName = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]


def file_name(path: FileName) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise Error("a file's name cannot hold a null character")
    return name


def _options(asset_root: FileName | None, up: str | None) -> Options:
    if asset_root is not None and not os.path.isdir(asset_root):
        raise Error(f"asset_root: there is no such folder as {os.fsdecode(asset_root)!r}")
    if up not in (None, "y", "z"):
        raise Error(f'up must be "y" or "z", not {up!r}')
    return Options(b"" if asset_root is None else os.path.abspath(file_name(asset_root)), up or "")


class Scene(Section):
    """A scene, from a dictionary or from keyword arguments with a scene file's keys.

    Those keys are its attributes, and `scene[name]` is an object, a sprite or a light. Files are named relative to
    `folder`, by default the current one. `asset_root` and `up` are the command's --asset-root and --up.
    """

    __slots__ = ()

    def __init__(self, keys: Mapping[str, Any] | None = None, /, *, folder: FileName = "",
                 asset_root: FileName | None = None, up: str | None = None, **more: Any) -> None:
        if keys is not None and not isinstance(keys, Mapping):
            raise Error(f"a scene is made from a dictionary, not a {type(keys).__name__}; tessera.load reads a file")
        super().__init__(Editor(_options(asset_root, up)), None, (), scene_form())
        file = os.path.abspath(os.path.join(file_name(folder), UNSAVED.encode()))
        self._editor.start([Part(file, plain({**(keys or {}), **more}, self._form))])

    def add(self, keys: Mapping[str, Any] | None = None, /, *, parent: str | Item | None = None, **more: Any) -> Item:
        """Adds an object. `parent` is an object or its name, or one of `screens`."""
        return self._add("objects", parent, {**(keys or {}), **more})

    def add_sprite(self, keys: Mapping[str, Any] | None = None, /, *, screen: Item | None = None, **more: Any) -> Item:
        """Adds a sprite to the bottom screen, or to one of `screens`."""
        return self._add("sprites", screen, {**(keys or {}), **more})

    def remove(self, item: str | Item) -> None:
        """Removes an object with its children, a sprite or a screen."""
        self._editor.remove(self._node(item))

    def copy(self) -> Scene:
        """One that can be edited apart from this, and shares its meshes and images."""
        return copy.deepcopy(self)

    def __getitem__(self, name: Key) -> Any:
        entry = self._editor.document.named.get(name) if isinstance(name, str) else None
        if entry is not None:
            return Item(self._editor, entry.node, (), self._form[entry.kind][0])
        if isinstance(name, str) and name in self._light_names():
            return self.lights[name]
        raise UnknownName(f'no object, sprite or light is named "{name}"{did_you_mean(name, self._names())}')

    def __setitem__(self, name: Key, value: Any) -> None:
        raise Error("use scene.add to add an object, and attributes to set a scene's own keys")

    def __delitem__(self, name: Key) -> None:
        with self._editor._lock:
            if isinstance(found := self[name], Item):
                self.remove(found)
            else:
                del self.lights[name]

    def __contains__(self, name: object) -> bool:
        return name in self._editor.document.named or name in self._light_names()

    def __iter__(self) -> Iterator[str]:
        """The names of its objects and sprites, at any depth, and then those of its lights."""
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        return f"<tessera.Scene {os.path.basename(os.fsdecode(self._editor.document.parts[-1].file))!r} of {len(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        with self._editor._lock:
            return _restore, copy.deepcopy((self._editor.options, self._editor.document.parts))

    def _names(self) -> list[str]:
        return list(dict.fromkeys([*self._editor.document.named, *self._light_names()]))

    def _light_names(self) -> list[str]:
        lights = self._editor.value(None, ("lights",))
        return [light["name"] for light in ([] if lights is ABSENT else lights) if "name" in light]

    def _node(self, item: str | Item) -> Node:
        found = self[item] if isinstance(item, str) else item
        if not isinstance(found, Item) or found._editor is not self._editor or found._anchor is None:
            raise Error(f"{item!r} is no object, sprite or screen of this scene")
        return found._anchor

    def _add(self, kind: str, parent: str | Item | None, keys: Node) -> Item:
        form = self._form[kind][0]
        node = plain(keys, form)
        self._editor.add(kind, None if parent is None else self._node(parent), node)
        return Item(self._editor, node, (), form)


def _scene_of(editor: Editor) -> Scene:
    scene = Scene.__new__(Scene)
    Section.__init__(scene, editor, None, (), scene_form())
    return scene


def _restore(options: Options, parts: list[Part]) -> Scene:
    editor = Editor(options)
    editor.start(parts)
    return _scene_of(editor)


def load(file: FileName, *, asset_root: FileName | None = None, up: str | None = None) -> Scene:
    """Loads a scene file with its assets, or a bare model as a scene that shows it."""
    editor = Editor(_options(asset_root, up))
    editor.load(file_name(file))
    return _scene_of(editor)
