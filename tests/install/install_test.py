"""Installs and packages the build that the program belongs to, and uses the results away from the checkout."""

import json
import re
import shutil
import unittest

from end_to_end import PROGRAM, ROOT, SANITIZED, TRIANGLE_OBJ, Case, halves, main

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
        self.check_thumbnailer(prefix)

    def check_thumbnailer(self, prefix):
        lines = (prefix / "share/thumbnailers/tessera.thumbnailer").read_text().splitlines()
        entry = dict(line.split("=", 1) for line in lines[1:])
        self.write("a model.obj", TRIANGLE_OBJ)
        fields = {"%s": "24", "%i": "a model.obj", "%o": "thumbnail"}
        program, *words = (re.sub("%.", lambda field: fields[field[0]], word) for word in entry["Exec"].split())
        self.run_command(prefix / "bin" / program, *words)
        self.assertEqual(self.picture("thumbnail").size, (24, 24))
        (ply,) = re.findall(r'type="(.+)"', (prefix / "share/mime/packages/tessera.xml").read_text())
        self.assertIn(ply, entry["MimeType"].split(";"))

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
        notices = {notice.name for notice in (self.folder / "root/usr/share/doc/tessera/notices").iterdir()}
        self.assertLessEqual({"fonts-dejavu-core", "libstb-dev", "spirv-headers"}, notices)


@unittest.skipIf(SANITIZED, "it runs no build of the program")
class Settings(Case):
    """What follows from a user's own settings."""

    def test_assertions_are_off_only_in_optimised_builds(self):
        parent = "cmake_minimum_required(VERSION 3.22)\nproject(parent CXX)\n"
        self.write("CMakeLists.txt", f'{parent}add_subdirectory("{ROOT}" tessera)\n')
        for build_type, asserts in ("", False), ("Release", False), ("Debug", True), ("Sanitized", True):
            with self.subTest(build_type):
                self.run_command(
                    "cmake", "-B", "build", f"-DCMAKE_BUILD_TYPE={build_type}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
                )
                units = json.loads((self.folder / "build/compile_commands.json").read_text())
                self.assertEqual({"-DNDEBUG" not in unit["command"] for unit in units}, {asserts})

    def build(self, body, *flags, expect=0):
        headers = "".join(f"#include <{name}>\n" for name in ("cstdio", "tessera/color.hpp", "tessera/version.hpp"))
        self.write("a.cpp", f"{headers}int main() {{ {body} }}\n")
        command = "g++", "-std=gnu++20", f"-I{ROOT}/include", *flags, "a.cpp", BUILD / "src/libtessera.a"
        return self.run_command(*command, "-Wl,--gc-sections", expect=expect).err

    def test_the_version_macros_agree_with_the_program_and_the_package(self):
        self.build(
            "static_assert(TESSERA_VERSION_AT_LEAST(0, 999, 999) && !TESSERA_VERSION_AT_LEAST(99, 0, 0));"
            'std::printf("%d.%d.%d", TESSERA_VERSION_MAJOR, TESSERA_VERSION_MINOR, TESSERA_VERSION_PATCH);'
        )
        version = self.run_command("./a.out").out
        self.assertEqual(version, self.json_lines("info")[0]["version"])
        self.assertIn(f'PACKAGE_VERSION "{version}"', (BUILD / "package/tessera-config-version.cmake").read_text())

    def test_a_glm_setting_works_or_fails_to_build(self):
        white = "return tessera::srgb(1, 1, 1).y == 1 ? 0 : 1;"
        aligned = "-DGLM_FORCE_INTRINSICS", "-DGLM_FORCE_DEFAULT_ALIGNED_GENTYPES"
        self.assertIn("packed types", self.build(white, *aligned, expect=1))
        self.build(white, "-DGLM_FORCE_INTRINSICS", "-DGLM_FORCE_DEPTH_ZERO_TO_ONE", "-DGLM_FORCE_SIZE_T_LENGTH")
        self.run_command("./a.out")
        for setting in "GLM_FORCE_CTOR_INIT", "GLM_FORCE_SWIZZLE":
            with self.subTest(setting):
                flags = f"-D{setting}", "-DGLM_FORCE_INTRINSICS"
                self.build("return tessera::pixel_revision();", *flags)
                # Whether the setting matters depends on GLM's version.
                if errors := self.build(white, *flags, expect=None):
                    self.assertIn(f"srgb[abi:{setting}]", errors)
                else:
                    self.run_command("./a.out")


if __name__ == "__main__":
    main()
