#!/usr/bin/python3
"""Times a level of 100 furnished rooms, each a sector with a lamp, beside the three of them that are in view.

The exit code is 1 if the whole level's frame takes more than twice as long, or if the two pictures differ.
"""

import sys
from typing import Any

import findings
import measure
import workloads
from findings import Finding

Json = dict[str, Any]

SIDE, HEIGHT, DOOR = 8, 3, 2
# The rooms stand in a row toward -Z. The first two doors line up, and each later one is on the other side.
FIRST_DOORS, LATER_DOORS = [0.0, 0.0], [2.8, -2.8]


def door_x(room: int) -> float:
    return FIRST_DOORS[room] if room < len(FIRST_DOORS) else LATER_DOORS[room % 2]


def end_wall(x: float, z: float, beyond: int | None) -> Json:
    """It faces the middle of its room, and has a door if there is a room beyond."""
    def panel(left: float, right: float, bottom: float, top: float) -> Json:
        return {"mesh": "quad", "position": [(left + right) / 2, (bottom + top) / 2, 0],
                "scale": [right - left, top - bottom, 1], "material": "wall"}

    x = x if z < 0 else -x
    left, right = x - 0.8, x + 0.8
    door = panel(left, right, 0, DOOR)
    if beyond is not None:
        door = {key: door[key] for key in ("mesh", "position", "scale")} | {"portal": {"sector": f"room {beyond}"}}
    panels = [panel(-SIDE / 2, left, 0, HEIGHT), panel(right, SIDE / 2, 0, HEIGHT), panel(left, right, DOOR, HEIGHT)]
    return {"position": [0, 0, z], "rotation": [0, 0 if z < 0 else 180, 0], "children": [*panels, door]}


def furnished_room(room: int, count: int) -> Json:
    shell = [{"mesh": "plane", "position": [0, y, 0], "rotation": [turn, 0, 0], "scale": SIDE, "material": "wall"}
             for y, turn in ((0, 0), (HEIGHT, 180))]
    shell += [{"mesh": "quad", "position": [side * SIDE / 2, HEIGHT / 2, 0], "rotation": [0, -90 * side, 0],
               "scale": [SIDE, HEIGHT, 1], "material": "wall"} for side in (-1, 1)]
    shell += [end_wall(door_x(room), -SIDE / 2, room + 1 if room + 1 < count else None),
              end_wall(door_x(max(room - 1, 0)), SIDE / 2, room - 1 if room > 0 else None)]
    furniture = [{"mesh": ["torus", "sphere", "cube", "cone"][(item + room) % 4], "scale": 0.5, "material": "wood",
                  "position": [(item % 2 * 2 - 1) * (0.9 + item // 20), 0.25, item // 2 % 10 * 0.7 - 3.2]}
                 for item in range(60)]
    return {"sector": f"room {room}", "position": [0, 0, -SIDE * room], "children": shell + furniture}


def level(count: int) -> Json:
    lamps = [{"type": "point", "position": [0, 2.7, -SIDE * room], "intensity": 8, "shadows": {"size": 512},
              "sector": f"room {room}"} for room in range(count)]
    return {
        "image": {"width": 1920, "height": 1080},
        "camera": {"position": [0, 1.6, 3.5], "target": [0, 1.2, -4], "fov": 60, "sector": "room 0"},
        "sectors": {f"room {room}": {} for room in range(count)},
        "lights": [{"type": "ambient", "intensity": 0.2}, *lamps],
        "materials": {"wall": {"color": "#d8d2c4"}, "wood": {"color": "#a06a38", "specular": "#444"}},
        "objects": [furnished_room(room, count) for room in range(count)],
    }


def main() -> int:
    options = measure.make_parser(__doc__).parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    scenes = [workloads.write_scene(options.folder, f"level-{count}", level(count)) for count in (100, 3)]
    for scene in scenes:
        measure.run(measure.tessera(options.tessera, "render", scene, "-o", scene.with_suffix(".png")))
    if len({scene.with_suffix(".png").read_bytes() for scene in scenes}) > 1:
        print("the three rooms alone give another picture", file=sys.stderr)
        return 1
    commands = [measure.tessera_bench(options.tessera, scene) for scene in scenes]
    whole, seen = (figures["ms"] for figures in measure.best_in_turns(measure.time_frames, commands, options.rounds))
    status = findings.report([Finding("100 rooms against the 3 in view: frame", whole / seen, 2, "x",
                                      f"{whole:.1f} and {seen:.1f} ms")])
    measure.print_setting(options)
    return status


if __name__ == "__main__":
    sys.exit(main())
