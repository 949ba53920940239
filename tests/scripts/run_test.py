"""scripts/run, with stand-ins for the package tools and CMake that chatter and swallow their input."""

import json
import os

from end_to_end import PROGRAM, ROOT, Case, halves, main


class Run(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "build").mkdir()
        (self.folder / "build/tessera").symlink_to(PROGRAM)
        for tool in "apt-get", "cmake":
            self.stand_in(tool, f'echo {tool} "$@" | tee -a "{self.folder}/log"; cat >/dev/null')
        self.stand_in("sudo", 'exec "$@"')
        self.stand_in("dpkg-query", 'for name; do [ "$name" = libhwy-dev ] || echo " $name=installed "; done')

    def stand_in(self, name, script):
        self.write(f"tools/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def run_script(self, *arguments, **options):
        environment = {"PATH": f"{self.folder}/tools:{os.environ['PATH']}", "TESSERA_BUILD_DIR": "build"}
        return self.run_command(ROOT / "scripts/run", *arguments, env={**os.environ, **environment}, **options)

    def test_it_installs_what_is_missing_and_leaves_the_streams_to_the_program(self):
        self.write("a.json", halves())
        run = self.run_script("render", "-", "-o", "-", input=json.dumps({"include": ["a.json"]}).encode())
        self.assertEqual(run.stdout, self.tessera("render", "a.json", "-o", "-").stdout)
        log = self.files()["log"].decode()
        self.assertRegex(log, r"apt-get install .* libhwy-dev\ncmake -S .*\ncmake --build")
        self.assertNotIn("libglm-dev", log)

    def test_a_failed_build_is_shown_and_no_old_program_runs(self):
        self.stand_in("cmake", 'case $1 in --build) echo "a compiler error"; exit 1; esac')
        run = self.run_script("--version", expect=2)
        self.assertEqual(run.out, "")
        self.assertIn("a compiler error", run.err)


if __name__ == "__main__":
    main()
