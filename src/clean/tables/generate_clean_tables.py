"""Writes the cleaner's tables. Needs Python 3.12, whose Unicode data is version 15.0.

Usage: PYTHONPATH=src/unicode/tables python3.12 src/clean/tables/generate_clean_tables.py
"""

import html
import html.entities
import sys
import unicodedata
from pathlib import Path

from table_writer import CODE_POINTS, array, two_level, write

UNICODE_VERSION = "15.0.0"
CHARACTERS = [chr(code) for code in range(CODE_POINTS)]
ACCENT_BLOCKS = [(0x300, 0x36F), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF), (0xFE20, 0xFE2F)]
JOINERS = "\u200c\u200d"
EMOJI_MARKS = "\ufe0e\ufe0f\u20e3"  # They are invisible once their emoji is gone.


def is_accent(char: str) -> bool:
    in_block = any(first <= ord(char) <= last for first, last in ACCENT_BLOCKS)
    return in_block and unicodedata.category(char).startswith("M")


def base_letter(char: str) -> int:
    """The letter that is left without its accents, or 0 if there are none to take off."""
    parts = unicodedata.normalize("NFD", char)
    if not char.isalpha() or not any(map(is_accent, parts)):
        return 0
    (base,) = (part for part in parts if not is_accent(part))
    return ord(base)


def makes_final_sigma(before: str) -> bool:
    """Python shows the properties Cased and Case_Ignorable only through this rule."""
    return (before + "Σ").lower().endswith("ς")


def composing_characters() -> set[str]:
    """Those that NFC may join to the character before them."""
    found = {chr(code) for code in [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]}  # Hangul.
    for char in CHARACTERS:
        parts = unicodedata.decomposition(char).split()
        if len(parts) == 2 and parts[0][0] != "<" and unicodedata.is_normalized("NFC", char):
            found.add(chr(int(parts[1], 16)))
    return found


def properties(char: str, composing: set[str]) -> dict[str, bool]:
    """The bits of an entry, lowest first."""
    category = unicodedata.category(char)
    lower = char.lower()
    cased = makes_final_sigma(char)
    resizes = lower != char and (len(lower) > 1 or len(lower.encode()) != len(char.encode()))
    attaches = char in composing or unicodedata.combining(char) != 0
    return {
        "kWordChar": category[0] in "LMN" and char not in EMOJI_MARKS,
        "kRegexWordChar": category[0] in "LN" or char == "_",
        "kSpaceChar": char.isspace(),
        "kDigitChar": category == "Nd",
        "kControlChar": category in ("Cc", "Cf") and not char.isspace() and char not in JOINERS,
        "kAccentChar": is_accent(char),
        "kCased": cased,
        "kCaseIgnorable": not cased and makes_final_sigma("A" + char),
        "kHasLowercase": lower != char,
        "kIrregularLowercase": resizes or char == "Σ",
        "kMayChangeInNfc": attaches or not unicodedata.is_normalized("NFC", char),
        "kMayChangeInNfkc": attaches or not unicodedata.is_normalized("NFKC", char),
    }


def character_tables() -> list[str]:
    composing = composing_characters()
    flags = [
        sum(value << bit for bit, value in enumerate(properties(char, composing).values()))
        for char in CHARACTERS
    ]
    return [
        *(
            f"static_assert({name} == 1 << {bit});\n"
            for bit, name in enumerate(properties("a", composing))
        ),
        two_level("uint16_t", "kFlags", flags),
        two_level("int32_t", "kLowercaseStep", [ord(c.lower()[0]) - ord(c) for c in CHARACTERS]),
        two_level("uint16_t", "kBaseLetter", [base_letter(char) for char in CHARACTERS]),
    ]


def entity_tables() -> list[str]:
    named = sorted(
        (name.removesuffix(";"), "".join(f"\\x{byte:x}" for byte in text.encode()))
        for name, text in html.entities.html5.items()
        if name.endswith(";")
    )
    windows = [ord(html.unescape(f"&#{code};")) for code in range(128, 160)]
    return [
        array("NamedEntity", "kNamedEntities", (f'{{"{name}","{text}"}}' for name, text in named)),
        array("char16_t", "kWindows1252From128", windows),
    ]


def main() -> None:
    if unicodedata.unidata_version != UNICODE_VERSION:
        sys.exit(f"needs Unicode {UNICODE_VERSION}; this Python has {unicodedata.unidata_version}")
    folder = Path(__file__).parent
    write(folder / "characters.inc", __file__, f"Unicode {UNICODE_VERSION}", character_tables())
    write(folder / "entities.inc", __file__, "the HTML standard's entities", entity_tables())


if __name__ == "__main__":
    main()
