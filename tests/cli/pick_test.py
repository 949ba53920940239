"""tessera pick, tessera explain and render's buffers, read back with numpy."""

import json
import subprocess

import numpy
from end_to_end import PROGRAM, TIMEOUT, Case, halves, main, quad

HOUSE_OBJ = """mtllib house.mtl
v -1 -0.5 0\nv 0 -0.5 0\nv 0 0.5 0\nv -1 0.5 0\nv 1 -0.5 0\nv 1 0.5 0
o door\nusemtl wood\nf 1 2 3 4
o wall\nusemtl brick\nf 2 5 6 3
"""


def names(answer):
    return [hit["object"] for hit in answer["hits"]]


def rotation_of(vector):
    """Rodrigues' formula."""
    angle = numpy.linalg.norm(vector)
    cross = numpy.cross(numpy.eye(3), numpy.array(vector) / angle)
    return numpy.eye(3) + numpy.sin(angle) * cross + (1 - numpy.cos(angle)) * cross @ cross


class Picks(Case):
    def setUp(self):
        super().setUp()
        scene = halves()
        scene["objects"][0].update(tags=["warm"], extras={"sku": [1, "a"]})
        scene["objects"].append(quad("back", "#0f0", position=[0, 0, -1], scale=[4, 0.5, 1]))
        self.write("a.json", scene)

    def pick(self, *flags, **options):
        return [json.loads(line) for line in self.tessera("pick", "a.json", *flags, **options).out.splitlines()]

    def test_a_line_for_each_query(self):
        first, second = self.pick("--pixel", "1,2", "--pixel", "12,7", "--exclude", "name:right")
        self.assertEqual(second, {"x": 12, "y": 7, "hits": []})
        hit = {"object": "left", "id": 1, "ancestors": [], "node": None, "part": None, "triangle": 0, "distance": 5,
               "depth": 5, "position": [-0.8125, 0.1875, 0], "normal": [0, 0, 1], "uv": [0.1875, 0.6875],
               "barycentric": [0.5, 0.3125, 0.1875], "tags": ["warm"], "through": [], "extras": {"sku": [1, "a"]}}
        self.assertEqual(first, {"x": 1, "y": 2, "hits": [hit]})

    def test_all_and_rect(self):
        self.assertEqual(names(self.pick("--pixel", "1,3", "--all")[0]), ["left", "back"])
        seen = self.pick("--rect", "6,0,5,2")[0]["hits"]
        self.assertEqual([(hit["object"], hit["pixels"]) for hit in seen], [("right", 6), ("left", 4)])

    def test_a_ray(self):
        (answer,) = self.pick("--ray", "-0.5,0.1,-3,0,0,2")
        self.assertEqual((answer["origin"], names(answer), answer["hits"][0]["distance"]),
                         ([-0.5, 0.1, -3], ["back"], 2))
        self.assertEqual(names(self.pick("--ray", "-0.5,0.1,-3,0,0,2", "--all")[0]), ["back", "left"])
        self.refused("pick", "a.json", "--ray", "0,0,0,0,0,0", saying="not zero")

    def test_a_file_of_queries(self):
        self.write("q.txt", "1,1\r\n\r\n# a comment\r\n 12 , 1".encode("utf-16"))
        self.assertEqual([names(answer) for answer in self.pick("--queries", "q.txt")], [["left"], ["right"]])
        self.write("q.txt", "1,1\n1,99\n")
        self.refused("pick", "a.json", "--queries", "q.txt", saying="q.txt:2: error")

    def test_standard_input_is_answered_line_by_line_and_survives_bad_lines(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = ["timeout", str(TIMEOUT), PROGRAM, "pick", "a.json", "--queries", "-"]
        with subprocess.Popen(command, cwd=self.folder, **pipes) as server:

            def ask(line):
                server.stdin.write(line + b"\n")
                server.stdin.flush()
                return json.loads(server.stdout.readline())

            self.assertEqual(names(ask(b"1,1")), ["left"])
            for bad in b"one,two", b"16,0", b"\xff" * 100_000:
                self.assertIn("error", ask(bad))
            self.assertEqual(names(ask(b"12,1\r")), ["right"])
            server.stdin.close()
            self.assertIn(b":3: error", server.stderr.read())
            self.assertEqual(server.wait(), 2)

    def test_lines_that_arrive_together_are_answered_in_order(self):
        lines = b"1,1\n# a comment\n12,1\n" * 4000 + b"99,1\n1,1"
        run = self.tessera("pick", "a.json", "--queries", "-", input=lines, expect=2)
        answers = [json.loads(line) for line in run.out.splitlines()]
        self.assertEqual([answer.get("x") for answer in answers], [1, 12] * 4000 + [None, 1])
        self.assertIn(':12001: error: "99,1": pixel 99,1 is outside', run.err)

    def test_annotate(self):
        self.pick("--size", "200x100", "--pixel", "50,50", "--annotate", "out/picked.png")
        picture = self.picture("out/picked.png")
        self.assertNotEqual(picture.getpixel((99, 90)), (255, 0, 0, 255))
        self.assertEqual(picture.getpixel((100, 90)), (0, 0, 255, 255))

    def test_refusals(self):
        self.refused("pick", "a.json", saying="--pixel")
        self.refused("pick", "a.json", "--pixel", "1,1", "--pixel", "16,0", saying="0,0 to 15,7")
        self.refused("pick", "a.json", "--pixel", "1.5,1", saying="--pixel")
        self.refused("pick", "a.json", "--rect", "9,0,9,1", saying="outside the picture")
        self.refused("pick", "a.json", "--pixel", "1,1", "--annotate", "a.json", saying="a.json")
        self.refused("pick", "-", "--queries", "-", saying="standard input")
        self.refused("explain", "a.json", "--pixel", "0,8", saying="outside the picture")
        self.refused("render", "a.json", "--triangles", "t.png", saying='".npy"')

    def test_explain(self):
        answer = self.json_lines("explain", "a.json", "--pixel", "1,3")[0]
        self.assertEqual(answer["color"], "#ff0000")
        events = [(event["object"], event["queue"], event["depth"], event["outcome"]) for event in answer["events"]]
        self.assertEqual(events, [("left", "object", 5, "drawn"), ("back", "object", 6, "depth-failed")])
        self.assertRegex(self.tessera("explain", "a.json", "--pixel", "1,3").out, r"back .* depth-failed +#ff0000")


class Buffers(Case):
    def load(self, name, dtype, shape):
        array = numpy.load(self.folder / name)
        self.assertEqual((array.dtype, array.shape), (dtype, shape))
        return array

    def test_every_format(self):
        self.write("house.obj", HOUSE_OBJ)
        self.write("house.mtl", "newmtl brick\nKd 1 0 0\nnewmtl wood\nKd 0 1 0\n")
        house = {"name": "house", "mesh": "house.obj", "position": [0, 0.25, 0], "rotation": [-30, 0, 0]}
        self.write("a.json", halves(objects=[*[{}] * 69999, house]))
        self.tessera("render", "a.json", "--samples", "4", "--ids", "i.npy", "--nodes", "n.npy", "--depth", "d.npy",
                     "--normals", "s.npy", "--triangles", "t.npy")
        self.tessera("render", "a.json", "--ids", "i.png", "--depth", "d.pfm", "--normals", "s.png")
        self.tessera("render", "a.json", "--depth", "d.png")

        covered = numpy.zeros((8, 16), bool)
        covered[:5] = True
        ids = self.load("i.npy", numpy.uint32, (8, 16))
        numpy.testing.assert_array_equal(ids, covered * 70000)
        numpy.testing.assert_array_equal(numpy.array(self.picture("i.png"))[..., :3] @ [65536, 256, 1], ids)
        [entry] = json.loads(self.files()["i.png.json"])
        self.assertEqual([entry[key] for key in ("id", "name", "pixels", "box")], [70000, "house", 80, [0, 0, 16, 5]])

        nodes = self.load("n.npy", numpy.uint32, (8, 16))
        node_of = {entry["id"]: entry["node"] for entry in json.loads(self.files()["n.npy.json"])}
        self.assertEqual([node_of[nodes[2, x]] for x in (1, 14)], ["door", "wall"])
        triangles = self.load("t.npy", numpy.int32, (8, 16))
        self.assertEqual([set(triangles[:, :8].flat), set(triangles[:, 8:].flat)], [{-1, 0, 1}, {-1, 2, 3}])

        depth = self.load("d.npy", numpy.float32, (8, 16))
        above_centre = (3.5 - numpy.arange(8))[:, None] / 8 - 0.25
        numpy.testing.assert_allclose(depth, covered * (5 + above_centre * numpy.tan(numpy.radians(30))), rtol=1e-6)
        self.assertEqual(self.files()["d.pfm"], b"Pf\n16 8\n-1.0\n" + depth[::-1].tobytes())
        self.assertEqual([self.picture("d.png").getpixel((0, y))[0] for y in (0, 4, 5)], [32, 255, 0])

        normals = self.load("s.npy", numpy.float32, (8, 16, 3))
        numpy.testing.assert_allclose(normals, covered[..., None] * [0, 0.5, 0.75**0.5], atol=1e-6)
        self.assertEqual(self.picture("s.png").getpixel((0, 0)), (128, 191, 238, 255))

    def test_a_calibrated_camera_follows_the_pinhole_formula(self):
        fx, fy, cx, cy = 210.5, 190.25, 83.3, 51.7
        rotation, translation = rotation_of([0.4, -2.1, 0.7]).round(5), numpy.array([0.3, -0.2, 4])
        camera = {
            "intrinsics": {"fx": fx, "fy": fy, "cx": cx, "cy": cy, "width": 160, "height": 120},
            "extrinsics": [*numpy.c_[rotation, translation].tolist(), [0, 0, 0, 1]],
        }
        room = {"mesh": "cube", "scale": 20, "raster": {"cull": "front"}}
        self.write("a.json", {"image": {"width": 160, "height": 120}, "camera": camera, "objects": [room]})

        def pinhole(point):
            x, y, z = rotation @ point + translation
            return numpy.array([fx * x / z + cx, fy * y / z + cy])

        for scale in 1, 2:
            flags = ["--size", f"{160 * scale}x{120 * scale}", "--pixel=0,0", "--pixel=159,7", "--pixel=60,119"]
            for answer in self.json_lines("pick", "a.json", *flags):
                position = answer["hits"][0]["position"]
                self.assertAlmostEqual(numpy.abs(position).max(), 10)
                numpy.testing.assert_allclose(
                    (pinhole(position) + 0.5) * scale - 0.5, [answer["x"], answer["y"]], atol=1e-6
                )

        # The rasterizer itself: a point 0.01 pixel to either side of a pixel's corner must land on that side.
        corners = {(20, 30): (19.51, 29.51), (99, 9): (99.49, 9.49), (149, 110): (149.49, 109.51)}
        seen = [[3 * (u - cx) / fx, 3 * (v - cy) / fy, 3] for u, v in corners.values()]
        points = [numpy.linalg.solve(rotation, point - translation) for point in seen]
        self.write("p.obj", "".join(f"v {x} {y} {z}\n" for x, y, z in points) + "p 1 2 3\n")
        self.tessera("render", "a.json", "--set", '/objects=[{"mesh": "p.obj"}]', "--ids", "i.npy")
        self.assertEqual({(x, y) for y, x in numpy.argwhere(numpy.load(self.folder / "i.npy"))}, set(corners))


if __name__ == "__main__":
    main()
