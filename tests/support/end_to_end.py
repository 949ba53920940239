"""What the Python tests share: each case runs the program, whose path is the script's argument, in a new folder."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.argv[1]).resolve()
TIMEOUT = 300

# A sanitizer reserves terabytes of address space and holds on to freed memory.
SANITIZED = any(name in PROGRAM.read_bytes() for name in (b"__asan_init", b"__tsan_init"))

TRIANGLE_OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def quad(name, color, **keys):
    return {"name": name, "mesh": "quad", "material": {"type": "unlit", "color": color}, **keys}


def halves(**keys):
    """A 16 x 8 picture whose left half is a red quad, and whose right half is a blue one."""
    return {
        "image": {"width": 16, "height": 8},
        "camera": {"position": [0, 0, 5], "projection": "orthographic", "height": 1},
        "objects": [quad("left", "#f00", position=[-0.5, 0, 0]), quad("right", "#00f", position=[0.5, 0, 0])],
        **keys,
    }


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="tessera-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def files(self, below="."):
        """The bytes of every file, hidden ones too, by relative path."""
        top = self.folder / below
        return {str(path.relative_to(top)): path.read_bytes() for path in sorted(top.rglob("*")) if path.is_file()}

    def picture(self, name):
        with Image.open(self.folder / name) as image:
            return image.convert("RGBA")

    def run_command(self, *command, expect=0, **options):
        """`out` and `err` of the result are text."""
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": TIMEOUT}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        run = subprocess.run([os.fspath(word) for word in command], **{**defaults, **options})
        run.out, run.err = ((stream or b"").decode(errors="replace") for stream in (run.stdout, run.stderr))
        if expect is not None:
            self.assertEqual(run.returncode, expect, f"{command}\n{run.out[-2000:]}\n{run.err[-4000:]}")
        return run

    def tessera(self, *arguments, **options):
        return self.run_command(PROGRAM, *arguments, **options)

    def json_lines(self, *arguments, **options):
        return [json.loads(line) for line in self.tessera(*arguments, "--json", **options).out.splitlines()]

    def refused(self, *arguments, saying, **options):
        """Expects exit code 2, a message, and no change to any file."""
        before = self.files()
        self.assertIn(saying, self.tessera(*arguments, expect=2, **options).err)
        self.assertEqual(self.files(), before)


def main():
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
