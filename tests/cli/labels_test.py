"""Labels for data sets, held against geometry and against pictures of each object alone."""

import json

import numpy
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from end_to_end import Case, halves, main, quad

# A unit is 8 pixels, and the origin is at pixel (8, 4).
FLAT = halves(objects=[
    {"name": "shelf", "class_id": 300, "tags": ["wood"], "children": [
        quad("back", "#f00", tags=["red"], extras={"kg": 2}, position=[-1, 0.25, 0]),
        quad("front", "#00f", class_id=0, position=[-0.25, 0, 1], scale=[1, 0.5, 1])]},
    quad("far", "#0f0", class_id=7, position=[0.75, 0, -95], scale=[0.5, 1, 1])])

INTRINSICS = {"fx": 50, "fy": 52, "cx": 23.2, "cy": 17.1, "width": 48, "height": 36}
HEAP = {
    "image": {"width": 48, "height": 36},
    "camera": {"position": [1, 2, 4], "intrinsics": INTRINSICS},
    "objects": [
        {"name": "ring", "mesh": "torus", "rotation": [50, 10, 0], "position": [0.3, 0.4, 1], "scale": 1.5},
        {"name": "box", "mesh": "cube", "rotation": [10, 20, 30], "scale": [1, 2, 1]},
        {"name": "ball", "mesh": "sphere", "position": [2.2, 0, 0], "scale": 1.6}]}


