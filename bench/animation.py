#!/usr/bin/python3
"""What time costs: a crowd in 100 different poses against the same crowd at rest, and the memory of a long film against
a short one's. The exit code is 1 if a limit is missed.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import findings
import measure
import workloads
from findings import Finding
from procedural.octopus import write_octopus

SIDE = 10


def crowd(folder: Path, options: argparse.Namespace) -> Iterator[Finding]:
    objects = [{"mesh": "octopus.glb", "position": [2.4 * (i % SIDE), 0, 2.4 * (i // SIDE)],
                "clip": {"index": i % 2, "offset": 1.5 * i / SIDE**2}} for i in range(SIDE**2)]
    camera = {"position": [10.8, 15, 31], "target": [10.8, 0, 13]}
    for width, height in (1920, 1080), (800, 600):
        keys = {"image": {"width": width, "height": height}, "camera": camera, "objects": objects}
        scene = workloads.write_scene(folder, "crowd", keys)
        commands = [measure.tessera_bench(options.tessera, scene, *flags) for flags in (("--time", "0.1"), ())]
        posed, resting = measure.best_in_turns(measure.time_frames, commands, options.rounds)
        yield Finding(f"{SIDE**2} characters of {posed['triangles'] // SIDE**2:,} triangles at {width}x{height}, "
                      "posed against at rest", posed["ms"] / resting["ms"], 2, "x",
                      f"{posed['ms']:.1f} and {resting['ms']:.1f} ms")


def long_films(folder: Path, options: argparse.Namespace) -> Iterator[Finding]:
    counts = options.frames, options.frames // 20
    for name in "film.apng", "film.webp", "frames/{frame}.png":
        long, short = (measure.resources_of(measure.tessera(
            options.tessera, "render", folder / "octopus.glb", "--size", "128x128", "--frames", str(count), "-q",
            "-o", folder / name))["peak_mb"] for count in counts)
        yield Finding(f"peak memory of {counts[0]:,} frames to `{name}`, against {counts[1]:,}",
                      long / short, 1.15, "x", f"{long:.1f} and {short:.1f} MB")


def main() -> int:
    parser = measure.make_parser(__doc__)
    parser.add_argument("--frames", type=int, default=10_000, help="of the long film (default: 10000)")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.folder) as name:
        folder = Path(name)
        write_octopus(folder / "octopus.glb", 10)
        status = findings.report(finding for part in (crowd, long_films) for finding in part(folder, options))
    measure.print_setting(options)
    return status


if __name__ == "__main__":
    sys.exit(main())
