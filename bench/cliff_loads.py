"""The loads of cliffs.py. Each writes its files, and gives the hard command and then the easy one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import measure
import workloads
from measure import Command
from procedural import meshes
from procedural.fields import Array, seeded
from procedural.mesh_files import Json, obj_lines, packed

FULL_HD = {"width": 1920, "height": 1080}


class Workshop:
    """A folder for one load's files, and the commands that read them."""

    def __init__(self, program: Path, folder: Path, seed: int) -> None:
        self.program, self.folder, self.random = program, folder, seeded(seed)

    def scene(self, name: str, **keys: object) -> Path:
        return workloads.write_scene(self.folder, name, keys)

    def command(self, *words: str | Path) -> Command:
        return measure.tessera(self.program, *words)

    def render(self, file: Path, *flags: str | Path) -> Command:
        return self.command("render", file, "-o", self.folder / "picture.png", *flags)

    def ply(self, name: str, positions: Array, triangles: Array) -> Path:
        """Binary, with nothing but positions and 32-bit indices."""
        header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(positions)}",
                  *(f"property float {axis}" for axis in "xyz"), f"element face {len(triangles)}",
                  "property list uchar uint vertex_indices", "end_header\n"]
        faces = packed(np.full((len(triangles), 1), 3, np.uint8), triangles.astype("<u4"))
        file = self.folder / f"{name}.ply"
        file.write_bytes("\n".join(header).encode() + positions.astype("<f4").tobytes() + faces)
        return file


def ball(steps: int) -> meshes.Mesh:
    """A ball of 2 steps^2 triangles, each next to the one before."""
    return meshes.lathe(meshes.arc((0, 0), 1, -89, 89, steps), steps)


def buffers(shop: Workshop) -> list[Command]:
    ring = {"mesh": {"shape": "torus", "segments": 200}, "rotation": [65, 0, 0]}
    scene = shop.scene("ring", image=FULL_HD, camera={"position": [0, 0.5, 1.3]},
                       objects=[ring, {"mesh": "plane", "position": [0, -1, 0], "scale": 10}])
    pictures: list[str | Path] = ["render", scene, "--turntable", "8", "-o", shop.folder / "{frame}.png"]
    ids, depth = shop.folder / "{frame}.ids.npy", shop.folder / "{frame}.depth.npy"
    return [shop.command(*pictures, "--ids", ids, "--depth", depth), shop.command(*pictures)]


def ranged_lights(shop: Workshop) -> list[Command]:
    square = {"mesh": "plane", "scale": 100, "material": {"specular": "#808080"}}
    places = shop.random.uniform([-50, 1, -50], [50, 1, 50], (1000, 3)).tolist()
    lamps = [{"type": "point", "range": 5, "position": place} for place in places]
    return [shop.render(shop.scene(f"lamps-{count}", image=FULL_HD, camera={"position": [0, 60, 40]}, objects=[square],
                                   lights=lamps[:count])) for count in (1000, 10)]


def idle_shadows(shop: Workshop) -> list[Command]:
    def lights(shadows: bool) -> list[Json]:
        high = ({"type": "point", "position": [3 * lamp, 80, 0], "range": 1, "shadows": shadows} for lamp in range(8))
        return [{"type": "ambient"}, *high]

    objects = [{"mesh": "plane", "scale": 3}, {"mesh": "sphere"}]
    return [shop.render(shop.scene(f"shadows-{shadows}", image=FULL_HD, objects=objects, lights=lights(shadows)))
            for shadows in (True, False)]


def object_for_each_node(shop: Workshop) -> list[Command]:
    piece, commands = ball(5), []
    for count in 1000, 100:
        model = shop.folder / f"assembly-{count}.obj"
        with model.open("w") as file:
            for node, place in enumerate(shop.random.uniform(-20, 20, (count, 3))):
                file.writelines([f"o piece{node}\n", *obj_lines("v", piece.positions + place),
                                 *obj_lines("f", piece.triangles + node * len(piece.positions) + 1)])
        objects = [{"mesh": {"file": model.name, "node": f"piece{node}"}} for node in range(count)]
        commands.append(shop.render(shop.scene(model.stem, objects=objects)))
    return commands


