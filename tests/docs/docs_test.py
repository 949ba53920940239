"""Runs what README.md and docs/*.md show.

The convention for their fenced blocks:

- ```sh: each line that calls `tessera` or `scripts/run` is run by bash, a page's lines in order, in a folder
  that holds copies of scenes/ and golden/ and a small `chair.obj`. It must exit with 0, or with N if the line ends
  in `# exit N`. A backslash continues a line. Other lines are not run.
- ```json: it must be JSON. One with `objects`, `sprites`, `screens` or `skybox` is a whole scene, and must render
  without a warning from among the files of scenes/. One that opens with ```json NAME is also saved as NAME, for the
  commands that follow.
- ```jsonc, ```text and all other kinds are skipped: use them for fragments, outputs and commands with placeholders.
"""

import json
import os
import re
import shutil

from end_to_end import PROGRAM, ROOT, TRIANGLE_OBJ, Case, main

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
SCENE_KEYS = {"objects", "sprites", "screens", "skybox"}


class Docs(Case):
    def run_commands(self, block, folder):
        environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        for line in block.replace("\\\n", " ").splitlines():
            line = re.sub(r"^scripts/run ", "tessera ", line.strip())
            if re.search(r"(^|\| )tessera ", line):
                code = re.search(r"# exit (\d)$", line)
                self.run_command(
                    "bash",
                    "-o",
                    "pipefail",
                    "-c",
                    line,
                    cwd=folder,
                    env=environment,
                    expect=int(code[1]) if code else 0,
                )
                self.commands += 1

    def check_json(self, block, name, folder):
        value = json.loads(block)
        if name:
            self.write(folder / name, block)
        if isinstance(value, dict) and SCENE_KEYS & set(value):
            scene = self.write(folder / (name or "scenes/_shown.json"), block)
            self.tessera("render", scene, "--strict", "-o", os.devnull)

    def test_commands_and_scenes_run(self):
        self.commands = 0
        for page in PAGES:
            folder = self.folder / page.name
            for name in "scenes", "golden":
                shutil.copytree(ROOT / name, folder / name)
            self.write(folder / "chair.obj", TRIANGLE_OBJ)
            for kind, name, block in re.findall(r"^ *```(\w*) *(\S*)\n(.*?)^ *```", page.read_text(), re.M | re.S):
                with self.subTest(page=page.name, block=block[:80]):
                    if kind == "sh":
                        self.run_commands(block, folder)
                    elif kind == "json":
                        self.check_json(block, name, folder)
        self.assertGreater(self.commands, 10)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
            for target in re.findall(r"\]\((?!\w+:)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")

    def test_every_flag_is_documented(self):
        manual = "".join(page.read_text() for page in PAGES)
        for command in re.findall(r"^  (\w+)  ", self.tessera("--help").out, re.M):
            for flag in set(re.findall(r"--[a-z-]+", self.tessera(command, "--help").out)):
                self.assertTrue(re.search(flag + r"(?![a-z-])", manual), f"{command} {flag}")


if __name__ == "__main__":
    main()
