"""Writes the script of each letter, from the Scripts.txt of Debian's unicode-data.

Usage: PYTHONPATH=src/unicode/tables python3 src/profile/findings/tables/make_script_table.py
"""

import re
import sys
from pathlib import Path

from table_writer import CODE_POINTS, array, two_level, write

UNICODE_VERSION = "15.0.0"
SOURCE = Path("/usr/share/unicode/Scripts.txt")
LETTERS = re.compile(r"^(\w+)(?:\.\.(\w+))? *; (\w+) # [LM]", re.MULTILINE)
# Those that scripts.h names, in its order.
FIRST_SCRIPTS = ["None", "Latin", "Han", "Japanese", "Hangul"]
RENAMED = {"Common": "None", "Inherited": "None", "Hiragana": "Japanese", "Katakana": "Japanese"}


def main() -> None:
    text = SOURCE.read_text(encoding="utf-8")
    if not text.startswith(f"# Scripts-{UNICODE_VERSION}.txt"):
        sys.exit(f"{SOURCE} is not that of Unicode {UNICODE_VERSION}")
    ids = {name: index for index, name in enumerate(FIRST_SCRIPTS)}
    scripts = [0] * CODE_POINTS
    for first, last, name in LETTERS.findall(text):
        for code in range(int(first, 16), int(last or first, 16) + 1):
            scripts[code] = ids.setdefault(RENAMED.get(name, name), len(ids))
    tables = [
        array("std::string_view", "kScriptNames", (f'"{name}"' for name in ids)),
        two_level("uint8_t", "kScripts", scripts),
    ]
    write(Path(__file__).parent / "scripts.inc", __file__, f"Unicode {UNICODE_VERSION}", tables)


if __name__ == "__main__":
    main()
