"""The goldens and reports that users of the release have stored."""

import json
import shutil
from collections.abc import Iterator

from release_check.sides import Sides, give_up

CHANGED = ("--filter shapes --filter blend-modes --set /objects/1/position=[0.3,0.4,0.2] "
           "--set /test={} --set /objects/2/visible=false --set /objects/3/override/color=#0f0")


def check(sides: Sides) -> Iterator[str]:
    sides.copy(sides.source / "golden", "golden")
    yield from sides.compare("test scenes --golden golden --json")
    yield from sides.compare("test scenes --golden fresh --update --json")

    yield from sides.compare(f"test scenes --golden golden {CHANGED}", expect=1)
    yield from sides.compare(f"test scenes --golden golden {CHANGED} --report report --json", expect=1)
    results = json.loads((sides.old.folder / "report/results.json").read_text())
    if not all(scene["changes"] for scene in results["scenes"]):
        give_up("the release names no change in an edited scene")
    yield from sides.compare_files()

    shutil.rmtree(sides.new.folder / "report", ignore_errors=True)
    shutil.copytree(sides.old.folder / "report", sides.new.folder / "report")
    yield from sides.compare("test --golden golden --approve report --json")
    yield from sides.compare(f"test scenes --golden golden {CHANGED} --json")
    yield from sides.compare_files()
