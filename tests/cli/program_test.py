"""What every command has in common, and info, schema and bench."""

import json
import os
import pty
import re
import resource
import subprocess
import unittest

from end_to_end import PROGRAM, SANITIZED, TRIANGLE_OBJ, Case, halves, main, quad

COMMANDS = ["render", "pick", "explain", "compare", "test", "info", "schema", "bench"]


class Usage(Case):
    def test_help_lists_every_command_and_ends_with_examples(self):
        self.assertEqual(re.findall(r"^  (\w+)  ", self.tessera("--help").out, re.M), COMMANDS)
        for command in COMMANDS:
            text = self.tessera(command, "--help").out
            self.assertIn(f"tessera {command}", text.split("\nExamples:\n")[1])
            self.assertEqual(text, self.tessera("help", command).out)
            for flag in "--threads", "--simd", "--strict", "--quiet", "--json":
                self.assertIn(flag, text)

    def test_mistakes_are_named_with_their_remedy(self):
        self.write("a.json", halves())
        for words, message in [
            ("", "no command"),
            ("-q", 'no command after "-q"'),
            ("rendr a.json", 'did you mean "render"?'),
            ("a.json", "tessera render a.json"),
            ("render", "INPUT is missing"),
            ("bench", "INPUT is missing"),
            ("bench a.json b.json", 'unexpected argument "b.json"'),
            ("render a.json --szie 4x4", 'did you mean "--size"?'),
            ("render a.json --size", "--size"),
            ("render a.json --size 0x4", "from 1 to 16384"),
            ("render a.json --size 4x16385", "from 1 to 16384"),
            ("render a.json --size 4.5x4", "WxH"),
            ("render a.json --size 4x4 --size 8x8", "only once"),
            ("render a.json --strict=no", "takes no value"),
            ("render a.json --samples 2", "1 or 4"),
            ("render a.json --threads 0", "from 1 to"),
            ("render a.json --threads 99999999999", "from 1 to"),
            ("render a.json --simd mmx", "this processor can run"),
            ("render a.json --background red", "#rrggbb"),
            ("render a.json --view nan,0", "azimuth"),
            ("render a.json --up x", "y or z"),
            ("render a.json --set camera", "JSON pointer"),
            ("render a.json --only left", "name:"),
            ("render a.json --asset-root nowhere", "no such folder"),
            ("render a.json --camera top", 'no camera is called "top"'),
            ("render a.json --shard 2/2", "K/N"),
            ("render a.json -o a.gif", "only as PNG"),
            ("render a.json --depth depth.txt", ".npy"),
            ("render a.json -o {nmae}.png", "{name}"),
            ("render a.json -o - --json", "standard output"),
            ("render - -", "only once"),
            ("render b.json", "b.json"),
        ]:
            with self.subTest(words):
                self.refused(*words.split(), saying=message)

    def test_flags_may_stand_anywhere_and_files_may_have_any_name(self):
        for name in "-a", "[a,b]", "a b":
            self.write(name + ".json", halves())
            self.tessera("--threads=1", "render", "--view", "-30,-20", "--", name + ".json")
            self.assertEqual(self.picture(name + ".png").size, (16, 8))


