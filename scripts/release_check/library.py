"""Programs that were written for the release, compiled unchanged against each side's library."""

from collections.abc import Iterator
from pathlib import Path

from release_check.sides import Sides, give_up

PROJECT = Path(__file__).resolve().parents[2] / "tests/release"


def check(sides: Sides) -> Iterator[str]:
    programs = {"examples/render_and_pick": sides.source / "examples/render_and_pick.cpp",
                "public_headers": PROJECT / "public_headers.cpp"}
    for header in (sides.source / "include/tessera").iterdir():
        if f"#include <tessera/{header.name}>" not in programs["public_headers"].read_text():
            give_up(f"public_headers.cpp does not include {header.name}")

    # The release can't be installed once only its program is built, so it is linked where it stands.
    (sides.old.folder / "build/examples").mkdir(parents=True)
    for name, source in programs.items():
        run = sides.old.run("g++", "-std=c++20", f"-I{sides.source}/include", source, "-o", f"build/{name}",
                            sides.old.program.parent / "src/libtessera.a", "-ldeflate", "-pthread")
        if run.returncode != 0:
            give_up(f"{source} does not build against the release\n{run.stderr[-4000:]}")

    prefix = sides.new.folder / "build/prefix"
    for arguments in (["--install", str(sides.new.program.parent), "--prefix", str(prefix)],
                      ["-S", str(PROJECT), "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DRELEASE={sides.source}"],
                      ["--build", "build", "--parallel", "2"]):
        run = sides.new.run("cmake", *arguments)
        if run.returncode != 0:
            yield f"`cmake {arguments[0]}` fails:\n{run.stdout[-2000:]}{run.stderr[-4000:]}"
            return

    for name in programs:
        yield from sides.compare_runs(sides.old.run(f"build/{name}"), sides.new.run(f"build/{name}"), name, expect=0)
    yield from sides.compare_files()
