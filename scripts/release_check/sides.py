"""The release and the current build, each in a working folder of its own, doing the same things."""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from release_check import differences

Run = subprocess.CompletedProcess[str]


def give_up(reason: str) -> NoReturn:
    """For when the check itself is unsound, which is no verdict on the current build."""
    print(f"check-release: error: {reason}", file=sys.stderr)
    sys.exit(2)


@dataclass(frozen=True)
class Side:
    program: Path
    folder: Path

    def run(self, *command: str | Path, stdin: str = "") -> Run:
        return subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, text=True,
                              errors="backslashreplace")

    def tessera(self, line: str, stdin: str = "") -> Run:
        return self.run(self.program, *shlex.split(line), stdin=stdin)

    def outputs(self) -> set[Path]:
        files = (path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file())
        return {file for file in files if file.parts[0] not in ("scenes", "random", "probes", "build")}


class Sides:
    """Both folders start with the release's `scenes`."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.source: Path = options.source
        self.old, self.new = Side(options.release, folder / "release"), Side(options.tessera, folder / "current")
        self.runs = self.files = 0
        self.copy(self.source / "scenes", "scenes")
        self.undo_corrections()

    def undo_corrections(self) -> None:
        """A glTF's blended parts are now sorted. The one scene that has any must be as it was in all else."""
        file = self.new.folder / "scenes/model-gltf.json"
        scene = json.loads(file.read_text())
        scene["objects"][0]["override"] = {"sort_fragments": False}
        file.write_text(json.dumps(scene))

    def copy(self, folder: Path, name: str) -> None:
        for side in self.old, self.new:
            shutil.copytree(folder, side.folder / name)

    def write(self, name: str, content: object) -> None:
        for side in self.old, self.new:
            (side.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (side.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))

    def add_random_scenes(self, count: int) -> None:
        """In `random`, by the release's generator, which knows no later feature."""
        subprocess.run([sys.executable, "-B", self.source / "scripts/random_scenes.py", self.old.folder / "random",
                        "--count", str(count), "--seed", str(self.options.seed)], check=True)
        shutil.copytree(self.old.folder / "random", self.new.folder / "random")

    def scenes_in(self, name: str) -> list[str]:
        return sorted(f"{name}/{file.name}" for file in (self.old.folder / name).glob("[!_]*.json"))

    def compare_runs(self, old: Run, new: Run, place: str, expect: int | None) -> Iterator[str]:
        """`expect` is the release's exit code, so that a slip in a command can't pass as two equal refusals."""
        self.runs += 1
        if expect is not None and old.returncode != expect:
            give_up(f"the release exits with {old.returncode}, not {expect}, from {place}\n{old.stderr[-2000:]}")
        if new.returncode != old.returncode:
            yield f"{place}: the exit code was {old.returncode} and is {new.returncode}"
        yield from differences.in_text(old.stdout, new.stdout, f"{place}: stdout")
        yield from differences.in_text(old.stderr, new.stderr, f"{place}: stderr")

    def compare(self, line: str, expect: int | None = 0, stdin: str = "") -> Iterator[str]:
        place = f"`{line:.100}`" + (f" with {stdin!r:.150}" if stdin else "")
        yield from self.compare_runs(self.old.tessera(line, stdin), self.new.tessera(line, stdin), place, expect)

    def compare_files(self) -> Iterator[str]:
        old, new = self.old.outputs(), self.new.outputs()
        self.files += len(old)
        for file in sorted(old):
            yield from differences.in_files(self.old.folder / file, self.new.folder / file, str(file))
        yield from (f"{file} is written, and was not" for file in sorted(new - old))
