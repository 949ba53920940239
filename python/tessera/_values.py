"""From what users pass to the plain trees that scenes are kept as, and from those to JSON."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from . import _native
from ._arrays import Asset, Image, Mesh, heightmap, numbers
from ._errors import Error
from ._schema import Form

_SCALARS = (type(None), bool, int, float, str)
_MAX_DEPTH = 256  # The reader's.
_MESH_KEYS = {"positions", "triangles", "normals", "uvs", "colors"}
_FEW_POSITIONS = 64


class Handle:
    """Stands for a part of a scene."""

    def _as_value(self, form: Form) -> Any:
        raise NotImplementedError


class InlineMesh(Asset):
    """A mesh that was written out in lists. It is read once, and not again with each edit of its scene."""

    def __init__(self, definition: dict[str, Any]) -> None:
        text, arrays = to_json({"objects": [{"mesh": definition}]})
        data = _native.Reader(b"", "").read(b"", [(b"", text)], arrays, [], False, "", b"")[0]
        super().__init__(data.first_mesh(), ".ply")
        self.definition = definition

    def __reduce__(self) -> tuple[Any, ...]:
        return InlineMesh, (self.definition,)


def to_json(tree: Any) -> tuple[bytes, dict[str, _native.Asset]]:
    """The text, and the arrays that it names."""
    arrays = {}

    def name_of(asset: Asset) -> str:
        arrays[asset._name] = asset._native
        return asset._name

    try:
        text = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=name_of).encode(tree)
        return text.encode("utf-8", "surrogateescape"), arrays
    except ValueError as fault:
        raise Error(f"a scene cannot hold this value: {fault}") from None


def plain(value: Any, form: Form, depth: int = 0) -> Any:
    """A copy of `value` in JSON's types and assets. It is for the reader to say whether it suits `form`."""
    if type(value) in _SCALARS:
        return value
    if depth > _MAX_DEPTH:
        raise Error(f"the value is nested more than {_MAX_DEPTH} deep, or holds itself")
    if isinstance(value, (list, tuple, range)):
        return _plain_list(value, form, depth)
    if isinstance(value, np.ndarray):
        return _plain_array(value, form, depth)
    if isinstance(value, Mapping):
        return _plain_mapping(value, form, depth)
    if isinstance(value, Asset):
        return _suited(value, form)
    if isinstance(value, Handle):
        return plain(value._as_value(form), form, depth)
    if isinstance(value, np.generic) and value.dtype.kind in "buif":
        return float(value) if isinstance(value, np.floating) else value.item()
    if isinstance(value, (str, int, float)):
        return value
    if isinstance(value, os.PathLike):
        return os.path.abspath(os.fsdecode(value))
    if isinstance(value, Set):
        return _plain_list(sorted(value, key=str), form, depth)
    if hasattr(value, "__array_interface__") and hasattr(value, "mode"):
        return _suited(Image(value), form)
    if hasattr(value, "__array__"):
        return _plain_array(numbers(value, "the value"), form, depth)
    raise Error(f"a scene cannot hold a {type(value).__name__}" + (f', as "{form.key}" is' if form.key else ""))


def _suited(asset: Asset, form: Form) -> Asset:
    is_image = isinstance(asset, Image)
    if form.types and is_image == ("mesh" in form.kinds):
        raise Error('an image is no mesh; for a terrain, give {"heightmap": image}' if is_image else
                    f'a mesh from arrays is itself the value of "mesh", not of "{form.key}"')
    if "string" not in form.types and (not form.types or form.keys or "array" in form.types):
        raise Error(f"{asset!r} can stand only where a scene takes a file")
    return asset


def _plain_list(items: Any, form: Form, depth: int) -> list[Any]:
    inner = form[0]
    result = [item if type(item) in _SCALARS else plain(item, inner, depth + 1) for item in items]
    if form.key == "matrix" and len(result) == 4 and all(type(row) is list and len(row) == 4 for row in result):
        return [row[column] for column in range(4) for row in result]
    return result


def _plain_array(array: np.ndarray[Any, Any], form: Form, depth: int) -> Any:
    if form.key == "heightmap":
        return heightmap(numbers(array, "heights"))
    takes_file = "string" in form.types and "mesh" not in form.kinds
    if takes_file and array.ndim >= (3 if "array" in form.types else 2) and not _is_matrices(array, form):
        return Image(array)
    if array.dtype.kind in "buif" and array.itemsize <= 8 and "string" not in form[0].types and form.key != "matrix":
        return array.tolist()
    return plain(array[()], form, depth + 1) if array.ndim == 0 else _plain_list(array, form, depth)


def _is_matrices(array: np.ndarray[Any, Any], form: Form) -> bool:
    """A shader's parameter may be an image or an array of matrices."""
    return "number" in form.types and array.dtype.kind == "f" and max(array.shape[1:]) <= 4


def _plain_mapping(mapping: Mapping[Any, Any], form: Form, depth: int) -> Any:
    is_inline_mesh = "mesh" in form.kinds and "positions" in mapping
    if is_inline_mesh and set(mapping) <= _MESH_KEYS and all(isinstance(v, np.ndarray) for v in mapping.values()):
        return Mesh(**mapping)
    result = {}
    for key, value in mapping.items():
        if not isinstance(key, str):
            raise Error(f"a scene's keys are strings, not {key!r}")
        result[key] = value if type(value) in _SCALARS else plain(value, form[key], depth + 1)
    if is_inline_mesh and isinstance(result["positions"], list) and len(result["positions"]) > _FEW_POSITIONS:
        try:
            return InlineMesh(result)
        except Error:
            pass  # Reading it in its scene gives the error its place.
    return result


def copied(tree: Any) -> Any:
    """A plain tree for a user to keep."""
    if isinstance(tree, InlineMesh):
        tree = tree.definition
    if isinstance(tree, dict):
        return {key: copied(value) for key, value in tree.items()}
    return [copied(item) for item in tree] if isinstance(tree, list) else tree
