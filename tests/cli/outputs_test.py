"""JPEG pictures, and the preview of ids."""

import itertools

from PIL import Image, ImageChops

from end_to_end import Case, halves, main, quad


class Jpeg(Case):
    def setUp(self):
        super().setUp()
        ball = {"mesh": "sphere", "material": {"color": "#c84", "opacity": 0.7}}
        self.write("a.json", {"image": {"width": 45, "height": 37, "background": "transparent"}, "objects": [ball]})

    def test_it_is_the_picture_on_white(self):
        self.tessera("render", "a.json", "-o", "a.JPEG", "--quality", "100")
        self.tessera("render", "a.json", "-o", "white.png", "--background", "#fff")
        with Image.open(self.folder / "a.JPEG") as image:
            self.assertEqual(image.format, "JPEG")
        difference = ImageChops.difference(self.picture("a.JPEG"), self.picture("white.png"))
        self.assertLessEqual(max(difference.tobytes()), 5)

    def test_quality_sets_the_size(self):
        for name, flags in {"low": ["--quality", "20"], "usual": [], "92": ["--quality", "92"]}.items():
            self.tessera("render", "a.json", "-o", f"{name}.jpg", *flags)
        files = self.files()
        self.assertEqual(files["usual.jpg"], files["92.jpg"])
        self.assertLess(len(files["low.jpg"]), len(files["usual.jpg"]))

    def test_one_that_is_cut_short_is_drawn_again(self):
        self.tessera("render", "a.json", "-o", "a.jpg")
        whole = self.files()["a.jpg"]
        self.write("a.jpg", whole[:-9])
        self.tessera("render", "a.json", "-o", "a.jpg", "--skip-existing")
        self.assertEqual(self.files()["a.jpg"], whole)


class IdsPreview(Case):
    def test_neighbouring_ids_get_distinct_colours_and_nothing_is_black(self):
        strips = [quad(str(x), "#888", position=[(x - 7.5) / 8, 0, 0], scale=[1 / 8, 1, 1]) for x in range(12)]
        self.write("a.json", halves(objects=strips))
        self.tessera("render", "a.json", "--ids-preview", "ids.png")
        colors = [self.picture("ids.png").getpixel((x, 4)) for x in range(13)]
        self.assertEqual(colors[12], (0, 0, 0, 255))
        for first, second in itertools.combinations(colors, 2):
            self.assertGreater(max(abs(a - b) for a, b in zip(first, second)), 40)
        self.refused("render", "a.json", "--ids-preview", "ids.npy", saying=".png")


if __name__ == "__main__":
    main()
