#!/usr/bin/python3
"""Times Tessera beside Mesa's llvmpipe on seven kinds of load: a frame, the whole command, and Tessera's stages.

MESA_PREFIX=DIR takes the Mesa installed under DIR in place of the system's. bench/peer/main.cpp says what the peer's
times include. Exits with 1 if the two draw different pictures.
"""

import argparse
import os
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

import measure
import workloads
from measure import Command, Figures, print_heading, print_row

# OpenGL leaves the choice of mipmap level and the precision of filtering and blending to the driver.
LEVELS_ALLOWED, SHARE_ALLOWED = 16, 0.01


@dataclass(frozen=True)
class Result:
    frames: list[Figures]  # Tessera's, then the peer's.
    commands: list[Figures]
    different_share: float


def mesa_environment() -> dict[str, str]:
    variables = {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe"}
    if prefix := os.environ.get("MESA_PREFIX"):
        variables.update(LD_LIBRARY_PATH=f"{prefix}/lib",
                         __EGL_VENDOR_LIBRARY_DIRS=f"{prefix}/share/glvnd/egl_vendor.d")
    return variables


def different_share(files: list[Path]) -> float:
    ours, theirs = (np.asarray(Image.open(file).convert("RGB"), dtype=np.int16) for file in files)
    return float(np.mean(np.abs(ours - theirs).max(axis=2) > LEVELS_ALLOWED))


def race(scene: Path, options: argparse.Namespace) -> Result:
    pictures = [scene.with_suffix(".tessera.png"), scene.with_suffix(".llvmpipe.png")]
    renders = [measure.tessera(options.tessera, "render", scene, "-o", pictures[0]),
               Command([options.peer, "render", scene, pictures[1]], mesa_environment())]
    benches = [measure.tessera_bench(options.tessera, scene),
               Command([options.peer, "bench", scene, "5"], mesa_environment())]
    # Frames go first, so that Mesa's cache on disk holds its compiled shaders when its whole command is timed.
    return Result(measure.best_in_turns(measure.time_frames, benches, options.rounds),
                  measure.best_in_turns(measure.time_command, renders, options.rounds), different_share(pictures))


def lead(pair: list[Figures]) -> float:
    return float(pair[1]["ms"] / pair[0]["ms"])


def cells(pair: list[Figures]) -> list[str]:
    return [f"{pair[0]['ms']:.1f}", f"{pair[1]['ms']:.1f}", f"{lead(pair):.1f}x"]


def print_means(results: list[Result]) -> None:
    frame = statistics.geometric_mean(lead(result.frames) for result in results)
    command = statistics.geometric_mean(lead(result.commands) for result in results)
    print_row("geometric mean", "", "", f"{frame:.1f}x", "", "", f"{command:.1f}x", "")


def print_stages(stages: dict[str, Figures], ghz: float | None) -> None:
    """Cycles are those of all threads together. Triangles are counted before any culling."""
    def cycles(figures: Figures, stage: str, count: str) -> str:
        return f"{figures[stage] * 1e6 * ghz * figures['threads'] / figures[count]:,.1f}" if ghz else "?"

    names = ["load", "plan", "geometry", "tiles", "encode"]
    print_heading("scene", "triangles", *(f"{name}, ms" for name in names), "geometry: cycles a triangle",
                  "frame: cycles a triangle", "frame: cycles a pixel")
    for scene, figures in stages.items():
        print_row(scene, f"{figures['triangles']:,}", *(f"{figures[f'{name}_ms']:.2f}" for name in names),
                  cycles(figures, "geometry_ms", "triangles"), cycles(figures, "frame_ms", "triangles"),
                  cycles(figures, "frame_ms", "pixels"))


def parse_options() -> argparse.Namespace:
    parser = measure.make_parser(__doc__)
    parser.add_argument("scenes", nargs="*", help="default: all seven")
    parser.add_argument("--peer", type=Path, default=measure.BUILD / "bench/peer", help="the program that uses Mesa")
    megahertz = measure.processor("cpu MHz")
    parser.add_argument("--ghz", type=float, default=float(megahertz) / 1000 if megahertz else None,
                        help="the clock that turns times into cycles (default: from /proc/cpuinfo)")
    options = parser.parse_args()
    if not options.peer.exists():
        parser.error(f"there is no {options.peer}; it is built where CMake finds EGL and OpenGL")
    return options


def main() -> int:
    options = parse_options()
    scenes = workloads.write_standard_scenes(options.folder, options.seed)
    if unknown := set(options.scenes) - set(scenes):
        print(f"error: no scene is named {min(unknown)}; there are {', '.join(scenes)}", file=sys.stderr)
        return 2

    results = {}
    print_heading("scene", "frame: Tessera, ms", "llvmpipe, ms", "lead", "command: Tessera, ms", "llvmpipe, ms", "lead",
                  "pixels that differ")
    for name in options.scenes or scenes:
        results[name] = result = race(scenes[name], options)
        print_row(name, *cells(result.frames), *cells(result.commands), f"{result.different_share:.2%}")
    print_means(list(results.values()))
    print_stages({name: result.frames[0] for name, result in results.items()}, options.ghz)

    ours, theirs = result.frames
    print(f"\n{measure.processor('model name')}, {options.ghz or 0:.2f} GHz, {ours['threads']} threads, "
          f"{ours['simd']}; {theirs['driver']}; best of {options.rounds} rounds, seed {options.seed}")
    wrong = [name for name, result in results.items() if result.different_share > SHARE_ALLOWED]
    if wrong:
        print(f"The pictures disagree: {', '.join(wrong)}. They are in {options.folder}", file=sys.stderr)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
