"""What counts as a difference between the release's output and today's. Each function yields a line for each."""

import json
import re
import zlib
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from PIL import Image

# Their values tell of the build or of the moment, so only their types must stay. So must those of times, named *_ms.
# `actual_is` is a checksum of a new golden's file, which holds the pixel revision.
UNSTEADY_KEYS = {"tessera", "simd", "pixel_revision", "actual_is"}
# The lists below these say what is supported, and may gain items.
GROWING_KEYS = {"formats"}
JUNIT_TIME = re.compile(r'(?<= time=")[0-9.e-]+')
ID_CHUNK = b"tsID"
# What is said of a failing golden that the release made: as a line of text, in a JSON list, or in JUnit's XML.
REVISION = "the golden is of pixel revision 1 and this program draws revision [0-9]+, so the scene may not be the cause"
REVISION_NOTE = re.compile(f'(?<=\\[)\\s*"{REVISION}",?|\\n[^\\n"<]*{REVISION}')


def is_unsteady(key: str, value: Any) -> bool:
    return key in UNSTEADY_KEYS or (key == "version" and isinstance(value, str))


def says_no_less(old: Any, new: Any) -> bool:
    """An error may gain words, as when it lists the keys or the formats that there are."""
    if not (isinstance(old, str) and isinstance(new, str) and "error: " in old):
        return False
    words = iter(re.findall(r"\w+", new))
    return all(word in words for word in re.findall(r"\w+", old))


def in_json(old: Any, new: Any, place: str, may_grow: bool = False) -> Iterator[str]:
    """An object may gain keys. Types count, because a strict reader takes 1 and refuses 1.0."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{place}/{key} is gone"
            elif key.endswith("_ms") and type(new[key]) in (int, float):
                continue
            elif not (is_unsteady(key, value) and isinstance(new[key], type(value))):
                yield from in_json(value, new[key], f"{place}/{key}", may_grow or key in GROWING_KEYS)
        if [key for key in new if key in old] != [key for key in old if key in new]:
            yield f"{place} has its keys in another order"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new)):
            yield from in_json(pair[0], pair[1], f"{place}/{index}", may_grow)
    elif isinstance(old, list) and isinstance(new, list) and may_grow:
        for index, item in enumerate(old):
            if all(any(in_json(item, candidate, place, may_grow)) for candidate in new):
                yield f"{place}/{index} is gone"
    elif type(old) is not type(new) or (old != new and not says_no_less(old, new)):
        yield f"{place} was {json.dumps(old):.200} and is {json.dumps(new):.200}"


def json_values(text: str) -> list[Any] | None:
    """Of one document, or of one on each line. None for any other text."""
    for documents in [text], text.splitlines():
        try:
            return [json.loads(document) for document in documents]
        except ValueError:
            pass
    return None


def in_text(old: str, new: str, place: str) -> Iterator[str]:
    new = REVISION_NOTE.sub("", new)
    old_values, new_values = json_values(old), json_values(new)
    if old_values is not None and new_values is not None:
        yield from in_json(old_values, new_values, place)
        if len(old_values) == len(new_values) and old.count("\n") == len(old_values) != new.count("\n"):
            yield f"{place} no longer has one value on each line"
    else:
        for was, now in zip_longest(old.split("\n"), new.split("\n")):
            if was != now and not says_no_less(was, now):
                yield f"{place} had the line {was!r:.200} and has {now!r:.200}"
                return


def id_chunk(png: bytes) -> tuple[bytes, bytes] | None:
    """A golden's version and size, and its inflated body after the pixel revision (see docs/golden-files.md)."""
    offset = 8
    while offset < len(png):
        size = int.from_bytes(png[offset:offset + 4], "big")
        if png[offset + 4:offset + 8] == ID_CHUNK:
            data = png[offset + 8:offset + 8 + size]
            head = [index + 1 for index, byte in enumerate(data[:10]) if byte < 0x80][1]
            return data[:head], zlib.decompress(data[head:], -zlib.MAX_WBITS)[1:]
        offset += size + 12
    return None


def in_files(old: Path, new: Path, place: str) -> Iterator[str]:
    if not new.is_file():
        yield f"{place} is not written"
    elif old.read_bytes() == new.read_bytes():
        return
    elif old.suffix == ".png":
        # How a PNG is compressed is not promised.
        with Image.open(old) as was, Image.open(new) as now:
            if (was.mode, was.size, was.tobytes()) != (now.mode, now.size, now.tobytes()):
                yield f"{place} has other pixels"
        if id_chunk(old.read_bytes()) != id_chunk(new.read_bytes()):
            yield f"{place} has another id chunk"
    elif old.suffix == ".json":
        yield from in_text(old.read_text(), new.read_text(), place)
    elif old.suffix == ".xml":
        yield from in_text(JUNIT_TIME.sub("", old.read_text()), JUNIT_TIME.sub("", new.read_text()), place)
    elif old.suffix != ".html":  # A report's page is for people, and embeds compressed pictures.
        yield f"{place} has other bytes"
