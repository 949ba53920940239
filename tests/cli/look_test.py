"""The flags of a look equal the keys that they stand for."""

from end_to_end import TRIANGLE_OBJ, Case, main
from PIL import Image

SCENE = {"image": {"width": 40, "height": 30}, "objects": [{"mesh": "torus"}, {"mesh": "cone"}]}


class Looks(Case):
    def draw(self, *flags, **keys):
        self.write("scene.json", SCENE | keys | {"image": SCENE["image"] | keys.get("image", {})})
        return self.tessera("render", "scene.json", "-o", "-", *flags).stdout

    def test_flags_equal_keys(self):
        Image.new("RGB", (8, 4), "#48c").save(self.folder / "blue.png")
        sky = {"file": "blue.png", "lighting": "all", "visible": False}
        plain = self.draw(image={"background": "#fff"})
        for flags, keys in [
            (["--look", "cad"], {"look": "cad"}),
            (["--supersample", "3"], {"image": {"supersample": 3}}),
            (["--ao"], {"image": {"ambient_occlusion": True}}),
            (["--edges"], {"image": {"edges": {}}}),
            (["--ground"], {"ground": True}),
            (["--environment", "blue.png"], {"skybox": sky, "lights": []}),
        ]:
            with self.subTest(flags):
                picture = self.draw(*flags, "--background", "#fff")
                self.assertEqual(picture, self.draw("--background", "#fff", **keys))
                self.assertNotEqual(picture, plain)
        self.assertEqual(self.draw("--background", "blue.png"), self.draw(image={"background": {"file": "blue.png"}}))

    def test_keys_that_are_given_win_over_a_look(self):
        off = {"samples": 1, "tone_map": "none", "supersample": 1, "ambient_occlusion": False}
        lights = [{"type": "directional"}]
        undone = self.draw("--look", "studio", image=off, ground=False, skybox={"lighting": False}, lights=lights)
        self.assertEqual(undone, self.draw(lights=lights))

    def test_named_files_may_lie_outside_a_bare_models_folder(self):
        self.write("models/one.obj", TRIANGLE_OBJ)
        Image.new("RGB", (8, 4), "#48c").save(self.folder / "blue.png")
        flags = ["--size", "20x10", "--background", "blue.png", "--environment", "blue.png", "--strict"]
        self.tessera("render", "models/one.obj", "-o", "out.png", *flags)
        self.assertEqual(self.picture("out.png").getpixel((0, 0)), (0x44, 0x88, 0xCC, 255))
        self.assertEqual(self.picture("out.png").getpixel((8, 7)), (0x44, 0x88, 0xCC, 255))

    def test_bad_values_are_named(self):
        self.write("scene.json", SCENE)
        for flag, value, words in [
            ("--look", "fancy", "studio or cad"),
            ("--supersample", "5", "--supersample"),
            ("--background", "gone.jpg", "gone.jpg"),
            ("--environment", "gone.hdr", "gone.hdr"),
        ]:
            self.assertIn(words, self.tessera("render", "scene.json", flag, value, expect=2).err)

    def test_an_empty_picture_is_reported_whatever_is_added_to_it(self):
        self.write("scene.json", SCENE | {"camera": {"position": [0, 0, 5], "target": [0, 0, 9]}})
        self.assertIn("nothing was drawn", self.tessera("render", "scene.json", "--edges", "--ground").err)


if __name__ == "__main__":
    main()
