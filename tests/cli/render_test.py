"""tessera render, one picture at a time."""

import io
import json
import os

import numpy
from end_to_end import TRIANGLE_OBJ, Case, halves, main, quad
from PIL import Image

RED, GREEN, BLUE, BLACK = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 255)


class Flags(Case):
    def sides(self, *flags, scene=None):
        """The colours in the middles of the left and right halves."""
        self.write("in/a.json", scene or halves())
        run = self.tessera("render", "in/a.json", *flags)
        self.assertEqual(run.out + run.err, "")
        picture = self.picture("a.png")
        return [picture.getpixel((picture.width * quarters // 4, picture.height // 2)) for quarters in (1, 3)]

    def test_flags_override_the_scene(self):
        self.assertEqual(self.sides(), [RED, BLUE])
        self.assertEqual(self.sides("--size", "64x32"), [RED, BLUE])
        self.assertEqual(self.picture("a.png").size, (64, 32))
        self.assertEqual(self.sides("--set", "/objects/0/material/color=#0f0"), [GREEN, BLUE])
        self.assertEqual(
            self.sides("--set", '/objects/0/material/color="#0f0"', "--set", "/objects/1/visible=false"), [GREEN, BLACK]
        )
        self.assertEqual(self.sides("--only", "name:l*"), [RED, BLACK])
        self.assertEqual(self.sides("--only", "name:left", "--only", "name:right"), [RED, BLUE])
        for background, color in ("#0f0", GREEN), ("[0, 1, 0]", GREEN), ("Transparent", (0, 0, 0, 0)):
            self.assertEqual(self.sides("--exclude", "name:left", "--background", background), [color, BLUE])

    def test_camera_and_view_choose_the_side(self):
        scene = halves(cameras={"behind": {"position": [0, 0, -5]}})
        for thing in scene["objects"]:
            thing["raster"] = {"cull": "none"}
        self.assertEqual(self.sides("--camera", "behind", scene=scene), [BLUE, RED])
        self.assertEqual(self.sides("--view", "180,0", scene=scene), [BLUE, RED])
        self.refused("render", "in/a.json", "--camera", "behnid", saying='did you mean "behind"?')

    def test_samples_smooth_the_edges(self):
        scene = halves(objects=[quad("tilted", "#fff", rotation=[0, 0, 30])])
        self.sides("--samples", "1", scene=scene)
        self.assertEqual(len(self.picture("a.png").getcolors()), 2)
        self.sides("--samples", "4", scene=scene)
        self.assertGreater(len(self.picture("a.png").getcolors()), 2)

    def test_up_stands_a_model_upright(self):
        self.write("a.obj", TRIANGLE_OBJ)
        self.assertEqual(
            self.json_lines("info", "a.obj", "--up", "z")[0]["bounds"], {"min": [0, 0, -1], "max": [1, 0, 0]}
        )

    def test_threads_and_simd_change_no_byte(self):
        self.write("a.json", {"image": {"width": 133, "height": 101, "samples": 4}, "objects": [{"mesh": "torus"}]})
        choices = [("--simd", name) for name in self.json_lines("info")[0]["simd"]] + [("--threads", n) for n in "127"]
        self.assertEqual(len({self.tessera("render", "a.json", "-o", "-", *flag).stdout for flag in choices}), 1)

    def test_buffers(self):
        self.write("a.json", halves())
        kinds = "ids", "nodes", "depth", "normals", "triangles"
        (line,) = self.json_lines("render", "a.json", *(f"--{kind}=new/{kind}.npy" for kind in kinds))
        self.assertEqual(sorted(line["outputs"] + ["a.json"]), sorted(self.files()))
        ids, nodes, depth, normals, triangles = (numpy.load(self.folder / f"new/{kind}.npy") for kind in kinds)
        self.assertEqual(ids.tolist(), [[1] * 8 + [2] * 8] * 8)
        self.assertEqual(len(numpy.unique(nodes)), 2)
        self.assertTrue((depth == 5).all() and (normals == [0, 0, 1]).all())
        self.assertEqual((triangles[0, 0], triangles[7, 7]), (0, 1))

    def test_a_buffer_goes_down_a_pipe_as_npy(self):
        self.write("a.json", halves())
        for flag, row in ("--depth", [5] * 16), ("--ids", [1] * 8 + [2] * 8):
            piped = self.tessera("render", "a.json", flag, "/dev/fd/1").stdout
            self.assertEqual(numpy.load(io.BytesIO(piped)).tolist(), [row] * 8)

    def test_a_model_that_is_a_pipe_is_refused_without_waiting(self):
        os.mkfifo(self.folder / "a.obj")
        self.refused("render", "a.obj", saying="is a pipe or a device")


class Warnings(Case):
    def test_an_empty_picture_is_a_warning(self):
        self.write("a.json", halves(objects=[]))
        self.refused("render", "a.json", "--strict", "--ids", "ids.png", saying="error: nothing was drawn")
        self.assertEqual(self.tessera("render", "a.json", "--quiet").err, "")
        self.assertIn("a.json: warning: nothing was drawn", self.tessera("render", "a.json").err)
        self.assertEqual(self.picture("a.png").getcolors(), [(128, BLACK)])

    def test_a_bare_model_stays_in_its_folder(self):
        self.write("paint.mtl", "newmtl paint\nKd 1 0 0\n")
        self.write("model/a.obj", "mtllib ../paint.mtl\nusemtl paint\n" + TRIANGLE_OBJ)
        self.refused("render", "model/a.obj", "--strict", saying="--asset-root")
        self.assertIn("warning", self.json_lines("render", "model/a.obj")[0]["warnings"][0])
        self.tessera("render", "model/a.obj", "--strict", "--asset-root", ".")


class InputsSurvive(Case):
    def setUp(self):
        super().setUp()
        Image.new("RGB", (2, 2), "green").save(self.folder / "wood.png")
        self.write("wood.mtl", "newmtl wood\nmap_Kd wood.png\n")
        self.write("wood.obj", "mtllib wood.mtl\nusemtl wood\n" + TRIANGLE_OBJ)
        self.write("base.png.json", halves())
        self.write("a.json", {"include": ["base.png.json"], "objects": [{"mesh": "wood.obj"}]})

    def test_no_spelling_of_an_input_is_written(self):
        os.symlink("wood.png", self.folder / "link.png")
        os.symlink(".", self.folder / "here")
        os.link(self.folder / "wood.png", self.folder / "hard.png")
        for output in (
            "a.json",
            "base.png.json",
            "wood.obj",
            "wood.mtl",
            "wood.png",
            "link.png",
            "hard.png",
            "here/wood.png",
            "new/../wood.png",
            self.folder / "wood.png",
        ):
            with self.subTest(output):
                self.refused("render", "a.json", "-o", output, saying="would overwrite the input")

    def test_nor_is_it_by_default_or_as_a_buffer_or_legend(self):
        self.refused("render", "wood.obj", saying="would overwrite the input")
        self.refused("render", "a.json", "--normals", "wood.png", saying="would overwrite the input")
        self.refused("render", "a.json", "--ids", "base.png", saying="would overwrite the input")

    def test_nor_through_the_standard_streams(self):
        with open(self.folder / "a.json", "rb") as source, open(self.folder / "a.json", "ab") as sink:
            self.refused("render", "-", "-o", "a.json", saying="would overwrite the input", stdin=source)
            self.refused("render", "a.json", "-o", "-", saying="would overwrite the input", stdout=sink)

    def test_nor_one_that_a_later_picture_or_another_shard_reads(self):
        self.write("first/wood.json", halves())
        texture = self.files()["wood.png"]
        os.rename(self.folder / "wood.obj", self.folder / "z.obj")
        self.write("a.json", {"objects": [{"mesh": "z.obj"}]})
        for reader in "a.json", "z.obj":
            for flags in ("--threads", "1"), ("--shard", "0/2"):
                run = self.tessera("render", "first/wood.json", reader, "--json", *flags, expect=2)
                self.assertIn("would overwrite the input", json.loads(run.out.splitlines()[0])["errors"][0])
                self.assertEqual(self.files()["wood.png"], texture)


if __name__ == "__main__":
    main()