class Labels(Case):
    def render(self, scene, *flags):
        self.tessera("render", self.write("a.json", scene), "--buffers-only", "--strict", *flags)

    def legend(self, name):
        return {entry.get("node", entry["name"]): entry for entry in json.loads(self.files()[name + ".json"])}

    def load(self, name):
        return numpy.load(self.folder / name)

    def test_depth_in_millimetres(self):
        self.render(FLAT, "--depth", "d.png", "--depth-scale", "1000")
        self.assertEqual(sorted(self.files()), ["a.json", "d.png"])
        self.assertEqual(self.files()["d.png"][24:26], bytes([16, 0]))
        expected = numpy.zeros((8, 16))
        expected[:6, :4] = 5000
        expected[2:6, 2:10] = 4000
        assert_array_equal(numpy.array(Image.open(self.folder / "d.png")), expected)

        self.render(HEAP, "--depth", "d.png", "--depth-scale", "9999.5")
        self.render(HEAP, "--depth", "d.npy")
        assert_array_equal(numpy.array(Image.open(self.folder / "d.png")),
                           numpy.floor(self.load("d.npy").astype(float) * 9999.5 + 0.5))

    def test_classes_are_inherited(self):
        self.render(FLAT, "--classes", "c.npy")
        self.render(FLAT, "--classes", "c.png")
        expected = numpy.zeros((8, 16))
        expected[:6, :4] = 300
        expected[2:6, 2:10] = 0
        expected[:, 12:] = 7
        assert_array_equal(self.load("c.npy"), expected)
        assert_array_equal(numpy.array(self.picture("c.png"))[..., :3] @ [65536, 256, 1], expected)

    def test_a_hidden_and_cut_off_quad(self):
        self.render(FLAT | {"sprites": [{"name": "tag", "rect": [14, 6, 4, 4]}]}, "--ids", "i.npy", "--amodal")
        legend = self.legend("i.npy")
        self.assertEqual(legend["back"], {
            "id": 2, "name": "back", "pixels": 16, "box": [0, 0, 4, 6], "class_id": 300, "tags": ["wood", "red"],
            "amodal_pixels": 64, "amodal_box": [-4, -2, 8, 8], "visible_fraction": 0.25, "extras": {"kg": 2},
            "camera_from_object": [[1, 0, 0, -1], [0, -1, 0, -0.25], [0, 0, -1, 5], [0, 0, 0, 1]]})
        self.assertEqual([legend["front"][key] for key in ("visible_fraction", "class_id", "extras")], [1, 0, None])
        self.assertEqual([legend["tag"][key] for key in ("amodal_box", "camera_from_object")], [[14, 6, 4, 4], None])

    def test_amodal_labels_are_those_of_each_object_alone_in_a_larger_picture(self):
        self.render(HEAP, "--ids", "i.npy", "--amodal", "--amodal-masks", "m.npy")
        wider = INTRINSICS | {"cx": 71.2, "cy": 53.1, "width": 144, "height": 108}
        large = HEAP | {"image": {"width": 144, "height": 108}, "camera": HEAP["camera"] | {"intrinsics": wider}}
        legend = self.legend("i.npy")
        self.assertEqual(self.load("m.npy").shape, (3, 36, 48))
        for mask, (name, entry) in zip(self.load("m.npy"), legend.items()):
            self.render(HEAP, "--only", f"name:{name}", "--ids", "alone.npy")
            assert_array_equal(mask, self.load("alone.npy") > 0)
            self.render(large, "--only", f"name:{name}", "--ids", "alone.npy")
            alone = self.legend("alone.npy")[name]
            self.assertEqual(entry["amodal_pixels"], alone["pixels"])
            assert_array_equal(numpy.add(entry["amodal_box"], [48, 36, 0, 0]), alone["box"])
        self.assertLess(legend["box"]["visible_fraction"], 0.9)
        self.assertGreater(legend["ball"]["amodal_box"][0] + legend["ball"]["amodal_box"][2], 48)

    def test_a_floor_that_passes_under_the_camera_ends_at_the_margin(self):
        floor = {"name": "floor", "mesh": "plane", "scale": 1e4}
        self.render(HEAP | {"objects": [floor]}, "--ids", "i.npy", "--amodal")
        x, y, width, height = self.legend("i.npy")["floor"]["amodal_box"]
        self.assertEqual((x, width, y + height), (-1024, 48 + 2048, 36 + 1024))

    def test_nodes_share_their_object(self):
        self.write("m.obj", "v -2 0 0\nv 0 0 0\nv 0 1 0\nv -2 1 0\nv .5 0 0\nv .5 1 0\n"
                            "o wall\nf 1 2 3 4\no door\nf 2 5 6 3\n")
        self.render(halves(objects=[{"mesh": "m.obj", "class_id": 4}]), "--nodes", "n.npy", "--amodal")
        self.assertEqual({node: (e["amodal_box"], e["class_id"]) for node, e in self.legend("n.npy").items()},
                         {"wall": ([-8, -4, 16, 8], 4), "door": ([8, -4, 4, 8], 4)})

    def test_the_pose_takes_every_pixel_back_to_the_mesh(self):
        self.write("m.obj", "v 100 50 7\nv 102 50 7\nv 100 52 7\nf 1 2 3\n")
        child = {"name": "m", "mesh": "m.obj", "position": [-100.5, -50.5, -7]}
        self.render(HEAP | {"objects": [{"rotation": [10, 20, 30], "scale": 1.5, "children": [child]}]},
                    "--ids", "i.npy", "--depth", "d.npy")
        y, x = numpy.nonzero(self.load("i.npy"))
        z = self.load("d.npy")[y, x]
        seen = [(x - 23.2) / 50 * z, (y - 17.1) / 52 * z, z, numpy.ones_like(z)]
        points = numpy.linalg.solve(self.legend("i.npy")["m"]["camera_from_object"], seen)
        assert_allclose(points[2], 7, atol=1e-4)
        assert_allclose(points[:2].min(axis=1), [100, 50], atol=0.03)

    def test_flags_that_would_do_nothing_are_refused(self):
        self.write("a.json", FLAT)
        for words, saying in [
            ("--buffers-only", "needs a buffer"),
            ("--buffers-only --ids i.npy -o a.png", "cannot be used with -o"),
            ("--amodal --depth d.npy", "needs --ids or --nodes"),
            ("--depth-scale 1000 --depth d.npy", "ends in .png"),
            ("--depth-scale 0 --depth d.png", "--depth-scale"),
            ("--amodal-masks m.png", ".npy"),
            ("--set /objects/0/class_id=1.5", "whole number"),
        ]:
            with self.subTest(words):
                self.refused("render", "a.json", *words.split(), saying=saying)


if __name__ == "__main__":
    main()
