#!/usr/bin/python3
"""Times a Python loop that moves a model and reads colour, depth and ids, beside moderngl and pyrender on llvmpipe.

bench/python_loops.py has the loops. The peers are installed with pip into an environment in the build folder, where
all of the loops run. MESA_PREFIX=DIR takes the Mesa installed under DIR. Exits with 1 if a figure misses its limit.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import findings
import measure
from findings import Finding
from llvmpipe import mesa_environment
from measure import Command

PEERS = ["moderngl==5.12.0", "pyrender==0.1.45", "numpy<2"]
LOOPS = ["tessera", "color", "moderngl", "pyrender"]


def install_peers(folder: Path) -> Path:
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *PEERS], check=True)
        (folder / "installed").touch()
    return folder / "bin/python"


def different_share(ours: Path, theirs: Path) -> float:
    """Of the model's pixels, those where the id differs, or the depth by over 1%."""
    (_, depth, ids), (_, other_depth, other_ids) = (np.load(file).values() for file in (ours, theirs))
    return float(np.sum((ids != other_ids) | (np.abs(depth - other_depth) > 0.01 * depth)) / np.count_nonzero(ids))


def all_findings(options: argparse.Namespace) -> Iterator[Finding]:
    environment = mesa_environment() | {"EGL_PLATFORM": "surfaceless", "PYOPENGL_PLATFORM": "egl",
                                        "PYTHONPATH": str(options.tessera.parent / "python")}
    program: list[str | Path] = [install_peers(options.peers), "-B", Path(__file__).with_name("python_loops.py")]
    files = {name: options.folder / f"python-{name}.npz" for name in LOOPS}
    commands = [Command([*program, name, str(options.frames), files[name]], environment) for name in LOOPS]
    best = measure.best_in_turns(measure.time_frames, commands, options.rounds)
    ms = {name: figures["ms"] for name, figures in zip(LOOPS, best)}
    for peer, least in ("moderngl", 2), ("pyrender", 10):
        yield Finding(f"speed beside {peer}", ms[peer] / ms["tessera"], least, "x",
                      f"{ms['tessera']:.2f} ms and {ms[peer]:.2f} ms", is_minimum=True)
        yield Finding(f"pixels unlike {peer}'s", 100 * different_share(files["tessera"], files[peer]), 2, "%")
    yield Finding("colour, depth and ids beside colour", ms["tessera"] / ms["color"], 1.6, "x",
                  f"{ms['tessera']:.2f} ms and {ms['color']:.2f} ms")
    long_run = measure.time_frames(Command([*program, "tessera", str(options.long_run)], environment))
    yield Finding(f"memory gained over {options.long_run:,} frames", long_run["mb"] - long_run["early_mb"], 1, " MB",
                  f"{long_run['early_mb']:.1f} MB after the first 1%")


def main() -> int:
    parser = measure.make_parser(__doc__)
    parser.add_argument("--frames", type=int, default=126, help="in each round (default: 126, one turn of the model)")
    parser.add_argument("--long-run", type=int, default=100_000, help="frames over which memory is watched")
    parser.add_argument("--peers", type=Path, default=measure.BUILD / "bench/peers", help="the peers' environment")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    measure.print_setting(options)
    return findings.report(all_findings(options))


if __name__ == "__main__":
    sys.exit(main())
