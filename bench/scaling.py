#!/usr/bin/python3
"""Measures how Tessera scales with threads and with the size of its input, its peak memory and its start-up.

Each figure stands beside its limit, and the exit code is 1 if any is missed. Needs hyperfine and GNU time.
"""

import argparse
import json
import shlex
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

import findings
import measure
import workloads
from findings import Finding
from measure import Command, Figures
from procedural import landforms
from procedural.picture_files import write_heights


def render(options: argparse.Namespace, scene: Path) -> Command:
    return measure.tessera(options.tessera, "render", scene, "-o", scene.with_suffix(".png"))


def peak_megabytes(options: argparse.Namespace, scene: Path) -> float:
    return float(measure.resources_of(render(options, scene))["peak_mb"])


def median_ratio(tops: list[Figures], bottoms: list[Figures], key: str = "ms") -> tuple[float, str]:
    """Of runs in pairs, whose two halves met the machine in the same state; and the ratios' spread, in words."""
    ratios = [top[key] / bottom["ms"] for top, bottom in zip(tops, bottoms)]
    return statistics.median(ratios), f"median of {len(ratios)} pairs, from {min(ratios):.2f}x to {max(ratios):.2f}x"


def median_ms(rounds: list[Figures], key: str = "ms") -> str:
    return f"{statistics.median(figures[key] for figures in rounds):.2f} ms"


def threads(options: argparse.Namespace, scenes: dict[str, Path]) -> Iterator[Finding]:
    for name, scene in scenes.items():
        commands = [measure.tessera_bench(options.tessera, scene, "--threads", count) for count in ("1", "2")]
        one, two = measure.in_turns(measure.time_frames, commands, options.pairs)
        gain, spread = median_ratio(one, two)
        yield Finding(f"{name}: two threads against one", gain, 1.8, "x",
                      f"{median_ms(one)} to {median_ms(two)}; {spread}", is_minimum=True)
        # As in Amdahl's law: the time outside parallel loops, as a share of the frame on one thread.
        share, _ = median_ratio(two, one, "serial_ms")
        yield Finding(f"{name}: serial share", 100 * share, 3, "%", median_ms(two, "serial_ms"))


def start_up(options: argparse.Namespace) -> Iterator[Finding]:
    cube = workloads.write_scene(options.folder, "cube", {"image": {"width": 64, "height": 64},
                                                          "objects": [{"mesh": "cube"}]})
    report = options.folder / "start-up.json"

    def median_of_many(command: Command) -> Figures:
        measure.run(Command(["hyperfine", "--shell=none", "--style=none", "--warmup=10", "--runs=50",
                             f"--export-json={report}", shlex.join(map(str, command.words))]))
        return {"ms": 1000 * json.loads(report.read_text())["results"][0]["median"]}

    commands = [Command([options.empty]), render(options, cube)]
    empty, tiny = measure.in_turns(median_of_many, commands, options.pairs)
    ratio, spread = median_ratio(tiny, empty)
    yield Finding("a cube at 64x64 against an empty program", ratio, 3, "x",
                  f"{median_ms(tiny)} and {median_ms(empty)}; {spread}")


def growth(options: argparse.Namespace) -> Iterator[Finding]:
    for triangles in (200_000, 2_000_000):
        workloads.write_model(options.folder / f"model-{triangles}.obj", triangles, options.seed)
    pairs = {
        "triangles": [workloads.model(f"model-{triangles}.obj") for triangles in (200_000, 2_000_000)],
        "objects": [workloads.city(options.seed, side) for side in (100, 317)],
        "pixels": [{**workloads.city(options.seed), "image": {"width": width, "height": height}}
                   for width, height in ((1920, 1080), (6072, 3416))],
    }
    for name, pair in pairs.items():
        scenes = [workloads.write_scene(options.folder, f"{name}-{size}", scene) for size, scene in zip((1, 10), pair)]
        frames = measure.best_in_turns(
            measure.time_frames, [measure.tessera_bench(options.tessera, scene) for scene in scenes], options.rounds)
        commands = measure.best_in_turns(
            measure.time_command, [render(options, scene) for scene in scenes], options.rounds)
        for cost, unit, (small, large) in (("frame", "ms", [figures["ms"] for figures in frames]),
                                           ("command", "ms", [figures["ms"] for figures in commands]),
                                           ("memory", "MB", [peak_megabytes(options, scene) for scene in scenes])):
            yield Finding(f"ten times the {name}: {cost}", large / small, 12, "x", f"{small:.1f} to {large:.1f} {unit}")


def memory(options: argparse.Namespace, scenes: dict[str, Path]) -> Iterator[Finding]:
    yield Finding("landscape: peak memory", peak_megabytes(options, scenes["landscape"]), 200, " MB")
    write_heights(options.folder / "hills-4097.png", landforms.hills(4097, options.seed))
    for subject, name, scene in (("51 million instanced triangles", "throng", workloads.crowd(options.seed, side=27)),
                                 ("a 4097x4097 terrain", "range", workloads.landscape(options.seed, "hills-4097.png"))):
        file = workloads.write_scene(options.folder, name, scene)
        yield Finding(f"{subject}: peak memory", peak_megabytes(options, file), 1000, " MB")


def main() -> int:
    parser = measure.make_parser(__doc__)
    parser.add_argument("groups", nargs="*", help="threads, start-up, growth or memory (default: all)")
    parser.add_argument("--empty", type=Path, default=measure.BUILD / "bench/empty", help="a program that does nothing")
    parser.add_argument("--pairs", type=int, default=13, help="of runs, for threads and start-up (default: 13)")
    options = parser.parse_args()
    scenes = workloads.write_all_scenes(options.folder, options.seed)
    groups = {"threads": threads(options, scenes), "start-up": start_up(options), "growth": growth(options),
              "memory": memory(options, scenes)}
    if unknown := set(options.groups) - set(groups):
        parser.error(f"no group is named {min(unknown)}")

    status = findings.report(finding for group in options.groups or groups for finding in groups[group])
    measure.print_setting(options)
    return status


if __name__ == "__main__":
    sys.exit(main())
