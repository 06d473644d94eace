"""Runs clang-tidy on all that the given build folders compile.

As in cmake/Units.cmake, the files of a folder that share their flags are read as one unit.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UNITS = ROOT / "build/tidy"
LONE_MARKS = ("int main(", "HWY_TARGET_INCLUDE", "sentencepiece_processor.h")


def place_of(path):
    """What the files that are read together have in common."""
    if path.parent.name == "units":
        return path.name.rpartition("_")[0]
    # C, a main(), what Highway compiles many times, and what clashes with Abseil stand alone.
    text = path.read_text(encoding="utf-8")
    return path if path.suffix == ".c" or any(mark in text for mark in LONE_MARKS) else path.parent


def is_ours(path):
    if not path.is_relative_to(ROOT):
        return False
    return path.parent.name == "units" or not path.relative_to(ROOT).parts[0].startswith("build")


def groups_of(build_folders):
    groups = defaultdict(list)
    seen = set()
    for folder in build_folders:
        for entry in json.loads(Path(folder, "compile_commands.json").read_bytes()):
            path = Path(entry["file"])
            name = path.name if path.parent.name == "units" else path
            if name in seen or not is_ours(path):
                continue
            seen.add(name)
            words = shlex.split(entry["command"])
            flags = tuple(words[1 : words.index("-o")])
            groups[place_of(path), flags].append(path)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def check(group):
    (place, flags), paths = group
    unit = paths[0]
    if len(paths) > 1:
        unit = UNITS / paths[0].relative_to(ROOT)
        unit.parent.mkdir(parents=True, exist_ok=True)
        lines = (f'#include "{path}"  // NOLINT(bugprone-suspicious-include)\n' for path in paths)
        unit.write_text("".join(lines), encoding="utf-8")
    # The compiler's own warnings are the build's to report, file by file.
    command = ["clang-tidy-22", "--quiet", unit, "--", *flags, "-w"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(f"clang-tidy: {place}\n{result.stdout}{result.stderr}", flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(0 if all(list(pool.map(check, groups_of(sys.argv[1:])))) else 1)
