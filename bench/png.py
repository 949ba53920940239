#!/usr/bin/python3
"""Whether Tessera's own PNG decoder and Huffman coder earn their keep.

Times whole commands, from files to a PNG, with each library in place of one of them: the `room` scene, and a thumbnail
of a cube with a large texture. It fails unless, for each of the two, even the best library makes some command take at
least 15% more processor time.
"""

import resource
import sys
from pathlib import Path

from PIL import Image

import workloads
from measure import BUILD, Command, Figures, best_in_turns, make_parser, print_heading, print_row, time_command
from procedural import surfaces
from procedural.mesh_files import Json
from procedural.picture_files import write_color

LEAST_LOSS = 0.15
DECODERS = ["libpng", "libspng", "stb_image"]
CHOICES = [("own", "own"), ("own", "libdeflate"), *((decoder, "own") for decoder in DECODERS)]


def processor_time(command: Command) -> Figures:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    time_command(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {"ms": 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)}


def losses(folder: Path, name: str, scene: Json, texture: Path, rounds: int) -> list[float]:
    """Prints the command's table, and returns how much more processor time each of the choices takes than the first."""
    file = workloads.write_scene(folder, f"png-{name}", scene)
    pictures = [folder / f"png-{name}-{decoder}-{encoder}.png" for decoder, encoder in CHOICES]

    def commands(threads: int) -> list[Command]:
        return [Command([BUILD / "bench/png", *choice, str(threads), file, texture, picture])
                for choice, picture in zip(CHOICES, pictures)]

    alone = [figures["ms"] for figures in best_in_turns(processor_time, commands(1), rounds)]
    elapsed = [figures["ms"] for figures in best_in_turns(time_command, commands(0), rounds)]
    if len({Image.open(picture).tobytes() for picture in pictures}) != 1:
        sys.exit(f"error: the pictures of {name} differ")
    print_heading(f"{name}: decoder, compressor", "one thread, processor time", "all threads, elapsed", "file")
    for index, choice in enumerate(CHOICES):
        times = (f"{ms[index]:.1f} ms ({ms[index] / ms[0] - 1:+.0%})" for ms in (alone, elapsed))
        print_row(", ".join(choice), *times, f"{pictures[index].stat().st_size / 1e6:.2f} MB")
    return [ms / alone[0] - 1 for ms in alone]


def main() -> int:
    parser = make_parser(__doc__)
    parser.set_defaults(rounds=15)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    room: Json = {**workloads.room(), "materials": {"brick": {"specular": "#505050", "uv_scale": 2}}}
    room["objects"][0]["material"] = "brick"
    thumbnail: Json = {"image": {"width": 512, "height": 512}, "materials": {"brick": {}},
                       "objects": [{"mesh": "cube", "material": "brick"}]}
    decoding, compressing = [], []
    for name, scene, side in (("room", room, 1024), ("thumbnail", thumbnail, 2048)):
        texture = args.folder / f"png-bricks-{side}.png"
        write_color(texture, surfaces.bricks(side, args.seed)[0])
        _, compressor, *decoders = losses(args.folder, name, scene, texture, args.rounds)
        compressing.append(compressor)
        decoding.append(min(decoders))
    return int(min(max(decoding), max(compressing)) < LEAST_LOSS)


if __name__ == "__main__":
    sys.exit(main())
