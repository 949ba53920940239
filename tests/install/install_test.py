"""Installs and packages the build that the program belongs to, and uses the results away from the checkout."""

import json
import re
import shutil
import unittest

from end_to_end import PROGRAM, ROOT, SANITIZED, Case, halves, main

BUILD = PROGRAM.parent
RUNTIMES = r"lib(c|m|pthread|stdc\+\+|gcc_s)\.so\.\d+|ld-linux.*"


@unittest.skipIf(SANITIZED, "nobody installs a sanitized build")
class Install(Case):
    def check_prefix(self, prefix):
        program = prefix / "bin/tessera"
        self.write("a.json", halves())
        self.assertEqual(
            self.run_command(program, "render", "a.json", "-o", "-", env={}).stdout,
            self.tessera("render", "a.json", "-o", "-").stdout,
        )
        for library in re.findall(r"NEEDED +(\S+)", self.run_command("objdump", "-p", program).out):
            self.assertTrue(re.fullmatch(RUNTIMES, library), library)
        self.assertEqual(
            json.loads((prefix / "share/tessera/scene.schema.json").read_text()), json.loads(self.tessera("schema").out)
        )
        self.assertEqual(self.files(prefix / "include"), self.files(ROOT / "include"))

    def test_the_example_builds_against_a_moved_installation(self):
        self.run_command("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.check_prefix(prefix)
        for description in prefix.rglob("*.cmake"):
            self.assertNotRegex(description.read_text(), f"/usr/lib/|{re.escape(str(ROOT))}/")

        self.run_command(
            "cmake", "-S", prefix / "share/doc/tessera/examples", "-B", "example", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        self.run_command("cmake", "--build", "example")
        name, distance = re.fullmatch(
            r"(\w+) at a distance of (\S+)\n", self.run_command("example/render_and_pick").out
        ).groups()
        # The camera is 2.5 from the centre of a faceted ball of radius 0.5.
        self.assertEqual(name, "ball")
        self.assertAlmostEqual(float(distance), 2, delta=0.005)
        red, green, _, _ = self.picture("ball.png").getpixel((160, 120))
        self.assertGreater(red, green)

    def test_the_tarball(self):
        self.run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "TGZ")
        (tarball,) = self.folder.glob("tessera-*.tar.gz")
        self.run_command("tar", "-xf", tarball)
        self.check_prefix(self.folder / tarball.name.removesuffix(".tar.gz"))

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "not a Debian system")
    def test_the_deb(self):
        self.run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "DEB")
        (package,) = self.folder.glob("tessera_*.deb")
        depends = re.findall(r"lib[\w+-]+", self.run_command("dpkg-deb", "--field", package, "Depends").out)
        self.assertLessEqual(set(depends), {"libc6", "libgcc-s1", "libstdc++6"})
        self.run_command("dpkg-deb", "--extract", package, "root")
        self.check_prefix(self.folder / "root/usr")


if __name__ == "__main__":
    main()
