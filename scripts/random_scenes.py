#!/usr/bin/python3
"""Writes seeded random scenes that mix every feature of the scene format, with the assets that they need."""

import argparse
import json
import random
from pathlib import Path
from typing import Any, Callable, Optional

from random_assets import IMAGES, MODELS, SKY_FACES, write_assets
from random_shaders import ShaderMaker

Json = dict[str, Any]

SHAPES = ["quad", "plane", "cube", "sphere", "cylinder", "cone", "torus"]
QUEUES = ["init", "sky", "sky2", "portal", "wall", "wall2", "object", "object2", "transp", "alpha", "final", "decal"]
SORTS = ["none", "back_to_front", "front_to_back", "per_pixel"]
WRAPS = ["repeat", "clamp", "mirror"]


class SceneMaker(random.Random):
    """One method for each part of the format."""

    def real(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), 4)

    def reals(self, low: float, high: float, count: int = 3) -> list[float]:
        return [self.real(low, high) for _ in range(count)]

    def flag(self, chance: float = 0.5) -> bool:
        return self.random() < chance

    def some(self, chance: float, **keys: Any) -> Json:
        return {key: value for key, value in keys.items() if self.flag(chance)}

    def color(self, high: float = 1) -> list[float]:
        return self.reals(0, high)

    def animated(self, **values: Callable[[], Any]) -> Json:
        """Now and then, tracks for some of these keys."""
        tracks = {
            key: {"keys": [[time + self.real(0, 0.9), value()] for time in range(self.randint(1, 4))]}
            | self.some(0.5, interpolation=self.choice(["linear", "step", "smooth"]), loop=True)
            for key, value in values.items()
        }
        return self.some(0.25, animate=self.some(0.6, **tracks))

    def texture(self, file: Optional[str] = None) -> Json:
        return {"file": "_assets/" + (file or self.choice(IMAGES))} | self.some(
            0.35,
            wrap=self.choice([self.choice(WRAPS), self.choices(WRAPS, k=2)]),
            filter=self.choice(["trilinear", "bilinear", "nearest"]),
            anisotropy=self.choice([2, 5, 16]),
            uv_set=self.randrange(2),
            turns_tangents=True,
            transform={"offset": self.reals(-1, 1, 2), "rotation": self.real(0, 360), "scale": self.reals(0.5, 3, 2)},
        )

    def material(self) -> Json:
        kind = self.choice(["unlit", "phong", "phong", "pbr", "pbr"])
        material = {"type": kind, "color": self.reals(0.2, 1)} | self.some(
            0.5, texture=self.texture(), specular=self.color(), shininess=self.real(1, 200), uv_scale=self.real(0.3, 9)
        )
        material |= self.some(
            0.15,
            texture=self.texture("keyed.png") | {"key_color": "#f0f"},
            opacity=self.real(0.2, 0.9),
            blend=self.choice(["none", "alpha", "add", "multiply"]),
            alpha_cutoff=self.real(0.1, 0.6),
            emissive=self.color(0.5),
            uv_offset=self.reals(-2, 2, 2),
            vertex_colors=False,
            double_sided=True,
            normal_map=self.texture("normals.png"),
            normal_scale=self.real(0.2, 2),
            alpha_map=self.texture("heights8.png"),
            occlusion_strength=self.real(0, 1),
            sort_fragments=True,
            fog=False,
        )
        if kind == "pbr":
            material |= {"metallic": self.real(0, 1), "roughness": self.real(0, 1)} | self.some(
                0.3, metallic_roughness_map=self.texture(), occlusion_map=self.texture(), emissive_map=self.texture()
            )
            material |= self.pbr_layers() if self.flag(0.4) else {}
        if self.flag(0.06):
            return material | self.shader() | self.animated(**{"parameters/tint": self.color})
        return material | self.animated(color=self.color, opacity=self.random)

    def shader(self) -> Json:
        source = ShaderMaker(str(self.random())).wild_shader()
        parameters = {"picture": self.texture() | self.some(0.5, data=True)} | self.some(0.5, steps=self.randrange(5))
        return {"shader": {"source": source}, "parameters": parameters}

    def pbr_layers(self) -> Json:
        factors = ["specular_weight", "anisotropy", "transmission", "thickness", "clearcoat", "clearcoat_roughness"]
        factors += ["sheen_roughness", "iridescence"]
        colors = ["specular_color", "sheen_color"]
        maps = factors + colors + ["clearcoat_normal", "iridescence_thickness"]
        return (
            self.some(0.5, **{key: self.real(0, 1) for key in factors}, **{key: self.color() for key in colors})
            | self.some(0.15, **{key + "_map": self.texture() for key in maps}, glossiness=self.real(0, 1))
            | self.some(
                0.5,
                ior=self.real(1, 2.5),
                anisotropy_rotation=self.real(0, 360),
                attenuation_color=self.color(),
                attenuation_distance=self.real(0.1, 2),
                clearcoat_normal_scale=self.real(0.2, 2),
                iridescence_ior=self.real(1, 2.5),
                iridescence_thickness=self.reals(0, 900, 2),
            )
        )

    def mesh(self) -> Json:
        kind = self.random()
        if kind < 0.55:
            return {"shape": self.choice(SHAPES), "segments": self.randint(3, 40)}
        if kind < 0.85:
            return {"file": "_assets/" + self.choice(MODELS)} | self.some(
                0.4,
                shading=self.choice(["auto", "smooth", "flat"]),
                up="z",
                fit=self.real(0.5, 2),
                origin=self.choice(["file", "center", "bottom"]),
                color_space="linear",
            )
        # Now and then far larger than the view, so that it crosses the near plane and the guard band.
        reach, count = self.choice([1, 1, 1, 500]), self.randint(3, 12)
        return {
            "positions": [self.reals(-reach, reach) for _ in range(count)],
            "triangles": [self.sample(range(count), 3) for _ in range(count if reach == 1 else 1)],
        } | self.some(
            0.5,
            normals=[self.reals(-1, 1) for _ in range(count)],
            uvs=[self.reals(-1, 2, 2) for _ in range(count)],
            colors=[self.color() for _ in range(count)],
        ) | self.some(0.2, scalars=self.scalars(count))

    def scalars(self, count: int) -> Json:
        sources: list[Json] = [{"name": "y"}, {"values": self.reals(0, 1, count)}]
        color_map = self.choice(["turbo", "coolwarm", [self.color(), self.color()]])
        return self.choice(sources) | self.some(0.5, color_map=color_map, range=[0.2, 0.7], bar=False, title="Heat")

    def raster(self) -> Json:
        return self.some(
            0.4,
            cull=self.choice(["back", "front", "none"]),
            front_face=self.choice(["ccw", "cw"]),
            fill=self.choice(["solid", "wireframe", "point"]),
            line_width=self.real(0.5, 4),
            point_size=self.real(1, 6),
            depth_bias={"constant": self.real(-50, 50), "slope": self.real(-2, 2)},
            depth_clamp=True,
        )

    def transform(self) -> Json:
        if self.flag(0.1):
            return {"matrix": [number for w in (0, 0, 0, 1) for number in self.reals(-1.5, 1.5) + [w]]}
        scale = [size * self.choice([1, 1, 1, -1]) for size in self.reals(0.5, 2)]
        moves = self.animated(position=lambda: self.reals(-1.5, 1.5), rotation=lambda: self.reals(-400, 400))
        return {"position": self.reals(-1.5, 1.5), "rotation": self.reals(-180, 180), "scale": scale} | moves

    def thing(self, depth: int = 0) -> Json:
        thing = {"mesh": self.mesh()} | self.transform() | self.some(0.4, raster=self.raster(), tags=["caster"])
        thing |= self.some(0.7, material=self.choice([self.material(), self.material(), "base", "instance"]))
        thing |= self.some(
            0.1,
            queue=self.choice(QUEUES),
            depth=self.choice(["use", "fill", "test", "none"]),
            override={"color": self.color()},
            pickable=False,
            casts_shadow=False,
            billboard=self.choice([True, "y"]),
            class_id=7,
        )
        thing |= self.some(0.03, visible=False, follow_camera=True)
        if thing["mesh"].get("file", "").endswith(".obj"):
            thing |= self.some(0.3, parts={"painted": self.material()})
            thing["mesh"] |= self.some(0.3, node="sheet*")
        if self.flag(0.08):
            thing.pop("parts", None)
            thing["mesh"] = {"file": "_assets/octopus.glb"} | self.some(0.3, shading="flat", up="z")
            thing["clip"] = self.some(0.6, index=1, speed=self.real(-2, 2), offset=self.random(), loop=self.flag())
        if depth < 2 and self.flag(0.2):
            thing["children"] = [self.thing(depth + 1) for _ in range(self.randint(1, 2))]
        return thing

    def model(self) -> Json:
        """The glTF whose camera and light a scene may use."""
        mesh = {"file": "_assets/model.gltf"} | self.some(0.4, variant="clear")
        return {"name": "model", "mesh": mesh, "rotation": self.reals(-30, 30)}

    def ground(self) -> list[Json]:
        layers = [{"texture": self.texture(), "uv_scale": self.real(1, 12)} for _ in range(self.randint(1, 4))]
        material = self.choice([{"layers": layers, "splat": self.texture("noise.png")}, self.material()])
        mesh = {"heightmap": "_assets/" + self.choice(["heights8.png", "heights16.png"]), "size": [9, 1, 7]}
        if self.flag(0.3):
            mesh |= {"heightmap": "_assets/soft.png", "encoding": "terrarium", "range": [-32768, 32768]}
        standing = {"mesh": "cone", "on": "ground", "position": [self.real(-2, 2), 0.5, self.real(-2, 2)]}
        return [{"name": "ground", "mesh": mesh, "position": [0, -2, 0], "material": material}, standing]

    def camera(self) -> Json:
        if self.flag(0.05):
            return {"model_camera": "eye", "parent": "model"}
        lens = self.some(0.3, near=self.real(0.5, 3), far=self.real(6, 30))
        if self.flag(0.15):
            intrinsics = dict(zip(["fx", "fy", "cx", "cy"], self.reals(60, 90, 2) + self.reals(40, 60, 2)))
            extrinsics = [[0.8, 0, -0.6, self.real(-1, 1)], [0, -1, 0, 0], [-0.6, 0, -0.8, 5], [0, 0, 0, 1]]
            return lens | {"intrinsics": intrinsics | {"width": 100, "height": 100}, "extrinsics": extrinsics}
        projection = self.choice([{"fov": self.real(30, 100)}] * 2 + [{"projection": "orthographic", "height": 6}])
        if self.flag(0.25):
            view = [self.real(-180, 180), self.real(-30, 90)]
            return {"view": view} | self.some(0.3, projection="orthographic", frame=["kind:3d"])
        position = [self.real(-4, 4), self.real(0, 3), self.real(2, 5)]
        lens |= self.animated(target=lambda: self.reals(-1, 1)) | self.some(0.15, parent="pivot")
        return lens | projection | {"position": position} | self.some(0.4, target=self.reals(-1, 1), up=[0.3, 1, 0])

    def light(self) -> Json:
        kind = self.choice(["directional", "point", "spot"])
        light: Json = {"type": kind, "color": self.reals(0.4, 1), "intensity": self.real(0.3, 1.2)}
        if kind != "point":
            light["direction"] = [self.real(-0.6, 0.6), -1, self.real(-0.6, 0.6)]
        if kind != "directional":
            light |= {"position": [self.real(-2, 2), self.real(2, 4), self.real(-2, 2)], "intensity": self.real(4, 15)}
            light |= self.some(0.5, range=self.real(5, 12))
        if kind == "spot":
            light |= {"inner_angle": self.real(0, 25), "outer_angle": self.real(30, 70)}
        shadows = {"size": self.choice([32, 100, 256])} | self.some(0.2, casters=["tag:caster"])
        if kind == "directional":
            shadows |= self.some(0.4, cascades=self.randint(1, 4), distance=self.real(4, 12))
        light |= self.animated(color=self.color) | self.some(0.2, parent="pivot")
        return light | self.some(0.5, shadows=shadows)

    def text(self) -> Json:
        points = ["top", "left", "center", "bottom_right"]
        places: list[Json] = [{"anchor": self.choice(points)}, {"attach": "pivot"}, {"rect": self.reals(0, 40, 2)}]
        place = self.choice(places)
        return (
            {"text": "AVÅ ж\nfjord\t1", "font_size": self.real(5, 40)}
            | place
            | self.some(0.4, align=self.choice(["center", "right"]), background=self.color(), pivot=self.choice(points))
            | self.some(0.3, font="_assets/font.ttf")
        )

    def sprites(self) -> list[Json]:
        return [
            {"rect": self.reals(-10, 90, 2) + self.reals(3, 40, 2)}
            | self.some(0.6, texture=self.texture(), color=self.color(), opacity=self.real(0.2, 1))
            | self.some(0.15, pickable=False, visible=False)
            | (self.text() if self.flag(0.4) else {})
            | self.animated(opacity=self.random, visible=self.flag)
            for _ in range(self.randint(1, 3))
        ]

    def screen(self) -> Json:
        screen = {"objects": [self.thing()]} | self.some(0.5, sprites=self.sprites(), camera=self.camera())
        viewport = [self.randint(-9, 50), self.randint(-9, 40), self.randint(9, 70), self.randint(9, 70)]
        screen |= self.some(0.3, viewport=viewport, background=self.color(), show_scene=True)
        return screen | self.some(0.12, blocks_draw=True, override_blocked=True, visible=False)

    def skybox(self) -> Json:
        files: list[Json] = [{"file": "_assets/" + name} for name in ("cross.png", "panorama.png", "panorama.hdr")]
        sky = self.choice(files + [{"faces": ["_assets/" + name for name in SKY_FACES]}, {"preset": "studio"}])
        turned = self.some(0.25, visible=False, rotation=self.real(0, 360), intensity=self.real(0, 2),
                           follow_camera=True)
        return sky | turned | {"lighting": self.choice([True, False, "all"])}

    def effects(self) -> Json:
        return self.some(
            0.12,
            supersample=self.randint(2, 4),
            ambient_occlusion=self.some(0.5, radius=self.real(0.02, 0.3), strength=self.real(0, 3)),
            edges=self.some(0.5, color=self.color(), width=self.real(0.5, 4), angle=self.real(5, 90)),
            splats=True,
            background={"file": "_assets/" + self.choice(IMAGES)},
        )

    def fog(self) -> Json:
        amount = self.choice([{"start": self.real(0, 4), "end": self.real(5, 15)}, {"density": self.real(0, 0.3)}])
        return {"color": self.color()} | amount

    def portal(self) -> Json:
        warp = {"position": self.reals(-1, 1), "rotation": self.reals(-40, 40)}
        return {
            "mesh": "quad",
            "position": self.reals(-1.5, 1.5),
            "rotation": self.reals(-50, 50),
            "scale": self.real(1, 4),
            "portal": self.some(0.5, sector="other", warp=warp, mirror=True),
        } | self.some(0.3, material=self.material(), sector=["main", "other"])

    def level(self, scene: Json) -> Json:
        """The same with a second sector, portals and a monitor."""
        feed = {"camera": "guard", "width": self.randint(9, 40), "height": self.randint(9, 40)}
        monitor = {"mesh": "cube", "material": {"texture": feed}} | self.transform()
        other = {"sector": "other", "children": [self.thing(), self.thing()]}
        return scene | {
            "image": scene["image"] | {"portal_depth": self.randint(0, 3)},
            "cameras": {"guard": {"position": self.reals(2, 4)} | self.some(0.5, sector="other")},
            "sectors": {"other": self.some(0.5, skybox=self.skybox(), fog=self.fog())},
            "objects": scene["objects"] + [self.portal(), self.portal(), monitor, other],
        }

    def scene(self) -> Json:
        scene = self.single_space() | self.some(0.2, fog=self.fog())
        return self.level(scene) if self.flag(0.25) else scene

    def single_space(self) -> Json:
        image = {"width": self.randint(65, 160), "height": self.randint(49, 120), "samples": self.choice([1, 4])}
        background = self.choice([self.color(), "transparent"])
        image |= self.some(0.5, background=background, tone_map="neutral", exposure=self.real(0.5, 2)) | self.effects()
        floor = self.some(0.4, height=self.real(-4, 0), opacity=self.real(0, 1), softness=self.real(0, 3))
        pivot = {"name": "pivot", "rotation": self.reals(-20, 20)} | self.animated(position=self.color)
        things = [self.thing() for _ in range(self.randint(3, 9))]
        return (
            {
                "include": ["_assets/library.json"],
                "image": image,
                "camera": self.camera(),
                "materials": {"base": self.material(), "instance": {"extends": "base", "color": self.color()}},
                "queues": {
                    "object": {"priority": 700, "sort": self.choice(SORTS)},
                    "alpha": {"priority": 1000, "sort": self.choice(["back_to_front", "per_pixel"])},
                },
                "objects": (self.ground() if self.flag() else []) + things + [pivot, self.model()],
            }
            | self.some(0.1, look=self.choice(["studio", "cad"]), ground=floor)
            | self.some(0.7, lights=self.lights(), time=self.real(-1, 5))
            | self.some(0.35, skybox=self.skybox(), sprites=self.sprites(), screens=[self.screen(), self.screen()])
        )

    def lights(self) -> list[Json]:
        ambient: Json = {"type": "ambient", "intensity": self.real(0.05, 0.4)}
        of_model: list[Json] = [{"type": "model", "parent": "model"}] if self.flag(0.15) else []
        return [ambient] + [self.light() for _ in range(self.randint(1, 4))] + of_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    write_assets(arguments.folder / "_assets", random.Random(arguments.seed))
    library = {"queues": {"decal": {"priority": 750, "sort": "back_to_front"}}}
    (arguments.folder / "_assets/library.json").write_text(json.dumps(library))
    for number in range(arguments.count):
        scene = SceneMaker(f"{arguments.seed}/{number}").scene()
        (arguments.folder / f"random-{number:04}.json").write_text(json.dumps(scene))


if __name__ == "__main__":
    main()
