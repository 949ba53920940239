#!/usr/bin/python3
"""Checks the rules that no compiler does: the layering, that the operating system and the walking of folders each have
one home, and that the library keeps to arithmetic that is the same on every machine. docs/architecture.md and
docs/identical-pixels.md give the reasons."""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

INEXACT_LIBM = (
    r"(?:a?(?:sin|cos|tan)h?|atan2|sincos|pow|exp(?:2|10|m1)?|log(?:2|10|1p)?|hypot|cbrt|erfc?|[lt]gamma|fma)"
)
FORBIDDEN = {
    rf"(?:\b(?:std|glm)::|\b__builtin_){INEXACT_LIBM}[fl]?\b": "varies by libm; see portable_math.hpp",
    r"\bglm::(?:rotate|perspective\w*|angleAxis|eulerAngle\w*|slerp)\b|\bstd::lerp\b": "may call libm or fuse",
    r"\b(?:Neg)?Mul(?:Add|Sub)\b|\b_mm\d*_(?:maskz?_)?fn?m(?:add|sub)\w*|\bvfm[as]q?_\w+": "is fused on some machines",
    r"\bApproximateReciprocal\w*|\b_mm\d*_(?:rcp|rsqrt)\w*|\bvr(?:ecp|sqrt)[es]q?_\w+": "is approximate",
    r"\blong double\b|\bstd::\w+_distribution\b": "differs between platforms",
    r"\bstd::(?:cout|cerr|clog|exit|quick_exit|_Exit)\b|\bf?printf\b": "is for src/cli, not for the library",
}
SYSTEM_HEADER = (
    r"(?:sys|linux|asm(?:-generic)?|arpa|net|netinet|mach)/[\w/-]+\.h|csignal|(?:aio|alloca|dirent|dlfcn|elf|endian|"
    r"err|execinfo|fcntl|fnmatch|fts|ftw|getopt|glob|grp|iconv|langinfo|libgen|link|malloc|mntent|mqueue|netdb|poll|"
    r"pthread|pty|pwd|regex|sched|semaphore|signal|spawn|strings|syscall|syslog|termios|ucontext|unistd|utime|windows|"
    r"wordexp)\.h"
)
# What may stand only in the files whose paths start so.
CONFINED = {
    rf"#\s*include\s*<(?:{SYSTEM_HEADER})>": ("src/base/os/", "add what you need to base/os.hpp"),
    r"\b(?:(?:recursive_)?directory_iterator\b|(?:read_symlink|(?:weakly_)?canonical)\()": (
        "src/base/folders.cpp",
        "use base/folders.hpp",
    ),
}
# In compiled code, which also shows what the compiler and other libraries' headers have added.
FORBIDDEN_INSTRUCTION = r"\t(v?fn?m(?:add|sub)\w*|fml[as]|v?rcp\w*|v?rsqrt\w*|frecp[es]|frsqrt[es])\s"
FORBIDDEN_CALL = rf"\sR_\w+\s+({INEXACT_LIBM}[fl]?)(?:[-+]0x\w+)?$"
# Its number parser calls pow only for spellings that src/loaders/mtl_text.cpp has rewritten by then.
EXCUSED_FUNCTION = "<tessera_tinyobj::"

COMMENT_OR_LITERAL = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|R"(\w*)\([\s\S]*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
)


def include_fault(header: str, folder: str, layers: list[str]) -> str:
    """`header` starts with its quote or bracket, and `folder` is a layer or "tessera", for the public headers."""
    first = header[1:].split("/")[0]
    if first == "tessera":
        return ""
    if folder == "tessera":
        is_allowed = re.fullmatch(r"<(\w+|glm/.*)", header)
        return "" if is_allowed else "a public header includes only public headers, GLM and the standard library"
    if ".." in header or (first not in layers and header[0] == '"'):
        return 'include the project\'s headers as "layer/file.hpp"'
    if first in layers and layers.index(first) > layers.index(folder):
        return f"{folder} comes before {first}, so it may not include from it"
    return ""


def source_faults(root: Path) -> Iterator[str]:
    layers = re.findall(r"set\(layers (.*)\)", (root / "src/CMakeLists.txt").read_text())[0].split() + ["cli"]
    for file in sorted([*root.glob("src/**/*.[ch]pp"), *root.glob("include/**/*.hpp")]):
        name, text = file.relative_to(root), file.read_text()
        folder = name.parts[1]
        if folder not in [*layers, "tessera"]:
            yield f"{name}: is in none of the layers that src/CMakeLists.txt lists"
            continue
        code = COMMENT_OR_LITERAL.sub(lambda match: "\n" * match[0].count("\n"), text)
        for number, (line, code_line) in enumerate(zip(text.split("\n"), code.split("\n")), 1):
            if include := re.match(r'\s*#\s*include\s*([<"][^>"]+)', line):
                if fault := include_fault(include[1], folder, layers):
                    yield f"{name}:{number}: {fault}"
            for pattern, reason in FORBIDDEN.items():
                if (found := re.search(pattern, code_line)) and not (folder == "cli" and "src/cli" in reason):
                    yield f"{name}:{number}: {found[0]} {reason}"
            for pattern, (home, remedy) in CONFINED.items():
                if (found := re.search(pattern, code_line)) and not str(name).startswith(home):
                    yield f"{name}:{number}: {found[0]} belongs in {home}; {remedy}"


def library_faults(library: Path) -> Iterator[str]:
    command = ["objdump", "--disassemble", "--reloc", "--demangle", "--no-show-raw-insn", str(library)]
    function = ""
    for line in subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        if line.endswith(">:"):
            function = line.split(" ", 1)[1]
        found = re.search(FORBIDDEN_INSTRUCTION, line) or re.search(FORBIDDEN_CALL, line)
        if found and not (found[1] == "pow" and function.startswith(EXCUSED_FUNCTION)):
            yield f"{library}: {function} uses {found[1]}, whose result depends on the machine"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[1])
    parser.add_argument("--library", type=Path, help="also disassemble this libtessera.a")
    arguments = parser.parse_args()
    faults = [*source_faults(arguments.root), *(library_faults(arguments.library) if arguments.library else [])]
    for fault in dict.fromkeys(faults):
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
