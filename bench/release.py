#!/usr/bin/python3
"""Times this build beside release 1.0, in turns: a frame of each scene, and whole commands from a file to a PNG.

scripts/bench builds the release once and caches it, unless TESSERA_RELEASE names one that is built already.
"""

import argparse
import os
import statistics
from collections.abc import Callable
from pathlib import Path

import measure
import textured_glb
import workloads
from measure import Command, Figures

SHOWCASE = Path(__file__).resolve().parents[1] / "scenes/showcase.json"


def print_table(title: str, timer: Callable[[Command], Figures], rows: dict[str, list[Command]], rounds: int) -> None:
    """Each row has the release's command, then this build's."""
    measure.print_heading(title, "1.0, ms", "now, ms", "times as fast")
    gains = []
    for name, commands in rows.items():
        old, new = (figures["ms"] for figures in measure.best_in_turns(timer, commands, rounds))
        gains.append(old / new)
        measure.print_row(name, f"{old:.1f}", f"{new:.1f}", f"{gains[-1]:.2f}x")
    if len(gains) > 1:
        measure.print_row("geometric mean", "", "", f"{statistics.geometric_mean(gains):.2f}x")


def parse_options() -> argparse.Namespace:
    parser = measure.make_parser(__doc__)
    parser.add_argument("names", nargs="*", help="showcase, glb or a benchmark scene (default: all)")
    parser.add_argument("--release", type=Path, default=os.environ.get("TESSERA_RELEASE"), help="its program")
    options = parser.parse_args()
    if options.release is None:
        parser.error("run this as `scripts/bench release`, or give --release")
    if unknown := set(options.names) - {"showcase", "glb", *workloads.all_scenes(options.seed)}:
        parser.error(f"nothing is named {min(unknown)}")
    return options


def main() -> None:
    options = parse_options()
    programs, picture = [options.release, options.tessera], options.folder / "picture.png"
    options.folder.mkdir(parents=True, exist_ok=True)

    def renders(file: Path, *flags: str) -> list[Command]:
        return [measure.tessera(program, "render", file, "-o", picture, *flags) for program in programs]

    scenes = {"showcase": SHOWCASE}
    if not options.names or set(options.names) - {"showcase", "glb"}:
        scenes |= workloads.write_all_scenes(options.folder, options.seed)
    scenes = {f"`{name}`": file for name, file in scenes.items() if name in (options.names or scenes)}
    if scenes:
        frames = {name: [measure.tessera_bench(program, file) for program in programs] for name, file in scenes.items()}
        print_table("a frame", measure.time_frames, frames, options.rounds)
    commands = {name: renders(file) for name, file in scenes.items()}
    if "glb" in options.names or not options.names:
        glb = textured_glb.write(options.folder)
        commands["a GLB with five 2048x2048 JPEG maps, at 512x512"] = renders(glb, "--size", "512x512")
    print_table("file to PNG", measure.time_command, commands, options.rounds)
    measure.print_setting(options)


if __name__ == "__main__":
    main()
