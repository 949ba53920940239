"""What every command prints and writes, and its exit code."""

import json
import re
import shutil
from collections.abc import Iterator

from release_check import schema
from release_check.pixels import BUFFERS
from release_check.sides import Sides, give_up

YARD = {
    "image": {"width": 96, "height": 72, "samples": 4},
    "camera": {"position": [0, 0.5, 4]},
    "cameras": {"above": {"position": [0, 6, 0]}, "side": {"view": [90, 0]}},
    "objects": [
        {"name": "crate é\t\"<1>", "mesh": "cube", "tags": ["cargo"], "extras": {"kg": [40, 0.5, 1e-7, None]}},
        {"name": "shed", "children": [{"mesh": "scenes/_assets/cottage.obj", "position": [0.4, -1, -4]}]},
        {"name": "pane", "mesh": "quad", "position": [0.3, 0, 1], "material": {"opacity": 0.4}},
    ],
    "sprites": [{"rect": [2, 2, 20, 10]}],
    "test": {"picks": [{"pixel": [48, 36], "object": "pane"}, {"pixel": [95, 0], "object": None}]},
}
FILES = {
    "yard.json": YARD,
    "queries.txt": "48,36\n# a comment\n5,5\n95,0\n",
    "list.txt": "yard.json\nlost.obj\n",
    "lost.obj": "mtllib lost.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    "broken.json": '{"objects": [{"rastor": {}}]}',
    "suite/a.json": {"include": ["../yard.json"]},
    "suite/b.json": {"image": {"width": 32, "height": 32}, "objects": [{"mesh": "torus"}]},
}

# The release's exit code, then the arguments. They run in order, each with --json and then without.
LINES = """
0 info yard.json
0 info yard.json --camera above --size 64x48 --samples 1 --exclude tag:cargo
0 info scenes/_assets/trophy.glb
0 info scenes/_assets/vase.stl --up y
0 info scenes/_assets/knot-points.ply
0 info lost.obj
2 info lost.obj --strict
2 info broken.json
2 info absent.json
0 render yard.json -o a/plain.png --ids a/ids.png --nodes a/nodes.png --depth a/depth.png --normals a/normals.png
0 render yard.json -o b/plain.png --depth a/depth.pfm --set /objects/0/material/color=#c00 --background transparent
0 render yard.json --view 40,30 --only 'name:s*' --only kind:2d --threads 1
0 render yard.json --all-cameras --turntable 3 -o turn/ --shard 1/2
0 render yard.json --all-cameras --turntable 3 -o turn/ --skip-existing
0 render --inputs list.txt -o listed/{path}.png --size 40x30
0 render suite -o thumbs/ --asset-root .
0 render yard.json --only tag:absent -o empty.png
2 render broken.json yard.json -o mixed/
2 render yard.json -o yard.json
2 render yard.json --turntable 2 -o same.png
2 render yard.json --camera abov
2 render yard.json --size 0x0
2 render yard.json --only big
0 pick yard.json --pixel 48,36 --pixel 95,0 --pixel 5,5 --rect 0,0,96,72 --annotate picked.png
0 pick yard.json --queries queries.txt --all
2 pick yard.json --pixel 96,0
0 explain yard.json --pixel 50,36
0 explain scenes/sky-cross.json --pixel 3,3
1 compare a/plain.png b/plain.png --diff diff.png
0 compare a/plain.png a/plain.png
0 compare a/plain.png b/plain.png --tolerance 3 --max-pixels 100% --ignore 0,0,8,8
1 compare a/plain.png b/plain.png --min-ssim 0.999
1 compare a/plain.png thumbs/b.png
1 compare a b --diff diffs
2 compare a/plain.png yard.json
1 test suite --golden golden --report missing
0 test suite --golden golden --update
0 test suite --golden golden --shard 0/2 --tolerance 2 --max-pixels 0.5% --ignore 0,0,4,4
1 test suite --golden golden --view 170,10 --report failed
2 test suite --golden golden --set /rastor=1 --report broken
0 test suite/a.json --root suite --golden golden --prune
2 test suite --golden golden --filter absent
"""
ONLY_AS_JSON = ["info", "bench yard.json --frames 2"]
RANDOM_SCENES = 12


def check_help(sides: Sides) -> Iterator[str]:
    """Its wording may change, but no command or flag may go."""
    commands = re.findall(r"^  (\w+)  ", sides.old.tessera("--help").stdout, re.M)
    if untried := set(commands) - {line.split()[1] for line in LINES.split("\n") if line} - {"schema", "bench"}:
        give_up(f"no line tries the command {min(untried)}")
    for command in commands:
        old, new = (set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", side.tessera(f"{command} --help").stdout))
                    for side in (sides.old, sides.new))
        yield from (f"`{command} --help` no longer has {flag}" for flag in sorted(old - new))


def check(sides: Sides) -> Iterator[str]:
    for name, content in FILES.items():
        sides.write(name, content)
    yield from check_help(sides)
    for line in ONLY_AS_JSON:
        yield from sides.compare(f"{line} --json")
    for code, _, line in (line.partition(" ") for line in LINES.strip().split("\n")):
        if line.endswith("--report failed"):
            # A newer golden records more, so its failure gets a better explanation. The release's must get the same.
            yield from sides.compare_files()
            shutil.copytree(sides.old.folder / "golden", sides.new.folder / "golden", dirs_exist_ok=True)
        # What a command does once, such as writing a golden, is then seen in its JSON.
        yield from sides.compare(f"{line} --json", int(code))
        yield from sides.compare(line, int(code))
    yield from sides.compare("pick yard.json --queries -", expect=2, stdin="48,36\nnonsense\n5,5\n")
    yield from sides.compare("render - -o piped/ --json", stdin=json.dumps(YARD))
    for buffer in BUFFERS:
        yield from sides.compare(f"render yard.json -o single/picture.png --{buffer} single/{buffer}.npy")

    sides.add_random_scenes(RANDOM_SCENES)
    yield from schema.check(sides)
    grid = " ".join(f"--pixel {x},{y}" for x in range(4, 65, 12) for y in range(4, 49, 11))
    for scene in sides.scenes_in("random"):
        for line in "info", f"pick {grid} --rect 5,5,50,40", f"pick --all {grid}", "explain --pixel 40,30":
            command, _, flags = line.partition(" ")
            yield from sides.compare(f"{command} {scene} --json {flags}")
    yield from sides.compare_files()
