"""tessera render, many pictures in one process."""

import json
import os
import subprocess
import time
import unittest

from end_to_end import PROGRAM, SANITIZED, TIMEOUT, TRIANGLE_OBJ, Case, halves, main

SPINNER = {
    "image": {"width": 24, "height": 16},
    "camera": {"position": [0, 1, 4]},
    "cameras": {"side": {"position": [4, 1, 0]}, "back": {"position": [0, 1, -4]}},
    "objects": [{"mesh": "cube", "position": [1, 0, 0]}, {"mesh": "cone", "material": {"color": "#f00"}}],
}


class Naming(Case):
    def outputs(self, *arguments, **options):
        return [line["outputs"][0] for line in self.json_lines("render", *arguments, "--size", "8x8", **options)]

    def test_a_folder_is_its_scenes_and_models_in_byte_order(self):
        for name in "b.json", "a/z.json", "a.json", "B.json", "a-1.json", ".hidden/c.json", "ids.png.json":
            self.write("in/" + name, halves())
        self.write("in/a/m.OBJ", TRIANGLE_OBJ)
        self.write("in/notes.txt", "")
        os.symlink(".", self.folder / "in/loop")
        expected = ["B.json", "a-1.json", "a.json", "a/m.OBJ", "a/z.json", "b.json"]
        for folder in "in", "in/", "./in/../in":
            self.assertEqual(self.outputs(folder, "-o", "out/{path}.png"), [f"out/{path}.png" for path in expected])
        self.assertEqual(len(self.files("out")), len(expected))
        os.mkdir(self.folder / "empty")
        self.refused("render", "empty", saying="no scene or model")

    def test_lists(self):
        self.write("in/a/x y.json", halves())
        self.write("in/b/x y.json", halves())
        text = "in/b/x y.json\r\n\r\nin/a/x y.json"
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            self.write("list.txt", text.encode(encoding))
            self.assertEqual(
                self.outputs("--inputs", "list.txt", "-o", "{path}.png"), ["b/x y.json.png", "a/x y.json.png"]
            )
        self.assertEqual(self.outputs("--inputs", "-", input=b"in/a/x y.json\n"), ["x y.png"])
        self.refused("render", "--inputs", "-", saying="empty", input=b"\n")

    def test_default_names_and_braces(self):
        self.write("a.b.json", SPINNER)
        self.assertEqual(
            self.outputs("a.b.json", "--all-cameras", "--turntable", "2", "-o", "out/"),
            [f"out/a.b-{camera}-000{frame}.png" for camera in ("back", "side") for frame in (0, 1)],
        )
        self.assertEqual(self.outputs("a.b.json", "--camera", "side", "-o", "{{{camera}}}.png"), ["{side}.png"])

    def test_a_camera_name_cannot_leave_the_folder(self):
        self.write("a.json", {**SPINNER, "cameras": {"..": {}, "../x": {}}})
        self.assertEqual(
            self.outputs("a.json", "--all-cameras", "-o", "out/{camera}/p.png"), ["out/__/p.png", "out/.._x/p.png"]
        )

    def test_collisions_are_refused_before_anything_is_drawn(self):
        for name in "a.json", "b.json", "other/b.json":
            self.write(name, SPINNER)
        os.symlink("a.png", self.folder / "b.png")
        for words, remedy in [
            ("a.json b.json -o x.png", "{name}"),
            ("a.json b.json -o -", "{name}"),
            ("a.json b.json", "both"),
            ("a.json other/b.json b.json -o out/{name}.png --shard 0/3", "{path}"),
            ("a.json a.json", "once"),
            ("a.json --all-cameras -o {name}.png", "{camera}"),
            ("a.json --turntable 2 -o {frame}.png --depth d.npy", "{frame}"),
            ("a.json -o x.png --ids ./new/../x.png", "its own name"),
            ("a.json -o x.png.json --ids x.png", "its own name"),
        ]:
            with self.subTest(words):
                self.refused("render", *words.split(), saying=remedy)


