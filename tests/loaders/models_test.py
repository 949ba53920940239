"""Models whose picture depends on how they are read, each beside a plain twin."""

import struct

from PIL import Image

from end_to_end import Case, main

CORNERS = "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvn 0 0 1\nvn 0 0 -1\n"
PAINT = "newmtl grey\nKd 0.5 0.5 0.5\nnewmtl red\nKd 1 0 0\n"


class Models(Case):
    def drawn(self, name, content, *flags):
        self.write("paint.mtl", PAINT)
        self.write(name, content)
        self.tessera("render", name, "--size", "24x24", "-o", "out.png", "--strict=all", *flags)
        return self.picture("out.png").tobytes()

    def test_a_doubled_face_shows_the_side_that_faces_the_camera(self):
        # The twins are cut along different diagonals, and share a normal.
        front = "usemtl red\nf 1//1 2//1 3//1 4//1\n"
        doubled = CORNERS + "usemtl grey\nf 4//1 3//1 2//1 1//1\n" + front
        for view, side in ("20,10", front), ("160,10", "usemtl grey\nf 4//2 3//2 2//2 1//2"):
            with self.subTest(view):
                self.assertEqual(self.drawn("a.obj", doubled, "--view", view),
                                 self.drawn("b.obj", CORNERS + side, "--view", view))

    def test_twins_may_be_cut_into_different_triangles(self):
        start = CORNERS + "v -0.5 0.7 0\nv -0.5 0.3 0\n"
        for front, back in (("f 1 2 3 4", "f 3 2 1\nf 4 3 1"),
                            ("f 1 2 3 4", "f 4 3 2\nf 4 2 1"),
                            ("f 1 2 3\nf 4 5 6\nf 1 3 4\nf 1 4 6", "f 4 3 2\nf 4 2 1"),
                            ("f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 6", "f 2 1 6\nf 2 6 5\nf 2 5 4\nf 2 4 3")):
            with self.subTest(front=front, back=back):
                red = f"usemtl red\n{front}\n"
                self.assertEqual(self.drawn("a.obj", f"{start}usemtl grey\n{back}\n{red}", "--view", "0,0"),
                                 self.drawn("b.obj", start + red, "--view", "0,0"))

    def test_the_halves_of_a_solid_are_no_twins(self):
        # It is inside out, so as twins its near faces would be culled.
        self.drawn("a.obj", CORNERS + "v 1 1 1\nusemtl red\nf 1 2 4\nf 2 5 4\nf 5 2 1\nf 4 5 1\n")
        (pick,) = self.json_lines(*"pick a.obj --size 24x24 --view 0,0 --pixel 13,13".split())
        self.assertEqual(pick["hits"][0]["triangle"], 2)

    def test_computed_normals_of_twins_point_to_their_fronts(self):
        self.write("a.obj", CORNERS + "usemtl red\nf 4//1 3//1 2//1 1//1\nf 1//1 2//1 3//1 4//1\n")
        self.write("b.obj", CORNERS + "usemtl red\nf 4 3 2 1\n")
        scenes = [{"objects": [{"mesh": {"file": file, "shading": "flat"}, "raster": {"cull": "none"}}]}
                  for file in ("a.obj", "b.obj")]
        self.assertEqual(*(self.drawn("a.json", scene, "--view", "160,10") for scene in scenes))

    def test_faces_without_a_twin_keep_both_sides_and_their_numbers(self):
        self.drawn("a.obj", CORNERS + "usemtl red\nf 1 2 3\nf 3 2 1\nf 1 3 4\n")
        (model,) = self.json_lines("info", "a.obj")[0]["objects"]
        self.assertEqual([part["name"] for part in model["parts"]], ["red"])
        for view, triangles in ("0,0", [2, 0]), ("180,0", [1, 2]):
            picks = self.json_lines(*f"pick a.obj --size 24x24 --view {view} --pixel 9,12 --pixel 14,12".split())
            self.assertEqual([pick["hits"][0]["triangle"] for pick in picks], triangles)

    def test_a_node_that_is_chosen_without_its_twin_keeps_both_sides(self):
        back = "o back\nusemtl red\nf 4 3 2 1\n"
        self.write("a.obj", CORNERS + "o front\nusemtl grey\nf 1 2 3 4\n" + back)
        self.write("b.obj", CORNERS + back)
        scenes = [{"objects": [{"mesh": {"file": file, "node": "back"}, "raster": {"cull": "none"}}]}
                  for file in ("a.obj", "b.obj")]
        self.assertEqual(*(self.drawn("a.json", scene, "--view", "20,10") for scene in scenes))

    def test_the_faces_where_smooth_solids_touch_bend_no_normal(self):
        # Two pyramids, base to base.
        sides = "".join(f"f {i} {i % 4 + 1} 5\nf {i % 4 + 1} {i} 6\n" for i in range(1, 5))
        solid = CORNERS + "v .5 .5 1\nv .5 .5 -1\nusemtl grey\ns 1\n" + sides
        self.assertEqual(self.drawn("a.obj", solid + "f 4 3 2 1\nf 1 2 3 4\n"), self.drawn("b.obj", solid))

    def test_twins_are_found_in_a_large_model(self):
        strip = "".join(f"v {i / 3000} 0 0\nv {i / 3000} 1 0\n" for i in range(3001))
        front = "usemtl red\n" + "".join(f"f {i} {i + 2} {i + 3} {i + 1}\n" for i in range(1, 6000, 2))
        back = "usemtl grey\n" + "".join(f"f {i + 1} {i + 3} {i + 2} {i}\n" for i in range(1, 6000, 2))
        start = "mtllib paint.mtl\n" + strip
        self.assertEqual(self.drawn("a.obj", start + back + front), self.drawn("b.obj", start + front))
        halves = [f"f {i + 1} {i + 3} {i + 2}\n" for i in range(1, 6000, 2)]
        halves += [f"f {i + 1} {i + 2} {i}\n" for i in range(1, 6000, 2)]
        back = "usemtl grey\n" + "".join(halves)
        self.assertEqual(self.drawn("a.obj", start + back + front), self.drawn("b.obj", start + front))

    def test_colours_may_be_linear(self):
        self.write("paint.mtl", PAINT)
        self.write("a.obj", CORNERS + "usemtl grey\nf 1 2 3 4\n")
        self.write("b.obj", "v 0 0 0 .5 .5 .5\nv 1 0 0 .5 .5 .5\nv 1 1 0 .5 .5 .5\nv 0 1 0 .5 .5 .5\nf 1 2 3 4\n")
        meshes = [{"file": file, "color_space": space} for file in ("a.obj", "b.obj") for space in ("srgb", "linear")]
        self.write("a.json", {
            "image": {"width": 4, "height": 1},
            "camera": {"position": [2, 0.5, 5], "target": [2, 0.5, 0], "projection": "orthographic", "height": 1},
            "lights": [{"type": "ambient", "intensity": 1}],
            "objects": [{"mesh": mesh, "position": [x, 0, 0]} for x, mesh in enumerate(meshes)],
        })
        self.tessera("render", "a.json")
        for level, expected in zip(self.picture("a.png").getchannel("R").tobytes(), [127.5, 187.5] * 2):
            self.assertAlmostEqual(level, expected, delta=0.5)