class Streams(Case):
    def on_terminal(self, *arguments, **environment):
        reader, terminal = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        self.tessera(*arguments, expect=None, stdout=terminal, stderr=terminal, env=environment)
        os.write(terminal, b"end")
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(reader, 4096)
        os.close(reader)
        os.close(terminal)
        return shown.decode()

    def test_colour_and_progress_are_only_for_terminals(self):
        self.write("a.json", halves())
        self.assertIn("\x1b[1;31merror", self.on_terminal("render", "b.json"))
        self.assertNotIn("\x1b", self.on_terminal("render", "b.json", NO_COLOR="1"))
        self.assertNotIn("\x1b", self.tessera("render", "b.json", expect=2).err)

        batch = "render", "a.json", "--turntable", "3", "--view", "0,89"
        self.assertRegex(self.on_terminal(*batch), r"\[#+\.+\] 1/3, \d+:\d\d left")
        self.assertEqual(self.on_terminal(*batch, "--quiet"), "end")
        self.assertNotIn("left", self.tessera(*batch).err)
        self.assertIn("is a terminal", self.on_terminal("render", "a.json", "-o", "-"))

    def test_names_cannot_steer_the_terminal(self):
        name = 'a\x1b[2J\x9b\n"\\\u202e'
        self.write("a.json", halves(objects=[quad(name, "#fff")]))
        shown = self.tessera("info", "a.json").out + self.tessera("info", name + ".json", expect=2).err
        shown += self.tessera("info", "a.json", "--json").out
        self.assertNotRegex(shown, "[\x1b\x9b\u202e]")
        self.assertEqual(self.json_lines("info", "a.json")[0]["objects"][0]["name"], name)

    def test_a_name_that_is_not_utf8_still_gives_json(self):
        self.write(os.fsdecode(b"caf\xe9.json"), halves())
        self.assertEqual(self.json_lines("render", b"caf\xe9.json")[0]["outputs"], ["café.png"])

    def test_failed_writes_are_exit_code_2(self):
        self.write("a.json", halves())
        reader, broken_pipe = os.pipe()
        os.close(reader)
        with open("/dev/full", "wb") as full:
            for arguments in ("render", "a.json", "-o", "-"), ("schema",), ("--help",):
                self.refused(*arguments, saying="standard output", stdout=broken_pipe)
                self.refused(*arguments, saying="standard output", stdout=full)
                self.refused(*arguments, saying="standard output", preexec_fn=lambda: os.close(1))
            self.tessera("render", "b.json", expect=2, stderr=full)
        os.close(broken_pipe)
        self.refused("render", "a.json", "-o", "/dev/full", saying="disk is full")

        self.write("a.png", "an earlier picture")
        self.refused(
            "render", "a.json", saying="a.png", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))
        )

    @unittest.skipIf(SANITIZED, "a sanitizer cannot start under a limit on memory")
    def test_running_out_of_memory_is_exit_code_2(self):
        self.write("a.json", halves())
        self.refused(
            "render",
            "a.json",
            "--size",
            "16384x16384",
            saying="out of memory",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29)),
        )

    def test_pipes_work_at_both_ends(self):
        self.write("a.json", halves())
        self.tessera("render", "a.json")
        expected = self.files()["a.png"]
        self.assertEqual(self.tessera("render", "-", "-o", "-", input=json.dumps(halves()).encode()).stdout, expected)
        self.assertEqual(
            self.run_command("bash", "-c", '"$0" render <(cat a.json) -o >(cat)', PROGRAM).stdout, expected
        )
        self.refused("render", "-", saying="<stdin>:1:", input=b"{nonsense")
        self.refused("render", "-", saying="standard input", stdin=subprocess.DEVNULL, preexec_fn=lambda: os.close(0))


class Reports(Case):
    def test_info_describes_the_build(self):
        (info,) = self.json_lines("info")
        self.assertEqual(self.tessera("--version").out, f"tessera {info['version']}\n")
        self.assertGreaterEqual(info["pixel_revision"], 1)
        self.assertEqual(info["formats"]["models"], ["glb", "gltf", "obj", "ply", "stl"])
        self.assertIn(", ".join(info["simd"]), self.tessera("info").out)

    def test_info_describes_a_scene_and_draws_nothing(self):
        glass = {"name": "glass", "mesh": "cube", "position": [3, 0, 0], "material": {"opacity": 0.5}}
        self.write("a.json", halves(objects=[{"name": "group", "children": [glass]}, quad("wall", "#fff")]))
        (info,) = self.json_lines("info", "a.json")
        self.assertEqual(info["triangles"], 14)
        self.assertEqual(info["bounds"], {"min": [-0.5, -0.5, -0.5], "max": [3.5, 0.5, 0.5]})
        self.assertEqual(info["camera"]["position"], [0, 0, 5])
        self.assertEqual(
            [(o["id"], o["name"], o["parent"]) for o in info["objects"]],
            [(1, "group", None), (2, "glass", "group"), (3, "wall", None)],
        )
        self.assertEqual(
            [(d["object"], d["queue"], d["depth"], d["blend"]) for d in info["draws"]],
            [("wall", "object", "use", "none"), ("glass", "alpha", "test", "alpha")],
        )
        self.assertRegex(self.tessera("info", "a.json").out, r"triangles +14\n(.*\n)+.*alpha +glass")
        self.assertEqual(list(self.files()), ["a.json"])

    def test_the_camera_that_info_reports_gives_the_same_picture(self):
        self.write("a.obj", TRIANGLE_OBJ)
        camera = self.json_lines("info", "a.obj")[0]["camera"]
        pinned = self.tessera("render", "a.obj", "--set", "/camera=" + json.dumps(camera), "-o", "-")
        self.assertEqual(pinned.stdout, self.tessera("render", "a.obj", "-o", "-").stdout)

    def test_schema_is_json(self):
        self.assertIn("objects", json.loads(self.tessera("schema").out)["$defs"]["scene"]["properties"])

    def test_bench_reports_each_stage(self):
        self.write("a.json", halves())
        (figures,) = self.json_lines("bench", "a.json", "--frames", "3", "--threads", "2")
        self.assertEqual([figures[key] for key in ("frames", "triangles", "pixels", "threads")], [3, 4, 128, 2])
        for stage in "plan", "shadows", "geometry", "tiles", "serial":
            self.assertLessEqual(figures[stage + "_ms"], figures["frame_ms"])
        self.assertGreater(min(figures["frame_ms"], figures["load_ms"], figures["encode_ms"]), 0)


if __name__ == "__main__":
    main()
