#!/usr/bin/python3
"""Runs clang-tidy over every .cpp file of the project, once each, through a build's unity files where it has them."""

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CPP_FOLDERS = ["src", "tests", "bench", "examples", "python"]
FALLBACK_FLAGS = ["-std=c++20", *(f"-I{ROOT / folder}" for folder in ("include", "src", "tests"))]


def sources_in(unit: Path) -> set[Path]:
    return {Path(name) for name in re.findall(r'^#include "(/.*\.cpp)"', unit.read_text(), re.M)} or {unit}


def plan_runs(build: Path) -> list[tuple[set[Path], list[str]]]:
    """For each run, the files that it covers and its arguments."""
    runs = []
    unchecked = {source for folder in CPP_FOLDERS for source in (ROOT / folder).rglob("*.cpp")}
    # The kernels are there once for each SIMD target, from one source. The first stands for all.
    for entry in json.loads((build / "compile_commands.json").read_text()):
        sources = sources_in(Path(entry["file"])) & unchecked
        if sources:
            runs.append((sources, ["-p", str(build), entry["file"]]))
            unchecked -= sources
    return runs + [({source}, [str(source), "--", *FALLBACK_FLAGS]) for source in sorted(unchecked)]


def passes(program: str, arguments: list[str]) -> bool:
    command = [program, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *arguments]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if run.returncode != 0:
        print(run.stdout, flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="clang-tidy's name")
    parser.add_argument("build", type=Path)
    parser.add_argument("only", nargs="?", default="", help="a folder, such as src/cli")
    arguments = parser.parse_args()
    runs = [
        run
        for sources, run in plan_runs(arguments.build)
        if any(source.is_relative_to(ROOT / arguments.only) for source in sources)
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda run: passes(arguments.program, run), runs))
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