def missing_companions(shop: Workshop) -> list[Command]:
    commands = []
    for count in 1500, 150:
        folder = shop.folder / f"models-{count}"
        folder.mkdir()
        for model in range(count):
            lines = [f"mtllib {model}.mtl", "v 0 0 0", "v 2 0 0", "v 1 2 0", "usemtl paint", "f 1 2 3", ""]
            (folder / f"{model}.obj").write_text("\n".join(lines))
        commands.append(shop.command("render", folder, "--size", "32x32", "--quiet", "-o", f"{shop.folder}/icons/"))
    return commands


def large_suite(shop: Workshop) -> list[Command]:
    commands = []
    for count in 1500, 150:
        folder = shop.folder / f"suite-{count}"
        folder.mkdir()
        for number, size in enumerate(shop.random.uniform(1, 2, count)):
            workloads.write_scene(folder, str(number), {"image": {"width": 400, "height": 300},
                                                        "objects": [{"mesh": "sphere", "scale": size}]})
        commands.append(shop.command("test", folder, "--golden", shop.folder / f"golden-{count}"))
        measure.run(replace(commands[-1], words=[*commands[-1].words, "--update"]))
    return commands


def pick_all(shop: Workshop) -> list[Command]:
    places = shop.random.uniform(-50, 50, (50_000, 3)).round(2).tolist()
    scene = shop.scene("swarm", camera={"position": [0, 0, 150]},
                       objects=[{"mesh": "cube", "position": place} for place in places])
    queries = shop.folder / "queries.txt"
    np.savetxt(queries, shop.random.randint(600, size=(1000, 2)), fmt="%d", delimiter=",")
    return [shop.command("pick", scene, "--queries", queries, "--all"),
            shop.command("pick", scene, "--queries", queries)]


def thin_triangles(shop: Workshop) -> list[Command]:
    scenes = [shop.scene(shape, image=FULL_HD, camera={"position": [0, 0, 2]},
                         objects=[{"mesh": {"shape": shape, "segments": segments}, "rotation": [20, 0, 45]}])
              for shape, segments in (("cylinder", 2048), ("sphere", 90))]
    return [shop.command("bench", scene, "--frames", "5") for scene in scenes]


def shuffled_triangles(shop: Workshop) -> list[Command]:
    mesh = ball(700)
    return [shop.render(shop.ply(name, mesh.positions, triangles))
            for name, triangles in (("shuffled", shop.random.permutation(mesh.triangles)), ("neat", mesh.triangles))]


def point_cloud(shop: Workshop) -> list[Command]:
    mesh = ball(1400)
    return [shop.render(shop.ply("points", shop.random.permutation(mesh.positions), mesh.triangles[:0])),
            shop.render(shop.ply("surface", mesh.positions, mesh.triangles))]


@dataclass(frozen=True)
class Load:
    make: Callable[[Workshop], list[Command]]
    subject: str
    time: float  # The most that the hard command may take, in times the easy one's.
    memory: float | None = None


LOADS = {
    "buffers": Load(buffers, "a turntable with ids and depth against one without", 2),
    "ranged-lights": Load(ranged_lights, "1,000 lamps of short range against 10", 4),
    "idle-shadows": Load(idle_shadows, "8 lamps that reach nothing, with shadows against without", 2, 2),
    "object-for-each-node": Load(object_for_each_node, "1,000 nodes of a model as objects against 100", 12, 12),
    "missing-companions": Load(missing_companions, "a folder of 1,500 OBJs with no MTLs against 150", 12),
    "large-suite": Load(large_suite, "testing 1,500 scenes against 150", 12, 2),
    "pick-all": Load(pick_all, "1,000 picks among 50,000 objects, with `--all` against without", 3),
    "thin-triangles": Load(thin_triangles, "a slanted cylinder of 2,048 segments against a sphere", 3),
    "shuffled-triangles": Load(shuffled_triangles, "a million triangles in no order against in order", 1.6),
    "point-cloud": Load(point_cloud, "two million shuffled points against their surface", 0.5, 0.5),
}
