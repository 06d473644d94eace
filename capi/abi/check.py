#!/usr/bin/env python3
"""Compares the C ABI's functions, struct layouts and constants with baseline.txt.

A line of the baseline that no longer holds is a break. A new line must be recorded with --update.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BASELINE = Path(__file__).resolve().with_name("baseline.txt")
INCLUDE = BASELINE.parents[2] / "include"
HEADERS = [INCLUDE / "textmill/textmill.h", *sorted(INCLUDE.glob("textmill/*_c.h"))]
# These functions are in libraries of their own, so only their declarations are compared.
APART = ("textmill_arrow_", "textmill_sentencepiece_")


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def layout_probe() -> str:
    """A C program that prints each constant, and each struct's size and members."""
    code = re.sub(r"/\*.*?\*/", "", "".join(map(Path.read_text, HEADERS)), flags=re.DOTALL)
    facts = [(f"constant {name} =", name) for name in re.findall(r"(TEXTMILL_\w+) (?:= )?\d", code)]
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", code, flags=re.DOTALL):
        facts.append((f"struct {name} has size", f"sizeof({name})"))
        for declaration in body.split(";")[:-1]:
            member = re.findall(r"\(\*(\w+)\)|(\w+)(?:\[\d+\])?$", declaration)[0]
            spelled = " ".join(declaration.split())
            facts.append(
                (f"struct {name} has {spelled} at", f"offsetof({name}, {''.join(member)})")
            )
    prints = "".join(f'printf("{text} %ld\\n", (long)({value}));' for text, value in facts)
    includes = "".join(f"#include <textmill/{header.name}>\n" for header in HEADERS)
    return f"#include <stdio.h>\n{includes}int main(void) {{{prints}}}\n"


def describe(library: Path) -> list[str]:
    """One line for each fact that a compiled program relies on."""
    with tempfile.TemporaryDirectory() as folder:
        source, probe, prototypes = (Path(folder, name) for name in ("probe.c", "probe", "aux"))
        source.write_text(layout_probe())
        run("gcc", "-I", INCLUDE, "-aux-info", prototypes, source, "-o", probe)
        layouts = run(probe).splitlines()
        declared = re.findall(r"extern (.*?\b(textmill_\w+) \(.*);", prototypes.read_text())
    symbols = run("nm", "--extern-only", "--defined-only", "--just-symbols", library).split()
    exported = {symbol for symbol in symbols if symbol.startswith("textmill_")}
    if unmatched := exported ^ {name for _, name in declared if not name.startswith(APART)}:
        sys.exit(f"Only one of the headers and {library} has: {', '.join(sorted(unmatched))}")
    return layouts + [f"function {prototype}" for prototype, _ in declared]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libtextmill.a or libtextmill.so")
    parser.add_argument("--update", action="store_true", help="record additions, or a new version")
    arguments = parser.parse_args()

    now = describe(arguments.library)
    before = BASELINE.read_text().splitlines()
    lost = [line for line in before if line not in now]
    added = [line for line in now if line not in before]
    new_version = any("TEXTMILL_ABI_VERSION" in line for line in lost)
    if lost and not new_version:
        sys.exit("\n  ".join(["The C ABI is broken. These no longer hold:", *lost]))
    if arguments.update:
        BASELINE.write_text("\n".join(now) + "\n")
    elif added:
        sys.exit("\n  ".join(["The C ABI has grown. Record these with --update:", *added]))
    print(f"ok: the C ABI matches the {len(now)} lines of its baseline")


if __name__ == "__main__":
    main()
