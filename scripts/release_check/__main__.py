"""Runs the parts of scripts/check-release."""

import argparse
import shutil
import sys
import time
from pathlib import Path

from release_check import commands, goldens, library, pixels, rules
from release_check.sides import Sides

PARTS = {"pixels": pixels.check, "goldens": goldens.check, "commands": commands.check, "rules": rules.check,
         "library": library.check}
MOST_SHOWN = 40


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/check-release [--release PROGRAM] [--tessera PROGRAM]")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)} (default: all)")
    for name in "source", "release", "tessera", "folder":
        # scripts/check-release always gives these.
        parser.add_argument(f"--{name}", type=lambda text: Path(text).absolute(), help=argparse.SUPPRESS)
    parser.add_argument("--count", type=int, default=100, help="of the random scenes (default: 100)")
    parser.add_argument("--seed", type=int, default=1, help="of the random scenes (default: 1)")
    parser.add_argument("--random-only", action="store_true", help="leaves the release's scenes out of `pixels`")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}")
    if options.count < 1:
        parser.error("--count must be at least 1")

    all_same = True
    for name in options.parts or PARTS:
        started, folder = time.monotonic(), options.folder / name
        shutil.rmtree(folder, ignore_errors=True)
        sides = Sides(options, folder)
        differences = list(PARTS[name](sides))
        for difference in differences[:MOST_SHOWN]:
            print(f"  {difference}")
        verdict = f"DIFFERENT in {len(differences)} places; see {folder}" if differences else "the same"
        print(f"{name}: {verdict} ({sides.runs} runs, {sides.files} files, {time.monotonic() - started:.0f} s)",
              flush=True)
        if differences:
            all_same = False
        else:
            shutil.rmtree(folder)
    return 0 if all_same else 1


if __name__ == "__main__":
    sys.exit(main())