class Heightmaps(Case):
    def tile(self, codes, **keys):
        """Two columns for each code, on a terrain that is 100 high. Pixel x of the picture looks down on code x."""
        row = b"".join(2 * code.to_bytes(3, "big") for code in codes)
        Image.frombytes("RGB", (2 * len(codes), 2), 2 * row).save(self.folder / "tile.png")
        self.write("a.json", {
            "image": {"width": len(codes), "height": 1},
            "camera": {"position": [0, 200, 0], "up": [0, 0, -1], "projection": "orthographic", "height": 2},
            "objects": [{"mesh": {"heightmap": "tile.png", "size": [2 * len(codes) - 1, 100, 4], **keys}}],
        })

    def heights(self):
        picks = self.json_lines("pick", "a.json", "--pixel", "0,0", "--pixel", "1,0", "--pixel", "2,0", "--strict=all")
        return [round(pick["hits"][0]["position"][1], 3) for pick in picks]

    def test_elevations_are_decoded(self):
        metres = -10, 255.5, 490
        for encoding, codes in (("terrarium", [int((height + 32768) * 256) for height in metres]),
                                ("terrain_rgb", [int((height + 10000) * 10) for height in metres])):
            with self.subTest(encoding):
                self.tile(codes, encoding=encoding)
                self.assertEqual(self.heights(), [0, 53.1, 100])
                self.tile(codes, encoding=encoding, range=[-100, 900])
                self.assertEqual(self.heights(), [9, 35.55, 59])
                self.tile(codes, encoding=encoding, range=[0, 900])
                self.refused("info", "a.json", "--strict", saying="cut off")

    def test_a_tiff_may_hold_elevations(self):
        self.tile([0, 0, 0], heightmap="tile.tif")
        for mode, samples, tags, heights in (("F", (-10, 90, 490), {}, [0, 20, 100]),
                                             ("I", (-10, 90, 490), {}, [0, 20, 100]),
                                             ("F", (0.2, 0.4, 0.6), {}, [20, 40, 60]),
                                             ("F", (7, float("nan"), 5), {}, [100, 0, 0]),
                                             ("F", (7, -500, 5), {42113: "-500"}, [100, 0, 0]),
                                             ("F", (-9999, -9999, -9999), {}, [0, 0, 0]),
                                             ("I;16", (500, 65535, 100), {42113: "65535"}, [100, 0, 0])):
            with self.subTest(mode=mode, samples=samples):
                row = b"".join(2 * struct.pack({"I;16": "<H"}.get(mode, mode.lower()), sample) for sample in samples)
                Image.frombytes(mode, (6, 2), 2 * row).save(self.folder / "tile.tif", tiffinfo=tags)
                self.assertEqual(self.heights(), heights)

    def test_a_range_applies_to_a_tiff_s_elevations(self):
        for mode, samples, heights in (("F", (-100, 100, 500), [0, 20, 60]), ("I", (300, -9999, 900), [40, 0, 100]),
                                       ("F", (0, 1, 0), [10, 10.1, 10])):
            with self.subTest(mode=mode, samples=samples):
                row = b"".join(2 * struct.pack(mode.lower(), sample) for sample in samples)
                Image.frombytes(mode, (6, 2), 2 * row).save(self.folder / "tile.tif")
                self.tile([0, 0, 0], heightmap="tile.tif", range=[-100, 900])
                self.assertEqual([round(height, 2) for height in self.heights()], heights)
                self.tile([0, 0, 0], heightmap="tile.tif", range=[0.5, 400])
                self.refused("info", "a.json", "--strict", saying="cut off")

    def test_colours_get_an_advisory_until_their_encoding_is_given(self):
        self.tile([0xFF0000, 0x00FF00, 0x0000FF])
        self.assertIn("terrarium", self.tessera("info", "a.json", "--strict").err)
        self.refused("info", "a.json", "--strict=all", saying="tile.png")
        self.tile([0xFF0000, 0x00FF00, 0x0000FF], encoding="brightness")
        self.assertEqual(self.heights(), [21.26, 71.52, 7.22])

    def test_a_range_needs_elevations(self):
        self.tile([0, 0, 0], range=[0, 1])
        self.refused("info", "a.json", saying='a "range" needs elevations')


if __name__ == "__main__":
    main()
