#!/usr/bin/python3
"""Holds Tessera's GLSL against Mesa's llvmpipe running the same text, and times shaders.

Seeded random shaders must draw the same picture on both. Then `room` is timed with Phong restated as a shader, beside
the built-in material, and two noise shaders are timed on a quad that fills the picture, beside llvmpipe.
MESA_PREFIX=DIR takes the Mesa installed under DIR in place of the system's. Exits with 1 if any limit is missed.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

import measure
import workloads
from findings import Finding, report
from llvmpipe import mesa_environment
from measure import Command
from random_shaders import ShaderMaker

SHADERS = Path(__file__).resolve().parent / "shaders"
# Both round their functions and the sRGB curve in their own ways.
LEVELS_ALLOWED = 2


def greatest_difference(first: Path, second: Path) -> int:
    ours, theirs = (np.asarray(Image.open(file).convert("RGB"), dtype=np.int16) for file in (first, second))
    return int(np.abs(ours - theirs).max())


def write_quad_scene(folder: Path, shader: Path, width: int, height: int) -> Path:
    return workloads.write_scene(folder, shader.stem, {
        "image": {"width": width, "height": height, "background": "#000000"},
        "camera": {"position": [0, 0, 1], "projection": "orthographic", "height": height},
        "objects": [{"mesh": "quad", "scale": [width, height, 1],
                     "material": {"type": "unlit", "shader": str(shader)}}]})


def draw(scene: Path, options: argparse.Namespace) -> Path:
    picture = scene.with_suffix(".tessera.png")
    measure.run(measure.tessera(options.tessera, "render", scene, "--quiet", "-o", picture))
    return picture


def on_llvmpipe(shader: Path, size: tuple[int, int], picture: Path, frames: int, peer: Path) -> Command:
    return Command([peer, "shader", shader, *map(str, size), picture, str(frames)], mesa_environment())


def check_random_shaders(options: argparse.Namespace) -> Finding:
    folder, size, wrong = options.folder.resolve() / "random-shaders", (48, 32), []
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(options.count):
        shader = folder / f"{number:04}.glsl"
        shader.write_text(ShaderMaker(f"{options.seed}/{number}").tame_shader())
        theirs = shader.with_suffix(".llvmpipe.png")
        measure.run(on_llvmpipe(shader, size, theirs, 1, options.peer))
        if greatest_difference(draw(write_quad_scene(folder, shader, *size), options), theirs) > LEVELS_ALLOWED:
            wrong.append(shader.name)
    return Finding(f"random shaders with a pixel over {LEVELS_ALLOWED} levels from llvmpipe's", len(wrong), 0, "",
                   " ".join([f"{options.count} tried", *wrong]))


def time_phong(options: argparse.Namespace) -> Iterator[Finding]:
    workloads.write_assets(options.folder, options.seed)
    restated = workloads.room()
    restated["objects"][0]["material"]["shader"] = str(SHADERS / "phong.glsl")
    scenes = [workloads.write_scene(options.folder, "room-shader", restated),
              workloads.write_scene(options.folder, "room", workloads.room())]
    benches = [measure.tessera_bench(options.tessera, scene) for scene in scenes]
    ours, built_in = (figures["ms"] for figures in measure.best_in_turns(measure.time_frames, benches, options.rounds))
    yield Finding("room: Phong as a shader / built in", ours / built_in, 2, "x", f"{ours:.1f} and {built_in:.1f} ms")
    yield Finding("room: difference", greatest_difference(*(draw(scene, options) for scene in scenes)), 1, " levels")


def time_noise(shader: Path, options: argparse.Namespace) -> Iterator[Finding]:
    size = (1920, 1080)
    scene = write_quad_scene(options.folder, shader, *size)
    picture = scene.with_suffix(".llvmpipe.png")
    benches = [measure.tessera_bench(options.tessera, scene), on_llvmpipe(shader, size, picture, 5, options.peer)]
    ours, theirs = (figures["ms"] for figures in measure.best_in_turns(measure.time_frames, benches, options.rounds))
    yield Finding(f"{shader.stem}: Tessera / llvmpipe", ours / theirs, 1, "x", f"{ours:.1f} and {theirs:.1f} ms")
    yield Finding(f"{shader.stem}: difference", greatest_difference(draw(scene, options), picture), LEVELS_ALLOWED,
                  " levels")


def findings(options: argparse.Namespace) -> Iterator[Finding]:
    options.folder.mkdir(parents=True, exist_ok=True)
    if "random" in options.parts:
        yield check_random_shaders(options)
    if "phong" in options.parts:
        yield from time_phong(options)
    for shader in sorted(SHADERS.glob("*-noise.glsl")) if "noise" in options.parts else []:
        yield from time_noise(shader, options)


def main() -> int:
    parts = ["random", "phong", "noise"]
    parser = measure.make_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts, help="default: all")
    parser.add_argument("--count", type=int, default=100, help="of random shaders (default: 100)")
    parser.add_argument("--peer", type=Path, default=measure.BUILD / "bench/peer", help="the program that uses Mesa")
    options = parser.parse_args()
    status = report(findings(options))
    measure.print_setting(options)
    return status


if __name__ == "__main__":
    sys.exit(main())
