#!/usr/bin/python3
"""How well `compare --ignore-antialiasing` tells finer sampling from a small object, on the example scenes.

Each scene is drawn with one sample, and held against itself with four samples and supersampled. Then a square of a
random colour is put at a random place of the twice supersampled picture, and must be found.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from procedural.fields import from_srgb, to_bytes, to_srgb

ROOT = Path(__file__).resolve().parents[1]
WIDTH, HEIGHT = 256, 192
SAMPLINGS = {"4 samples": (4, 1), "2x2 supersampled": (1, 2), "4x4 supersampled": (1, 4)}
SQUARES_IN_A_SCENE = 5


def averaged(picture: Image.Image, factor: int) -> Image.Image:
    """The mean, in linear light, of each `factor` x `factor` pixels."""
    rgba = np.asarray(picture.convert("RGBA")) / 255
    linear, alpha = from_srgb(rgba[..., :3]), rgba[..., 3:]
    blocks = np.dstack([linear * alpha, alpha]).reshape(picture.height // factor, factor, -1, factor, 4)
    mean = blocks.mean(axis=(1, 3))
    encoded = to_srgb(mean[..., :3] / np.maximum(mean[..., 3:], 1e-9))
    return Image.fromarray(to_bytes(np.dstack([encoded, mean[..., 3:]])))


class Trial:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        # Sprites, lines and points are measured in pixels, so drawing larger changes more than their sampling.
        self.scenes = [file for file in sorted(ROOT.glob("scenes/[!_]*.json"))
                       if file.stem not in ("raster-fill", "raster-depth-bias", "model-ply", "queue-priorities")]

    def draw(self, samples: int, factor: int) -> dict[str, Image.Image]:
        size = f"{WIDTH * factor}x{HEIGHT * factor}"
        subprocess.run([self.program, "render", *self.scenes, "-o", f"{self.folder}/drawn/", "--size", size, "--quiet",
                        "--samples", str(samples), "--exclude", "kind:2d"], check=True)
        return {file.stem: averaged(Image.open(file), factor) for file in sorted(self.folder.glob("drawn/*.png"))}

    def compare(self, actual: dict[str, Image.Image], expected: dict[str, Image.Image]) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            for side, pictures in ("a", actual), ("e", expected):
                Path(folder, side).mkdir()
                for name in actual:
                    pictures[name].save(Path(folder, side, f"{name}.png"), compress_level=1)
            run = subprocess.run([self.program, "compare", "a", "e", "--ignore-antialiasing", "--json"], cwd=folder,
                                 stdout=subprocess.PIPE)
        return {image["name"].removesuffix(".png"): image for image in json.loads(run.stdout)["images"]}

    def run(self) -> None:
        plain = self.draw(1, 1)
        finer = {name: self.draw(*sampling) for name, sampling in SAMPLINGS.items()}
        for name, pictures in finer.items():
            results = self.compare(pictures, plain)
            left = {scene: result["different_pixels"] for scene, result in results.items() if not result["match"]}
            print(f"{name}: {len(results) - len(left)} of {len(results)} scenes match; pixels left: {left}")

        chance = random.Random(1)
        for side in 1, 2, 3, 5:
            actual, expected = {}, {}
            for scene, picture in finer["2x2 supersampled"].items():
                for number in range(SQUARES_IN_A_SCENE):
                    x, y = chance.randrange(WIDTH // 4, 3 * WIDTH // 4), chance.randrange(HEIGHT // 4, 3 * HEIGHT // 4)
                    name, around = f"{scene} {number}", (x - 8, y - 8, x + 8 + side, y + 8 + side)
                    actual[name], expected[name] = picture.crop(around), plain[scene].crop(around)
                    red, green, blue = chance.randbytes(3)
                    actual[name].paste((red, green, blue, 255), (8, 8, 8 + side, 8 + side))
            found = sum(not result["match"] for result in self.compare(actual, expected).values())
            print(f"squares of {side}x{side} pixels: {found} of {len(actual)} are found")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tessera", type=Path, default=ROOT / "build/tessera")
    with tempfile.TemporaryDirectory() as folder:
        Trial(parser.parse_args().tessera.resolve(), Path(folder)).run()


if __name__ == "__main__":
    main()
