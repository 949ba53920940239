"""Handles to the parts of a scene."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._document import ABSENT, Node, Path
from ._editor import Editor
from ._errors import Error, UnknownKey, UnknownName, did_you_mean
from ._schema import Form, Key
from ._values import Handle, copied, plain

# Keys that state one thing in two ways. A file may give only one of the two, so setting one drops the other.
_RIVALS = {"matrix": ("position", "rotation", "scale"), "extrinsics": ("position", "target", "up", "view"),
           "intrinsics": ("fov",)}
_REST = {"position": (0, 0, 0), "rotation": (0, 0, 0), "scale": (1, 1, 1)}
_ITEM_LISTS = {"objects", "children", "sprites", "screens"}


def _as_tuples(value: Any) -> Any:
    """So that editing what was read fails, where it would have changed nothing."""
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else copied(value)


class Section(Handle):
    """A dictionary or a list in a scene, such as its camera, its lights or an object's material.

    Its keys are attributes, and also items. Setting or deleting one edits the scene at once, or else raises `Error`
    and leaves the scene as it was. A section that the scene doesn't state is empty, and setting a key makes it.
    """

    __slots__ = ("_editor", "_anchor", "_path", "_form")
    _editor: Editor
    _anchor: Node | None  # The object, sprite or screen that `_path` starts from.
    _path: Path
    _form: Form

    def __init__(self, editor: Editor, anchor: Node | None, path: Path, form: Form) -> None:
        for name, value in zip(Section.__slots__, (editor, anchor, path, form)):
            object.__setattr__(self, name, value)

    def update(self, keys: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        """Sets several keys in one step, for when the scene is valid only with all of them."""
        self._write({**(keys or {}), **more}.items())

    def append(self, item: Any) -> None:
        """Adds to a list."""
        with self._editor._lock:
            self._write([(len(self), item)])

    def to_dict(self) -> Any:
        """A copy of what the scene states here."""
        value = self._stated()
        return ([] if self._is_list() else {}) if value is ABSENT else copied(value)

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        try:
            return self._get(key)
        except UnknownName as error:
            raise UnknownKey(str(error)) from None

    def __setattr__(self, key: str, value: Any) -> None:
        self._write([(key, value)])

    def __delattr__(self, key: str) -> None:
        self._delete(key)

    def __getitem__(self, key: Key) -> Any:
        """A list's item is chosen by its index or its name."""
        return self._get(self._step(key))

    def __setitem__(self, key: Key, value: Any) -> None:
        self._write([(self._step(key), value)])

    def __delitem__(self, key: Key) -> None:
        self._delete(self._step(key))

    def __len__(self) -> int:
        value = self._stated()
        return 0 if value is ABSENT or value is None else 1 if isinstance(value, str) else len(value)

    def __iter__(self) -> Iterator[Any]:
        """A list's items, or else the keys that are stated."""
        value = self._stated()
        if isinstance(value, list):
            return iter([self._get(index) for index in range(len(value))])
        return iter(list(value) if isinstance(value, dict) else [])

    def __eq__(self, other: object) -> bool:
        return bool(self.to_dict() == (other.to_dict() if isinstance(other, Section) else other))

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._form.keys})

    def __repr__(self) -> str:
        return repr(self.to_dict())

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a part of a scene can't be pickled or copied alone; use the scene, or to_dict()")

    def _as_value(self, form: Form) -> Any:
        return self.to_dict()

    def _stated(self) -> Any:
        return self._editor.value(self._anchor, self._path)

    def _is_list(self) -> bool:
        return "array" in self._form.types and "object" not in self._form.types

    def _step(self, key: Key) -> Key:
        if not self._is_list():
            if not isinstance(key, str):
                raise UnknownName(f"a scene's keys are strings, not {key!r}")
            return key
        if not isinstance(key, str):
            return range(len(self))[operator.index(key)]
        value = self._stated()
        names = [item.get("name", "") if isinstance(item, dict) else "" for item in ([] if value is ABSENT else value)]
        if key not in names:
            raise UnknownName(f'no item of "{self._form.key}" is named "{key}"{did_you_mean(key, names)}')
        return names.index(key)

    def _get(self, key: Key) -> Any:
        path, form = (*self._path, key), self._form[key]
        value = self._editor.value(self._anchor, path)
        if value is ABSENT and isinstance(key, str) and key not in self._form.keys:
            known = [*self._form.keys, *(name for name in Section.__iter__(self) if isinstance(name, str))]
            raise UnknownName(f'unknown key "{key}"{did_you_mean(key, known)}')
        if form.key in _ITEM_LISTS and not self._path:
            return tuple(Item(self._editor, node, (), form[0]) for node in ([] if value is ABSENT else value))
        if _is_section(value, form):
            return Section(self._editor, self._anchor, path, form)
        if value is ABSENT and key == "target" and self._get("position") is None:
            return None  # A camera that frames the scene finds its own.
        return _as_tuples(form.default if value is ABSENT else value)

    def _write(self, members: Any) -> None:
        changes: dict[Path, Any] = {}
        for key, value in members:
            changes[(*self._path, key)] = plain(value, self._form[key])
            for whole, parts in _RIVALS.items():
                if whole in self._form.keys:
                    for rival in parts if key == whole else (whole,) if key in parts else ():
                        changes.setdefault((*self._path, rival), ABSENT)
        if changes:
            self._editor.change(self._anchor, changes)

    def _delete(self, key: Key) -> None:
        self._get(key)
        self._editor.change(self._anchor, {(*self._path, key): ABSENT})


def _is_section(value: Any, form: Form) -> bool:
    if isinstance(value, str):
        return "material" in form.kinds or (form.key == "camera" and "object" in form.types)
    if form.types == {"array"}:
        return "object" in form[0].types
    if value is ABSENT:
        return "object" in form.types and not form.types & {"array", "number"} and not form.kinds & {"mesh", "texture"}
    return isinstance(value, dict)


class Item(Section):
    """An object, a sprite or a screen. Once it has been removed from its scene, using it raises `Error`."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Item) and other._anchor is self._anchor

    def __hash__(self) -> int:
        return id(self._anchor)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<tessera.Item {(self._anchor or {}).get('name')!r}>"

    def _as_value(self, form: Form) -> Any:
        return self.name if form.types == {"string"} else self.to_dict()

    def _get(self, key: Key) -> Any:
        if "matrix" not in self._form.keys or (key != "matrix" and key not in _REST):
            return super()._get(key)
        keys = self._stated()
        if key == "matrix":
            return _matrix_of(keys)
        if "matrix" not in keys:
            return _as_tuples(keys.get(key, _REST[str(key)]))
        if key == "position":
            return tuple(keys["matrix"][12:15])
        raise Error(f'"{keys["name"]}" has a matrix in place of its {key}')


def _matrix_of(keys: Node) -> NDArray[np.float64]:
    """An object's own transform, as NumPy prints it."""
    if "matrix" in keys:
        matrix = np.array(keys["matrix"], dtype=np.float64).reshape(4, 4).T
    else:
        matrix = np.diag([*np.broadcast_to(keys.get("scale", 1), 3), 1.0])
        for axis, angle in enumerate(np.radians(keys.get("rotation", _REST["rotation"]))):
            rows = [(axis + 1) % 3, (axis + 2) % 3]
            matrix[rows] = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) @ matrix[rows]
        matrix[:3, 3] = keys.get("position", 0)
    matrix.flags.writeable = False
    return matrix
