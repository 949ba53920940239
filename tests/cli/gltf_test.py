"""What a scene or a command asks of a glTF, and what its pictures then show."""

import base64
import io
import json
import math
import struct

from end_to_end import Case, main
from PIL import Image

HALF = math.sqrt(0.5)
RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
FRONT = {"position": [0, 0, 5], "projection": "orthographic", "height": 2}


def data_uri(data):
    return "data:;base64," + base64.b64encode(data).decode()


def image_uri(color, kind):
    data = io.BytesIO()
    Image.new("RGB", (2, 2), color).save(data, kind, lossless=True)
    return data_uri(data.getvalue())


def unlit(color, **keys):
    return {"pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}, **keys}


def square(material=0, **attributes):
    return {"mode": 5, "material": material, "attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, **attributes}}


def model(**keys):
    """A square from -1 to 1 that faces +Z. Accessor 3 has its tangents."""
    corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
    data = b"".join(struct.pack("<12f", x, y, 0, 0, 0, 1, (1 + x) / 2, (1 - y) / 2, 1, 0, 0, 1) for x, y in corners)
    return {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [square()]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        "accessors": [
            {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": f"VEC{size}"}
            for offset, size in [(0, 3), (12, 3), (24, 2), (32, 4)]
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 48}],
        "buffers": [{"byteLength": len(data), "uri": data_uri(data)}],
        **keys,
    }


class Pictures(Case):
    def draw(self, *flags, mesh={}, placed={}, **keys):
        thing = {"name": "thing", "mesh": {"file": "a.gltf", **mesh}, **placed}
        self.write("s.json", {"image": {"width": 16, "height": 16}, "camera": FRONT, "objects": [thing], **keys})
        self.tessera("render", "s.json", "-o", "s.png", "--strict=all", *flags)
        return self.picture("s.png")

    def bare(self, *flags):
        self.tessera("render", "a.gltf", "-o", "a.png", "--size", "16x16", *flags)
        return self.picture("a.png").getpixel((8, 8))

    def assert_alike(self, actual, expected):
        self.assertLessEqual(max(abs(a - b) for a, b in zip(actual.tobytes(), expected.tobytes())), 1)


class Materials(Pictures):
    def test_a_bare_model_follows_double_sided(self):
        for sides, behind in (False, (0, 0, 0, 0)), (True, RED):
            self.write("a.gltf", model(materials=[unlit([1, 0, 0, 1], doubleSided=sides)]))
            self.assertEqual((self.bare("--view", "0,0"), self.bare("--view", "180,0")), (RED, behind))

    def test_a_bare_model_that_faces_away_gets_only_an_advisory(self):
        self.write("scenes/a.gltf", model(nodes=[{"mesh": 0, "rotation": [0, 1, 0, 0]}]))
        draw = "render", "scenes/a.gltf", "--size", "16x16"
        self.assertIn("doubleSided", self.tessera(*draw, "--strict").err)
        self.refused(*draw, "--strict=all", saying="doubleSided")
        for flags in ["--exclude", "name:a"], ["--set", "/objects/0/raster/cull=back"]:
            self.refused(*draw, "--strict", *flags, saying="nothing was drawn; check the camera")
        for flags in ["--update"], []:
            run = self.tessera("test", "scenes/a.gltf", "--golden", "golden", "--size", "16x16", *flags)
            self.assertIn("doubleSided", run.err)

    def test_blended_parts_are_composited_from_far_to_near(self):
        materials = [unlit(color, alphaMode="BLEND") for color in ([1, 0, 0, 1], [0, 0, 1, 1])]
        meshes = [{"primitives": [square(0)]}, {"primitives": [square(1)]}]
        nodes = [{"mesh": 0}, {"mesh": 1, "rotation": [0, 0.28, 0, 0.96]}]
        self.write("a.gltf", model(materials=materials, meshes=meshes, nodes=nodes))
        picture = self.draw()
        self.assertEqual((picture.getpixel((4, 8)), picture.getpixel((12, 8))), (BLUE, RED))

    def test_a_texture_may_be_webp(self):
        material = unlit([1, 1, 1, 1]) | {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
        textures = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
        images = [{"uri": image_uri("#0f0", "WEBP")}]
        self.write("a.gltf", model(materials=[material], textures=textures, images=images,
                                   extensionsRequired=["EXT_texture_webp"]))
        self.assertEqual(self.draw().getpixel((8, 8)), GREEN)

    def bumpy(self, slope, turn=0, **keys):
        normals = {"index": 0, "extensions": {"KHR_texture_transform": {"rotation": turn}}}
        material = {"normalTexture": normals, "pbrMetallicRoughness": {"metallicFactor": 0}}
        images = [{"uri": image_uri(slope, "PNG")}]
        self.write("a.gltf", model(materials=[material], textures=[{"source": 0}], images=images, **keys))
        return self.draw(lights=[{"type": "directional", "direction": [-1, -0.4, -1]}])

    def test_a_primitive_without_tangents_derives_them_beside_one_that_has_some(self):
        meshes = [{"primitives": [square()]}, {"primitives": [square(TANGENT=3)]}]
        nodes = [{"mesh": 0}, {"mesh": 1, "translation": [9, 0, 0]}]
        expected = self.bumpy((204, 128, 230), meshes=meshes[1:])
        self.assert_alike(self.bumpy((204, 128, 230), meshes=meshes, nodes=nodes), expected)

    def test_derived_tangents_turn_with_a_model_s_normal_map_but_not_with_a_scene_s(self):
        self.assert_alike(self.bumpy((204, 128, 230), math.pi), self.bumpy((51, 127, 230)))
        Image.new("RGB", (2, 2), (204, 128, 230)).save(self.folder / "n.png")

        def painted(**keys):
            return self.draw(placed={"material": {"normal_map": {"file": "n.png", **keys}}})

        self.assertEqual(painted(transform={"rotation": 180}), painted())
        self.assertNotEqual(painted(transform={"rotation": 180}, turns_tangents=True), painted())


class Variants(Pictures):
    def setUp(self):
        super().setUp()
        mappings = [{"material": 1, "variants": [1]}]
        primitive = square() | {"extensions": {"KHR_materials_variants": {"mappings": mappings}}}
        names = {"KHR_materials_variants": {"variants": [{"name": "usual"}, {"name": "navy"}]}}
        materials = [unlit([1, 0, 0, 1]), unlit([0, 0, 1, 1])]
        self.write("a.gltf", model(meshes=[{"primitives": [primitive]}], materials=materials, extensions=names))

    def test_a_key_or_a_flag_chooses_one(self):
        self.assertEqual([self.bare(), self.bare("--variant", "usual"), self.bare("--variant", "navy")],
                         [RED, RED, BLUE])
        self.assertEqual(self.draw(mesh={"variant": "navy"}).getpixel((8, 8)), BLUE)
        self.assertEqual(self.draw("--variant", "usual", mesh={"variant": "navy"}).getpixel((8, 8)), RED)

    def test_the_flag_passes_over_models_that_lack_it(self):
        self.write("plain.gltf", model())
        objects = [{"mesh": "plain.gltf", "position": [0, 0, -1]}, {"mesh": "a.gltf"}]
        self.assertEqual(self.draw("--variant", "navy", objects=objects).getpixel((8, 8)), BLUE)

    def test_an_unknown_one_is_refused(self):
        self.assertIn('"navy"', self.tessera("info", "a.gltf", "--variant", "nave", expect=2).err)
        run = self.tessera("info", "a.gltf", "--set", "/objects/0/mesh/variant=green", expect=2)
        self.assertIn('there is no variant "green"; the model has "usual" and "navy"', run.err)


class CamerasAndLights(Pictures):
    def setUp(self):
        super().setUp()
        lights = [{"type": "spot", "intensity": 4 * math.pi, "color": [1, 0, 1], "range": 8,
                   "spot": {"innerConeAngle": math.radians(10), "outerConeAngle": math.radians(25)}}]
        cameras = [{"type": "perspective", "perspective": {"yfov": math.radians(60), "znear": 0.5}},
                   {"name": "plan", "type": "orthographic", "orthographic": {"ymag": 2, "znear": 0, "zfar": 9}}]
        nodes = [{"mesh": 0, "children": [1, 2, 3]},
                 {"name": "side", "camera": 0, "translation": [3, 0, 1], "rotation": [0, HALF, 0, HALF],
                  "scale": [7] * 3},
                 {"camera": 1, "translation": [0, 0, 4]},
                 {"name": "lamp", "translation": [0.5, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}}]
        self.keys = {"nodes": nodes, "cameras": cameras, "extensions": {"KHR_lights_punctual": {"lights": lights}}}
        self.write("a.gltf", model(**self.keys))

    def camera(self, *arguments):
        (info,) = self.json_lines("info", *arguments)
        return json.loads(json.dumps(info["camera"]), parse_float=lambda text: round(float(text), 6))

    def test_info_lists_them(self):
        (thing,) = self.json_lines("info", "a.gltf")[0]["objects"]
        self.assertEqual([thing[key] for key in ("cameras", "lights", "variants")], [["side", "plan"], ["lamp"], []])
        self.assertIn("cameras: side, plan", self.tessera("info", "a.gltf").out)

    def test_a_camera_has_the_file_s_pose_and_lens(self):
        side = {"projection": "perspective", "position": [3, 0, 1], "target": [2, 0, 1], "up": [0, 1, 0], "fov": 60}
        self.assertEqual(self.camera("a.gltf", "--camera", "side"), side | {"near": 0.5})
        plan = self.camera("a.gltf", "--camera", "plan", "--up", "z", "--set", "/objects/0/mesh/fit=4",
                           "--set", "/objects/0/position=[1,0,0]")
        self.assertEqual([plan[key] for key in ("position", "up", "height", "far")], [[1, 8, 0], [0, 0, -1], 8, 18])
        self.assertEqual(self.camera("a.gltf", "--camera", "side", "--view", "9,9"),
                         self.camera("a.gltf", "--view", "9,9"))

    def test_a_parent_chooses_the_model(self):
        objects = [{"mesh": "a.gltf"}, {"name": "upper", "mesh": "a.gltf", "position": [0, 5, 0]}]
        self.write("s.json", {"objects": objects, "camera": {"model_camera": "side", "parent": "upper"}})
        self.assertEqual(self.camera("s.json")["position"], [3, 5, 1])
        run = self.tessera("info", "s.json", "--set", "/camera/model_camera=top", expect=2)
        self.assertIn('/camera/model_camera: the model of "upper" has no camera "top"', run.err)
        self.assertIn("s.json", run.err)
        self.assertIn("fov", self.tessera("info", "s.json", "--set", "/camera/fov=20", expect=2).err)

    def test_lights_shine_only_when_asked_for(self):
        spot = {"type": "spot", "intensity": 4, "color": "#f0f", "range": 8, "inner_angle": 10, "outer_angle": 25,
                "position": [0.5, 0, 2], "direction": [0, 0, -1]}
        expected = self.draw(lights=[spot])
        self.assertGreater(expected.getpixel((12, 8))[0], 200)
        self.assertNotEqual(self.draw(), expected)
        self.assert_alike(self.draw("--model-lights"), expected)
        self.assert_alike(self.draw(lights=[{"type": "model", "intensity": 0.5}] * 2), expected)
        large = {"position": [0, 0, 50], "projection": "orthographic", "height": 20}
        self.assert_alike(self.draw("--model-lights", placed={"scale": 10}, camera=large), expected)

    def test_asking_for_lights_that_are_not_there_is_reported(self):
        self.write("a.gltf", model())
        self.assertIn("no model has lights", self.tessera("info", "a.gltf", "--model-lights").err)
        run = self.tessera("info", "a.gltf", "--set", '/lights=[{"type": "model"}]', expect=2)
        self.assertIn("a.gltf: error: /lights/0: no whole model in the scene has lights", run.err)


if __name__ == "__main__":
    main()
