#!/usr/bin/python3
"""Looks for cliffs: each hard load is run beside an easy one of its kind, and may cost only so many times as much.

Time is the processor time of the whole command, and memory its peak. The exit code is 1 if a limit is missed.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import findings
import measure
from cliff_loads import LOADS, Workshop
from findings import Finding


def weigh(name: str, options: argparse.Namespace) -> Iterator[Finding]:
    load = LOADS[name]
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        commands = load.make(Workshop(options.tessera, Path(folder), options.seed))
        rounds = measure.in_turns(measure.resources_of, commands, options.rounds)
    for cost, key, unit, limit in ("time", "cpu_ms", "ms", load.time), ("memory", "peak_mb", "MB", load.memory):
        if limit is not None:
            hard, easy = (min(figures[key] for figures in its_rounds) for its_rounds in rounds)
            yield Finding(f"`{name}`, {load.subject}: {cost}", hard / easy, limit, "x",
                          f"{hard:.0f} and {easy:.0f} {unit}")


def main() -> int:
    parser = measure.make_parser(__doc__)
    parser.add_argument("loads", nargs="*", help=f"of {', '.join(LOADS)} (default: all)")
    options = parser.parse_args()
    if unknown := set(options.loads) - set(LOADS):
        parser.error(f"no load is named {min(unknown)}")
    options.folder.mkdir(parents=True, exist_ok=True)
    status = findings.report(finding for name in options.loads or LOADS for finding in weigh(name, options))
    measure.print_setting(options)
    return status


if __name__ == "__main__":
    sys.exit(main())
