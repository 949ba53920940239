#!/usr/bin/python3
"""Times `tessera compare` beside ImageMagick's `compare -metric AE` on 1080p PNGs, whole command against whole command.

Exits with 1 if Tessera is less than four times as fast on any pair. Needs ImageMagick, numpy and PIL.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
TARGET = 4


def make_pairs(tessera: str, scene: str, folder: Path) -> dict[str, tuple[Path, Path]]:
    """The scene as Tessera writes it and as PIL does, each against an equal, a patched and a noisy copy."""
    rendered = folder / "rendered.png"
    subprocess.run([tessera, "render", scene, "--size", "1920x1080", "-o", str(rendered), "--quiet"], check=True)
    with Image.open(rendered) as image:
        pixels = np.array(image.convert("RGB"))
    patched = pixels.copy()
    patched[400:600, 800:1100] ^= 0x40
    noisy = np.clip(pixels + np.random.default_rng(1).integers(-2, 3, pixels.shape), 0, 255).astype(np.uint8)

    for name, picture in (("saved", pixels), ("patched", patched), ("noisy", noisy)):
        Image.fromarray(picture).save(folder / f"{name}.png")
    shutil.copy(rendered, folder / "copy.png")
    return {
        "equal, both by Tessera": (folder / "copy.png", rendered),
        "equal, one by PIL": (folder / "saved.png", rendered),
        "a patch differs, both by PIL": (folder / "patched.png", folder / "saved.png"),
        "noise everywhere, both by PIL": (folder / "noisy.png", folder / "saved.png"),
    }


def median_times(commands: list[list[str]], runs: int) -> list[float]:
    """In milliseconds. The commands take turns, so that a change in the machine's load falls on all of them."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for command, its_times in zip(commands, times):
            start = time.perf_counter()
            subprocess.run(command, capture_output=True)
            its_times.append(1000 * (time.perf_counter() - start))
    return [statistics.median(its_times) for its_times in times]


def check_agreement(ours: list[str], theirs: list[str]) -> None:
    our_count = json.loads(subprocess.run([*ours, "--json"], capture_output=True).stdout)["different_pixels"]
    their_count = float(subprocess.run(theirs, capture_output=True).stderr.split()[0])
    if our_count != their_count:
        sys.exit(f"Tessera counts {our_count} different pixels and ImageMagick {their_count}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tessera", default=str(ROOT / "build/tessera"))
    parser.add_argument("--scene", default=str(ROOT / "scenes/showcase.json"))
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    if shutil.which("compare") is None:
        sys.exit("ImageMagick's compare is not installed; Debian's package is imagemagick")

    print("| pair | ImageMagick | Tessera | ratio | with --json (SSIM too) | ratio |\n|---|--:|--:|--:|--:|--:|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name, pair in make_pairs(options.tessera, options.scene, Path(folder)).items():
            ours = [options.tessera, "compare", *map(str, pair)]
            theirs = ["compare", "-precision", "10", "-metric", "AE", *map(str, pair), "null:"]
            check_agreement(ours, theirs)
            magick, plain, with_ssim = median_times([theirs, ours, [*ours, "--json"]], options.runs)
            ratios.append(magick / plain)
            print(f"| {name} | {magick:.0f} ms | {plain:.1f} ms | {magick / plain:.1f} | {with_ssim:.1f} ms "
                  f"| {magick / with_ssim:.1f} |")
    return 0 if min(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
