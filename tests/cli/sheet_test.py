"""Views, sizes, contact sheets and captions."""

import numpy as np
from end_to_end import Case, main

BRICK = {"camera": {"projection": "orthographic"}, "image": {"width": 100, "height": 100, "background": "#fff"},
         "objects": [{"mesh": "cube", "scale": [4, 2, 1], "position": [7, 0, 3],
                      "material": {"type": "unlit", "color": "#f00"}}]}


class Sheets(Case):
    def setUp(self):
        super().setUp()
        self.write("brick.json", BRICK)

    def pixels(self, name):
        return np.asarray(self.picture(name).convert("RGBA"))

    def extent(self, name):
        red = self.pixels(name)[..., 1] == 0
        return red.any(axis=0).sum(), red.any(axis=1).sum()

    def test_views_have_one_scale_and_the_largest_fills_its_picture(self):
        self.tessera("render", "brick.json", "--views", "front,right,top,180:0")
        extents = [self.extent(f"brick-{view}.png") for view in ("front", "right", "top", "180:0")]
        np.testing.assert_allclose(extents, [(90, 45), (22.5, 45), (90, 22.5), (90, 45)], atol=1)

    def test_a_sheet_holds_the_pictures_row_by_row(self):
        views = ["front", "right", "iso"]
        self.tessera("render", "brick.json", "--views", ",".join(views))
        self.tessera("render", "brick.json", "--views", ",".join(views), "--sheet", "2x2")
        front, right, iso = (self.pixels(f"brick-{view}.png") for view in views)
        expected = np.vstack([np.hstack([front, right]), np.hstack([iso, np.full_like(iso, 255)])])
        np.testing.assert_array_equal(self.pixels("brick.png"), expected)

    def test_each_size_equals_that_size_alone(self):
        lines = self.json_lines("render", "brick.json", "--sizes", "16,40x30", "--json")
        self.assertEqual([line["size"] for line in lines], ["16x16", "40x30"])
        self.tessera("render", "brick.json", "--size", "40x30")
        np.testing.assert_array_equal(self.pixels("brick-40x30.png"), self.pixels("brick.png"))

    def test_a_caption_is_a_strip_below_the_picture(self):
        self.tessera("render", "brick.json", "-o", "plain.png")
        self.tessera("render", "brick.json", "--caption", "-o", "default.png")
        self.tessera("render", "brick.json", "--caption", "brick", "-o", "given.png")
        captioned = self.pixels("default.png")
        np.testing.assert_array_equal(captioned, self.pixels("given.png"))
        np.testing.assert_array_equal(captioned[:100], self.pixels("plain.png"))
        [ink] = np.nonzero((captioned[100:, :, 0] < 200).any(axis=0))
        self.assertAlmostEqual(ink.min() + ink.max(), 99, delta=3)

    def test_a_bad_input_leaves_its_cell_blank_and_more_pictures_make_more_sheets(self):
        self.write("bad.json", "{")
        self.write("other.json", BRICK)
        inputs = ["bad.json", "brick.json", "other.json"]
        lines = self.json_lines("render", *inputs, "--sheet", "2x1", "-o", "{sheet}.png", "--json", expect=2)
        self.assertEqual([(line["status"], *line["outputs"]) for line in lines],
                         [("error", "0000.png"), ("ok", "0000.png"), ("ok", "0001.png")])
        np.testing.assert_array_equal(self.pixels("0000.png"), np.roll(self.pixels("0001.png"), 100, axis=1))
        self.refused("render", *inputs, "--sheet", "2x1", "-o", "all.png", saying="put {sheet} in the name")

    def test_default_names_count_the_sheets_only_if_they_must(self):
        self.write("other.json", BRICK)
        for inputs, views, names in [
            (["brick.json"], "front,top,iso", ["brick-0000.png", "brick-0000.png", "brick-0001.png"]),
            (["brick.json", "other.json"], "front,top", ["brick.png", "brick.png", "other.png", "other.png"]),
        ]:
            lines = self.json_lines("render", *inputs, "--views", views, "--sheet", "2x1", "--json")
            self.assertEqual([line["outputs"][0] for line in lines], names)

    def test_refusals(self):
        for flags, saying in [
            (["--views", "front,behind"], "expected front, right"),
            (["--views", "top", "--view", "1,2"], "--views cannot be used"),
            (["--sizes", "8,8"], "a {size} of its own"),
            (["--sizes", "8", "--size", "8x8"], "--sizes cannot be used"),
            (["--sheet", "0x2"], "COLUMNSxROWS"),
            (["--sheet", "200x1"], "the sheet would be 20000x100"),
            (["--caption", "{size}"], "needs --sizes"),
        ]:
            with self.subTest(flags):
                self.refused("render", "brick.json", *flags, saying=saying)


if __name__ == "__main__":
    main()
