"""Which numbers a scene file may hold: each of them in turn takes values at and beyond the limits."""

from collections.abc import Iterator
from typing import Any

from release_check.sides import Sides

PROBES = [-1e30, -1, 0, 1e-40, 1e-20, 0.5, 1.5, 17, 180, 1025, 1e30, 2e30, "one"]

TEXTURE = {"file": "../scenes/_assets/sand.jpg", "anisotropy": 2, "uv_set": 0,
           "transform": {"offset": 0, "rotation": 0, "scale": 1}}
MATERIAL = {"type": "pbr", "color": [1, 1, 1], "opacity": 1, "uv_scale": 1, "uv_offset": 0, "shininess": 9,
            "alpha_cutoff": 0, "normal_scale": 1, "metallic": 0, "roughness": 1, "occlusion_strength": 1}
RASTER = {"line_width": 1, "point_size": 1, "depth_bias": {"constant": 0, "slope": 0}}
SECTIONS: list[dict[str, Any]] = [
    {"image": {"width": 8, "height": 8, "samples": 1, "exposure": 1, "background": [0, 0, 0]}},
    {"camera": {"position": [0, 0, 3], "target": [0, 0, 0], "up": [0, 1, 0], "fov": 40, "near": 1, "far": 9}},
    {"camera": {"projection": "orthographic", "view": [9, 9], "height": 2, "far": 9}},
    {"camera": {"intrinsics": {"fx": 8, "fy": 8, "cx": 4, "cy": 4, "width": 8, "height": 8},
                "extrinsics": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 3], [0, 0, 0, 1]]}},
    {"lights": [{"type": "spot", "intensity": 9, "position": [0, 3, 0], "direction": [0, -1, 0], "range": 9,
                 "inner_angle": 9, "outer_angle": 40, "shadows": {"size": 16}}]},
    {"objects": [{"mesh": "cube", "material": MATERIAL, "raster": RASTER}]},
    {"objects": [{"mesh": "cube", "material": {"texture": TEXTURE}}]},
    {"objects": [{"mesh": {"shape": "cone", "segments": 5}, "position": [0, 0, 0], "rotation": [0, 0, 0], "scale": 1}]},
    {"objects": [{"mesh": "cube", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}]},
    {"sprites": [{"rect": [1, 1, 4, 4], "opacity": 1}], "queues": {"decal": {"priority": 750}}},
    {"test": {"tolerance": 0, "max_pixels": 0, "ignore": [[0, 0, 1, 1]], "picks": [{"pixel": [0, 0], "object": None}]}},
]


def variants(value: Any) -> Iterator[Any]:
    """`value` with one of its numbers replaced by a probe."""
    if isinstance(value, dict):
        yield from ({**value, key: variant} for key in value for variant in variants(value[key]))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], variant, *value[index + 1:]] for variant in variants(item))
    elif isinstance(value, int):
        yield from PROBES


def check(sides: Sides) -> Iterator[str]:
    base = {"image": {"width": 8, "height": 8}, "objects": [{"mesh": "cube"}]}
    for number, variant in enumerate(variant for section in SECTIONS for variant in variants(section)):
        sides.write(f"probes/{number:04}.json", base | variant)
    yield from sides.compare("render probes -o out/ --json --quiet", expect=2)
    yield from sides.compare_files()
