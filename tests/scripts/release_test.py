"""scripts/check-release must be able to fail. The program stands for the release, and a flawed copy for the build."""

import os
import re
import struct
import sys
import unittest
import zlib

from end_to_end import PROGRAM, ROOT, SANITIZED, Case, halves, main

sys.path.insert(0, str(ROOT / "scripts"))
from release_check import differences  # noqa: E402


@unittest.skipIf(SANITIZED, "it tests scripts, not the program")
class Script(Case):
    def setUp(self):
        super().setUp()
        (commit,) = re.findall(r"release_commit=(\w{7})", (ROOT / "scripts/lib/release.sh").read_text())
        cache = self.folder / f"tessera/release-{commit}"
        cache.mkdir(parents=True)
        (cache / "source").symlink_to(ROOT)

    def check(self, flaw, *arguments, expect):
        """`flaw` is a line of shell in which `real` runs the program."""
        self.write("flawed", f'#!/bin/bash\nwords=("$@")\nreal() {{ "{PROGRAM}" "${{words[@]}}"; }}\n{flaw}\n')
        (self.folder / "flawed").chmod(0o755)
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder), "TESSERA_BUILD_DIR": str(self.folder)}
        command = ROOT / "scripts/check-release", "--release", PROGRAM, "--tessera", "flawed", *arguments
        return self.run_command(*command, env=environment, expect=expect).out

    def test_each_flaw_in_a_picture_is_found(self):
        few = "pixels", "--random-only", "--count", "2", "--seed", "5"
        self.assertIn("pixels: the same", self.check("real", *few, expect=0))
        for flaw, finding in [
            ("real; printf x | dd of=out/random-0001.depth.npy bs=1 seek=200 conv=notrunc status=none", "other bytes"),
            ("real; cp out/random-0000.png out/random-0001.png", "out/random-0001.png has other pixels"),
            ("real; rm -f out/random-0000.nodes.npy.json", "nodes.npy.json is not written"),
            ("real; exit 1", "the exit code was 0 and is 1"),
        ]:
            with self.subTest(flaw):
                self.assertIn(finding, self.check(flaw, *few, expect=1))

    def test_a_renamed_key_is_found(self):
        flaw = """real | sed 's/"barycentric"/"weights"/; s/"shininess"/"gloss"/'; exit "${PIPESTATUS[0]}" """
        findings = self.check(flaw, "commands", expect=1)
        self.assertIn("/barycentric is gone", findings)
        self.assertRegex(findings, "the schema no longer has .*/shininess")


class Differences(Case):
    def test_json(self):
        for old, new, is_same in [
            ('{"a": 1}', '{"b": 2, "a": 1}', True),
            ('{"frame_ms": 1, "version": "1.0.0"}', '{"frame_ms": 2.5, "version": "1.1.0"}', True),
            ('{"formats": ["obj"]}', '{"formats": ["glb", "obj"]}', True),
            ('{"formats": ["obj"]}', '{"formats": ["glb", "ply"]}', False),
            ('{"frame_ms": 1}', "{}", False),
            ('{"version": 1}', '{"version": 2}', False),
            ('{"a": [1]}', '{"a": [1.0]}', False),
            ('{"a": [1]}', '{"a": [1, 2]}', False),
            ('{"a": 1, "b": 2}', '{"b": 2, "a": 1}', False),
            ('{"a": 1}\n', '{\n"a": 1}\n', False),
            ("1\n2\n", "1\n", False),
            ("a warning\n", "", False),
            ("a.json: error: use x or y", "a.json: error: use x, w or y", True),
            ("a.json: error: use x or y", "a.json: error: use x or w", False),
            ("1 passed", "1 failed, 1 passed", False),
        ]:
            with self.subTest(old=old, new=new):
                self.assertEqual(not list(differences.in_text(old, new, "")), is_same)

    def test_an_id_chunk_counts_by_its_content(self):
        self.write("a.json", halves())
        self.tessera("test", "a.json", "--golden", ".", "--update")
        golden = self.folder / "a.png"
        png = golden.read_bytes()
        head, body = differences.id_chunk(png)
        start = png.index(b"tsID") - 4
        end = start + 12 + int.from_bytes(png[start:start + 4], "big")
        for content, is_same in (body, True), (body.replace(b"left", b"lift"), False):
            chunk = b"tsID" + head + zlib.compress(b"\2" + content, 0)[2:-4]
            framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            copy = self.write("b.png", png[:start] + framed + png[end:])
            self.assertEqual(not list(differences.in_files(golden, copy, "")), is_same)


if __name__ == "__main__":
    main()
