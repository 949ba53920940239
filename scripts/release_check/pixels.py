"""The picture and every buffer of the release's scenes and of random ones."""

from collections.abc import Iterator

from release_check.sides import Sides

BUFFERS = ["ids", "nodes", "depth", "normals", "triangles"]


def check(sides: Sides) -> Iterator[str]:
    sides.add_random_scenes(sides.options.count)
    outputs = " ".join(["-o out/{name}.png", *(f"--{name} out/{{name}}.{name}.npy" for name in BUFFERS)])
    for folder in ["random"] if sides.options.random_only else ["scenes", "random"]:
        yield from sides.compare(f"render {' '.join(sides.scenes_in(folder))} {outputs} --json --quiet")
    # A picture alone takes another way through the renderer than one with buffers.
    yield from sides.compare(f"render {' '.join(sides.scenes_in('random'))} -o alone/ --json --quiet")
    yield from sides.compare_files()
