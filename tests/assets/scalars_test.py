"""Data on meshes, seen in a row of five pixels whose centres lie at x = 0 to 4."""

from end_to_end import TRIANGLE_OBJ, Case, main

STRIP = {"positions": [[-1, -1, 0], [5, -1, 0], [5, 1, 0], [-1, 1, 0], [2, 9, 0]], "triangles": [[0, 1, 2], [0, 2, 3]]}
VIRIDIS = [(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)]
GREY = (128, 128, 128)


def ply(vertices, faces):
    return "\n".join(["ply", "format ascii 1.0", f"element vertex {len(vertices)}",
                      *(f"property double {name}" for name in ("x", "y", "z", "Time")), f"element face {len(faces)}",
                      "property list uchar int vertex_indices", "property float stress", "end_header",
                      *vertices, *faces, ""])


class Scalars(Case):
    def scene(self, mesh, **scalars):
        self.write("a.json", {
            "image": {"width": 5, "height": 1},
            "camera": {"position": [2, 0.1, 5], "target": [2, 0.1, 0], "projection": "orthographic", "height": 1},
            "objects": [{"mesh": mesh | {"scalars": {"bar": False, **scalars}},
                         "material": {"type": "unlit", "color": "#f00", "uv_scale": 3}}],
        })

    def expect(self, colors, mesh, **scalars):
        self.scene(mesh, **scalars)
        self.tessera("render", "a.json", "--strict=all")
        row = list(self.picture("a.png").convert("RGB").getdata())
        self.assertLessEqual(max(abs(a - b) for pair in zip(row, colors) for a, b in zip(*pair)), 1, row)

    def test_the_value_is_interpolated_and_not_the_colour(self):
        self.expect(VIRIDIS, STRIP, name="x", range=[0, 4])
        self.expect([VIRIDIS[i] for i in (0, 0, 2, 4, 4)], STRIP, name="x", range=[1, 3])

    def test_the_default_range_is_that_of_what_is_drawn(self):
        self.expect([(level, 0, 0) for level in (40, 80, 120, 160, 200)], STRIP, values=[7, 9, 9, 7, 1000],
                    color_map=["#000", "#f00000"])
        self.expect([VIRIDIS[2]] * 5, STRIP, name="z")

    def test_triangles_may_have_values_and_data_may_be_missing(self):
        self.expect([VIRIDIS[4]] * 3 + [VIRIDIS[0]] * 2, STRIP, values=[1, 2])
        self.expect([GREY] * 3 + [VIRIDIS[4]] * 2, STRIP, values=[1, 1, 1, None, 1], range=[0, 1])

    def test_ply_properties_keep_their_precision(self):
        start = 1_400_000_000
        corners = [f"{x} {y} 0 {start + x}" for x, y, _ in STRIP["positions"]]
        self.write("mesh.ply", ply(corners, ["3 0 1 2 5", "3 0 2 3 -5"]))
        self.expect(VIRIDIS, {"file": "mesh.ply"}, name="Time", range=[start, start + 4])
        self.expect([VIRIDIS[0]] * 3 + [VIRIDIS[4]] * 2, {"file": "mesh.ply"}, name="stress")
        self.write("cloud.ply", ply(["nan 0 0 99", *(f"{x} 0.1 0 {x}" for x in range(5))], []))
        self.scene({"file": "cloud.ply"}, name="time")
        self.tessera("render", "a.json")
        self.assertEqual(list(self.picture("a.png").convert("RGB").getdata()), VIRIDIS)
        self.refused("info", "mesh.ply", "--scalars", "strain", saying='"stress"')

    def test_nodes_share_the_range_of_their_file(self):
        corners = "".join(f"v {x} {y} 0\n" for x, y, _ in STRIP["positions"])
        self.write("a.obj", corners + "o near\nf 1 2 3 4\no far\nf 3 5 4\n")
        self.expect([(28, 28, 28)] * 5, {"file": "a.obj", "node": "near"}, name="y", color_map=["#000", "#fff"])

    def test_the_bar_shows_the_map(self):
        self.write("a.obj", TRIANGLE_OBJ)
        flags = "--size 240x200 --scalars x --color-map gray --range -1,1 --only kind:2d".split()
        self.tessera("render", "a.obj", *flags)
        for x in 14, 104, 193:
            self.assertAlmostEqual(self.picture("a.png").getpixel((x, 167))[0], 255 * (x - 13.5) / 180, delta=1.5)
        self.assertLess(min(self.picture("a.png").crop((14, 173, 40, 189)).tobytes()), 100)

    def test_refusals(self):
        for scalars, saying in [({"values": [1, 2, 3]}, "has 5 positions and 2 triangles"), ({}, '"name" or "values"'),
                                ({"name": "heat"}, 'no data called "heat"'), ({"values": [None, None]}, "is a number"),
                                ({"name": "x", "range": [1, 1]}, "/scalars/range"),
                                ({"name": "x", "color_map": ["#000"]}, "two or more")]:
            self.scene(STRIP, **scalars)
            self.refused("info", "a.json", saying=saying)
        self.refused("info", "a.json", "--scalars", "x", saying="for a model file")


if __name__ == "__main__":
    main()