class Pictures(Case):
    def setUp(self):
        super().setUp()
        self.write("a.json", SPINNER)

    def alone(self, *arguments):
        return self.tessera("render", *arguments, "-o", "-").stdout

    def test_a_turntable_passes_through_the_named_cameras(self):
        self.tessera("render", "a.json", "--turntable", "4", "-o", "turn/{frame}.png")
        self.tessera("render", "a.json", "--all-cameras", "-o", "named/{camera}.png")
        turn, named = self.files("turn"), self.files("named")
        self.assertEqual(len(set(turn.values())), 4)
        self.assertEqual(
            [turn["0000.png"], turn["0001.png"], turn["0002.png"]],
            [self.alone("a.json"), named["side.png"], named["back.png"]],
        )
        self.assertEqual(named["side.png"], self.alone("a.json", "--camera", "side"))

    def test_a_scene_from_a_pipe_serves_all_of_its_pictures(self):
        self.tessera(
            "render", "-", "a.json", "--all-cameras", "-o", "{name}/{camera}.png", input=json.dumps(SPINNER).encode()
        )
        self.assertEqual(self.files("stdin"), self.files("a"))

    def test_small_and_large_pictures_mix_and_keep_their_order(self):
        names = [f"in/{i}.json" for i in range(8)]
        for i, name in enumerate(names):
            self.write(name, {**SPINNER, "image": {"width": 12000 if i in (2, 3, 6) else 9 + i, "height": 1000}})
        lines = self.json_lines("render", "in", "--threads", "3", "-o", "out/")
        self.assertEqual([line["input"] for line in lines], names)
        self.assertEqual(list(self.files("out").values()), [self.alone(name) for name in names])

    def test_one_bad_input_stops_no_other(self):
        self.write("b.json", '{"objetcs": []}')
        self.write("c.obj", "mtllib gone.mtl\nusemtl paint\n" + TRIANGLE_OBJ)
        run = self.tessera(
            "render",
            "b.json",
            "gone.json",
            "c.obj",
            "a.json",
            "--turntable",
            "2",
            "--json",
            "--size",
            "16x16",
            expect=2,
        )
        lines = [json.loads(line) for line in run.out.splitlines()]
        self.assertEqual(
            [(line["status"], len(line["errors"]), len(line["warnings"])) for line in lines[::2]],
            [("error", 1, 0), ("error", 1, 0), ("ok", 0, 1), ("ok", 0, 0)],
        )
        self.assertEqual((run.err.count("objetcs"), run.err.count("gone.mtl")), (1, 1))
        self.assertIn("4 drawn, 0 skipped, 4 failed", run.err)
        self.assertEqual(sum(name.endswith(".png") for name in self.files()), 4)

    def test_shards_add_up_to_the_whole(self):
        batch = "render", "a.json", "--all-cameras", "--turntable", "5"
        whole = [line["outputs"][0].removeprefix("whole/") for line in self.json_lines(*batch, "-o", "whole/")]
        for shard in range(3):
            lines = self.json_lines(*batch, "-o", "parts/", "--shard", f"{shard}/3", "--skip-existing")
            self.assertEqual([line["outputs"][0].removeprefix("parts/") for line in lines], whole[shard::3])
        self.assertEqual(self.files("parts"), self.files("whole"))
        self.assertEqual(self.json_lines(*batch, "--shard", "10/11"), [])

    def test_skipping_needs_every_output(self):
        batch = "render", "a.json", "--turntable", "3", "--ids", "{frame}.npy", "--skip-existing"
        self.tessera(*batch)
        self.write("a-0000.png", "left alone")
        expected = self.files()
        os.remove(self.folder / "0001.npy.json")
        self.assertEqual([line["status"] for line in self.json_lines(*batch)], ["skipped", "ok", "skipped"])
        self.assertEqual(self.files(), expected)

    def test_an_empty_or_cut_short_output_is_drawn_again(self):
        batch = "render", "a.json", "--turntable", "4", "--depth", "{frame}.npy", "--skip-existing"
        self.tessera(*batch)
        expected = self.files()
        for name, size in ("a-0000.png", 0), ("a-0001.png", -1), ("0003.npy", 200):
            self.write(name, expected[name][:size])
        self.assertEqual([line["status"] for line in self.json_lines(*batch)], ["ok", "ok", "skipped", "ok"])
        self.assertEqual(self.files(), expected)

    def test_a_killed_run_resumes_to_the_same_files(self):
        batch = "render", "a.json", "--turntable", "400", "--skip-existing", "--json"
        self.tessera(*batch, "-o", "whole/")
        for goal in 20, 100, 200:
            # A long name makes long lines, so that the unread pipe stops the run long before its end.
            command = [PROGRAM, *batch, "-o", "./" * 1000 + "killed/"]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
                for _ in range(goal):
                    process.stdout.readline()
                process.kill()
        self.assertLess(len(self.files("killed")), 400)
        self.tessera(*batch, "-o", "killed/")
        self.assertEqual(self.files("killed"), self.files("whole"))


@unittest.skipIf(SANITIZED, "a sanitizer holds on to freed memory")
class Memory(Case):
    def peak_kilobytes(self, *arguments):
        peak = 0
        with subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            deadline = time.monotonic() + TIMEOUT
            # The peak in getrusage would be this interpreter's, from before the exec.
            while process.poll() is None and time.monotonic() < deadline:
                with open(f"/proc/{process.pid}/status") as status:
                    peak = max([peak] + [int(line.split()[1]) for line in status if line.startswith("VmHWM")])
                time.sleep(0.002)
            process.kill()
        self.assertEqual(process.returncode, 0)
        return peak

    def test_large_pictures_take_turns_in_both_commands(self):
        for i in range(4):
            self.write(f"in/{i}.json", halves(image={"width": 4096, "height": 4096}))
        for command in ("render", "in", "-o", "out/"), ("test", "in", "--golden", "out"):
            with self.subTest(command[0]):
                one, four = (self.peak_kilobytes(*command, f"--threads={threads}") for threads in (1, 4))
                self.assertLess(four, 1.5 * one)

    def test_a_long_suite_keeps_flat_memory(self):
        for i in range(400):
            self.write(f"in/{i:03}.json", halves(image={"width": 400, "height": 300}))
        command = "test", "in", "--golden", "golden", "--threads=2"
        self.tessera(*command, "--update")
        self.assertLess(self.peak_kilobytes(*command), self.peak_kilobytes(*command, "--filter", "0*") + 8192)

    def test_20000_frames_keep_flat_memory_and_the_same_pixels(self):
        def peak_kilobytes(frames):
            return self.peak_kilobytes(
                "render", "a.json", "--threads=2", f"--turntable={frames}", "-o", f"{frames}/{{frame}}.png"
            )

        self.write("a.json", SPINNER)
        few, many = peak_kilobytes(1000), peak_kilobytes(20000)
        self.assertLess(many, few + 2048)
        short, long = self.files("1000"), self.files("20000")
        self.assertEqual(len(long), 20000)
        self.assertEqual([long[f"{20 * frame:04}.png"] for frame in range(1000)], list(short.values()))


if __name__ == "__main__":
    main()
