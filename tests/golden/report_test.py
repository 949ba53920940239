"""Reads a report of `tessera test` with other tools' parsers, and runs its commands in a real shell."""

import base64
import json
import os
import subprocess
import sys
import tempfile
import unicodedata
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

TESSERA = Path(sys.argv[1]).resolve()
ODD_OBJECT = "</script><b id=\"x\">&amp;]]>{{style}}\x1b[31m\x00\n\uffff\u202e"
# The last holds a byte that isn't UTF-8.
ODD_SCENES = ["-it's $HOME; <b>", "a*", "ab", "sub dir/[1]#?%41", "line\nbreak \x1b\udcff"]


class Page(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.sources: list[str] = []
        self.texts: dict[str, list[str]] = {}
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append(tag)
        self.sources += [value for name, value in attrs if name in ("src", "href") and value[0] != "#"]

    def handle_data(self, data: str) -> None:
        if data.strip():
            self.texts.setdefault(self.tags[-1], []).append(data)


class ReportTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for name in ["0 passes", *ODD_SCENES]:
            self.put(name, "#f00")
        self.run_suite(0, self.folder, "--update")
        for name in ODD_SCENES:
            self.put(name, "#00f")
        (self.folder / "scenes/broken.json").write_text('{"objects": [{"mesh": "lost.obj"}]}')
        self.terminal = self.run_suite(2, self.folder, "--report", str(self.folder / "the report"))
        self.report = self.folder / "the report"

    def put(self, name: str, color: str) -> None:
        file = self.folder / "scenes" / f"{name}.json"
        file.parent.mkdir(exist_ok=True)
        cube = {"name": ODD_OBJECT, "mesh": "cube", "material": {"color": color}}
        file.write_text(json.dumps({"image": {"width": 24, "height": 16}, "objects": [cube]}))

    def run_suite(self, code: int, working_folder: Path, *flags: str) -> str:
        command = [str(TESSERA), "test", str(self.folder / "scenes"), "--golden", str(self.folder / "golden"), *flags]
        run = subprocess.run(command, cwd=working_folder, capture_output=True)
        self.assertEqual(run.returncode, code, run)
        return (run.stdout + run.stderr).decode()

    def page(self) -> Page:
        return Page((self.report / "index.html").read_text(encoding="utf-8"))

    def test_names_stay_text(self) -> None:
        self.assertEqual({c for c in self.terminal if unicodedata.category(c) in ("Cc", "Cf")}, {"\n"})
        self.assertIn("line\\nbreak", self.terminal)
        page = self.page()
        self.assertNotIn("b", page.tags)
        self.assertEqual(page.tags.count("script"), 1)
        self.assertIn('</script><b id="x">&amp;]]>{{style}}', page.texts["li"][0])

        suite = ElementTree.parse(self.report / "junit.xml").getroot()[0]
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["7", "5", "1"])
        self.assertEqual([len(suite.findall(f"testcase/{tag}")) for tag in ("failure", "error")], [5, 1])
        self.assertEqual(suite[0].get("name"), ODD_SCENES[0])

        results = json.loads((self.report / "results.json").read_bytes())
        change = results["scenes"][0]["changes"][0]
        self.assertEqual((change["object"], change["change"]), (ODD_OBJECT, "changed colour"))
        self.assertEqual(change["pixels"], results["scenes"][0]["comparison"]["different_pixels"])

    def test_the_page_stands_alone_with_its_summary_first(self) -> None:
        page = self.page()
        self.assertTrue(all(source.startswith("data:") for source in page.sources))
        embedded = {base64.b64decode(source.partition(",")[2]) for source in page.sources}
        pictures = list(self.report.rglob("*.png"))
        self.assertEqual(len(pictures), 3 * len(ODD_SCENES))
        self.assertLessEqual({picture.read_bytes() for picture in pictures}, embedded)
        self.assertLess(page.tags.index("nav"), page.tags.index("img"))

    def test_no_path_is_absolute_wherever_the_run_starts(self) -> None:
        for working_folder in (self.folder, self.folder / "scenes", TESSERA.parent, Path("/")):
            self.run_suite(2, working_folder, "--report", str(self.report))
            for name in ("index.html", "junit.xml", "results.json"):
                text = (self.report / name).read_text(encoding="utf-8")
                self.assertIn("lost.obj", text)
                self.assertNotIn(str(self.folder), text)

    def test_each_command_approves_its_own_scene(self) -> None:
        approve_all, *commands = self.page().texts["code"]
        self.assertEqual(len(commands), len(ODD_SCENES))
        environment = {**os.environ, "PATH": f"{TESSERA.parent}:{os.environ['PATH']}"}
        for command, written in [*((command, b"1 golden") for command in commands), (approve_all, b"0 goldens")]:
            output = subprocess.check_output(["bash", "-c", command], cwd=self.folder, env=environment)
            self.assertIn(written + b" written", output, command)
        self.assertIn("1 broken, 6 passed", self.run_suite(2, self.folder))

    def test_a_golden_is_an_ordinary_png_that_may_be_saved_again(self) -> None:
        golden = self.folder / "golden/0 passes.png"
        with Image.open(golden) as image:
            image.verify()
        with Image.open(golden) as image:
            image.convert("RGBA").save(golden, optimize=True)
        self.assertNotIn(b"tsID", golden.read_bytes())
        self.run_suite(0, self.folder, "--filter", "0 passes")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
