"""What the benchmark scripts share: their flags, timing commands in turns, and printing Markdown tables."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Figures = dict[str, Any]

BUILD = Path(os.environ.get("TESSERA_BUILD_DIR", Path(__file__).resolve().parent.parent / "build"))
SIMD = os.environ.get("TESSERA_SIMD")  # The target that every timed command takes in place of the best.


@dataclass(frozen=True)
class Command:
    words: list[str | Path]
    environment: dict[str, str] = field(default_factory=dict)  # Added to the script's own.


def make_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tessera", type=Path, default=BUILD / "tessera", help="the program to time")
    parser.add_argument("--folder", type=Path, default=BUILD / "bench/scenes", help="where scenes and pictures go")
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the best of this many (default: 5)")
    parser.add_argument("--seed", type=int, default=1, help="of the scenes (default: 1)")
    return parser


def run(command: Command) -> str:
    result = subprocess.run(command.words, env=os.environ | command.environment, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        print(f"error: exit code {result.returncode} from {' '.join(map(str, command.words))}", file=sys.stderr)
        sys.exit(2)
    return result.stdout


def time_frames(command: Command) -> Figures:
    """What a program prints of its own frames, with `frame_ms` as `ms`."""
    figures = json.loads(run(command))
    return {**figures, "ms": figures["frame_ms"]}


def time_command(command: Command) -> Figures:
    start = time.perf_counter()
    run(command)
    return {"ms": 1000 * (time.perf_counter() - start)}


def resources_of(command: Command) -> Figures:
    """Processor time and peak memory. The peak is by way of GNU time, or it would count this script's own memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(Command(["time", "--format=%M", f"--output={report.name}", *command.words], command.environment))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return {"cpu_ms": 1000 * (after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime),
                "peak_mb": int(report.read()) * 1024 / 1e6}


def in_turns(timer: Callable[[Command], Figures], commands: Sequence[Command], rounds: int) -> list[list[Figures]]:
    """Each command's rounds. Taking turns spreads a busy spell of the machine over all of them."""
    results = [[timer(command) for command in commands] for _ in range(rounds)]
    return [list(its_rounds) for its_rounds in zip(*results)]


def best_in_turns(timer: Callable[[Command], Figures], commands: Sequence[Command], rounds: int) -> list[Figures]:
    """Each command's quickest round."""
    return [min(its_rounds, key=lambda figures: float(figures["ms"]))
            for its_rounds in in_turns(timer, commands, rounds)]


def tessera(program: Path, *words: str | Path) -> Command:
    return Command([program, *words, *(["--simd", SIMD] if SIMD else [])])


def tessera_bench(program: Path, scene: Path, *flags: str) -> Command:
    return tessera(program, "bench", scene, "--frames", "9", "--json", *flags)


def processor(key: str) -> str | None:
    """A line of /proc/cpuinfo, such as "model name"."""
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    return next((value.strip() for name, _, value in lines if name.strip() == key), None)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*columns: str) -> None:
    print()
    print_row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def print_setting(options: argparse.Namespace) -> None:
    """What a table was measured on."""
    build = json.loads(run(Command([options.tessera, "info", "--json"])))
    print(f"\n{processor('model name')}, {build['threads']} threads, {SIMD or build['simd'][0]}; "
          f"best of {options.rounds} rounds, seed {options.seed}")
