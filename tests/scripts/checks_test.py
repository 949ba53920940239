"""The project's own checks must be able to fail."""

import json
import os
import platform
import sys

from end_to_end import PROGRAM, ROOT, Case, main


class SourceRules(Case):
    def check(self, *flags, expect):
        self.write("src/CMakeLists.txt", "set(layers base raster scene)\n")
        return self.run_command(
            sys.executable, ROOT / "scripts/check_sources.py", "--root", ".", *flags, expect=expect
        ).out

    def test_lawful_code_passes(self):
        self.write("src/scene/a.cpp", '#include "base/a.hpp"\n#include <hwy/a.h>\nf("std::pow");  // std::sin\n')
        self.write("src/base/a.cpp", '#include "tessera/a.hpp"\nportable::pow(std::sqrt(x), std::floor(y));\n')
        self.write("src/base/os/a.cpp", "#include <unistd.h>\n#include <sys/mman.h>\n")
        self.write("src/base/folders.cpp", "fs::directory_iterator entry(fs::canonical(path));\n")
        self.write("src/cli/a.cpp", '#include "scene/a.hpp"\nstd::exit(0);\n')
        self.write("include/tessera/a.hpp", "#include <vector>\n#include <glm/vec3.hpp>\n")
        self.assertEqual(self.check(expect=0), "")

    def test_each_breach_is_found(self):
        for file, line in [
            ("src/raster/a.cpp", '#include "scene/a.hpp"'),
            ("src/raster/deep/a.hpp", "#include <cli/a.hpp>"),
            ("src/raster/a.cpp", '#include "base/../scene/a.hpp"'),
            ("include/tessera/a.hpp", '#include "base/a.hpp"'),
            ("include/tessera/a.hpp", "#include <nlohmann/json.hpp>"),
            ("src/raster/a.cpp", "y = std::pow(x, 2.4);"),
            ("src/cli/a.cpp", "y = glm::rotate(m, a, v);"),
            ("src/raster/a.cpp", "y = hn::MulAdd(a, b, c);"),
            ("src/raster/a.cpp", "y = _mm256_rsqrt_ps(a);"),
            ("src/base/a.cpp", "std::cerr << 1;"),
            ("src/base/os.hpp", "#include <unistd.h>"),
            ("src/raster/a.cpp", "#  include <linux/futex.h>"),
            ("src/cli/a.cpp", "#include <csignal>"),
            ("src/cli/a.cpp", "for (auto& entry : fs::recursive_directory_iterator(folder)) {}"),
            ("src/base/a.cpp", "target = read_symlink(file);"),
        ]:
            with self.subTest(line):
                path = self.write(file, f"/* two\nlines */\n{line}\n")
                self.assertIn(f"{file}:3: ", self.check(expect=1))
                path.unlink()

    def test_compiled_code_is_checked(self):
        self.write("a.cpp", "#include <math.h>\nfloat f(float a, float b) { return a * b + sinf(a); }\n")
        fusing = ["-mfma"] if platform.machine() == "x86_64" else []
        self.run_command("g++", "-O2", *fusing, "-c", "a.cpp")
        faults = self.check("--library", "a.o", expect=1)
        self.assertIn("uses sinf", faults)
        self.assertIn("fmadd", faults)

    def test_the_project_keeps_the_rules(self):
        self.run_command(sys.executable, ROOT / "scripts/check_sources.py")


class RandomScenes(Case):
    def test_they_are_valid_and_use_every_key_that_draws(self):
        def keys(value, within=None):
            children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
            own = set(value.get(within, {}) if within else value) if isinstance(value, dict) else set()
            return own.union(*(keys(child, within) for child in children))

        self.run_command(sys.executable, "-B", ROOT / "scripts/random_scenes.py", ".")
        scenes = sorted(self.folder.glob("*.json"))
        used = keys([json.loads(scene.read_text()) for scene in scenes])
        known = keys(json.loads(self.tessera("schema").out), "properties")
        drawing_nothing = {
            "$schema",
            "version",
            "extras",
            "test",
            "tolerance",
            "max_pixels",
            "ignore",
            "picks",
            "pixel",
            "ignore_antialiasing",
            "scale_picks",
            "shots",
            "set",
        }
        only_naming = {"meshes", "textures"}
        self.assertEqual(known - used, drawing_nothing | only_naming)

        results = self.json_lines("render", *scenes[:20], "-o", "out/")
        # A screen that hides the rest may by chance show nothing itself.
        warnings = [warning for result in results for warning in result["warnings"]]
        self.assertEqual([warning for warning in warnings if "nothing was drawn" not in warning], [])
        self.assertLessEqual(len(warnings), 2)


class Identity(Case):
    def test_one_wrong_bit_of_depth_is_found(self):
        # Stands for a build with two targets, of which the second may be flawed. It draws few scenes, to be quick.
        script = """#!/usr/bin/python3
import json, pathlib, subprocess, sys
words = sys.argv[1:]
if words[0] == "info":
    sys.exit(print(json.dumps({"simd": ["first", "second"]})))
simd = words.index("--simd")
run = subprocess.run([PROGRAM, "render", words[1], "--json", *words[simd + 2:]], stdout=subprocess.PIPE)
(depth,) = [pathlib.Path(name) for name in json.loads(run.stdout)["outputs"] if name.endswith("depth.npy")]
data = bytearray(depth.read_bytes())
data[-4] ^= FLAW * (words[simd + 1] == "second")
depth.write_bytes(data)
""".replace(
            "PROGRAM", repr(str(PROGRAM))
        )
        environment = {**os.environ, "TESSERA_BUILD_DIR": str(self.folder)}
        for flaw, verdict in enumerate(["identical", "DIFFERENT"]):
            self.write("program", script.replace("FLAW", str(flaw))).chmod(0o755)
            command = ROOT / "scripts/check-identity", "--count", "1", "./program"
            self.assertIn(verdict, self.run_command(*command, env=environment, expect=flaw).out)


if __name__ == "__main__":
    main()
