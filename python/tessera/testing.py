"""Golden tests under pytest, or any other framework that reports an AssertionError."""

from __future__ import annotations

import functools
import os
from typing import Any

from ._renderer import Renderer, Words, subject_of
from ._scene import FileName, Scene, file_name, load
from ._schema import scene_form
from ._values import plain

__all__ = ["assert_golden"]


@functools.cache
def _shared_renderer() -> Renderer:
    return Renderer()


def assert_golden(scene: Scene | FileName, golden: FileName, *, update: bool | None = None,
                  reports: FileName | None = "golden-report", shot: str | None = None,
                  renderer: Renderer | None = None, camera: str | None = None, only: Words = (), exclude: Words = (),
                  **test: Any) -> None:
    """Draws a scene or a scene file, and compares it with the PNG `golden`, as `tessera test` does.

    A failure raises AssertionError with the command's message, and leaves the command's report in a folder below
    `reports`. `update`, or TESSERA_UPDATE=1 in the environment, writes a golden that is missing or differs. Other
    keywords are keys of the scene's `test`, such as `tolerance`, `max_pixels` and `picks`.

    A scene with shots is checked by those, or by the one that is named: shot "dusk" has "level.dusk.png" for the golden
    "level.png".
    """
    __tracebackhide__ = True
    if not isinstance(scene, Scene):
        scene = load(scene)
    renderer = renderer or _shared_renderer()
    keys = plain(test, scene_form()["test"])
    stem, extension = os.path.splitext(file_name(golden))
    shots = [shot] if shot else [each.name for each in scene.test.shots]
    failures = []
    for name, picture in [(name, stem + b"." + file_name(name)) for name in shots] or [("", stem)]:
        subject = subject_of(scene._editor.fresh_data(name, keys), camera, only, exclude)
        check = functools.partial(renderer._native.check, subject, picture + extension, update)
        # Only a failure starts a report, and one that is there already is brought up to date.
        folder = b"" if reports is None else file_name(reports)
        is_reported = bool(folder) and os.path.isdir(os.path.join(folder, os.path.basename(picture)))
        passed, message = renderer._call(check, folder if is_reported else b"")
        if not passed:
            failures.append(renderer._call(check, folder)[1] if folder and not is_reported else message)
    if failures:
        raise AssertionError("".join(failures).rstrip())
