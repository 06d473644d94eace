"""The cleaner's presets and each of its steps, beside polars."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import inputs
from cases import CPP_AND_PYTHON, Call, Case, flags, ours

STOPWORDS = partial(inputs.data, "classify/stopwords.txt")
STEPS: dict[str, dict[str, Any]] = {
    "HTML entities": {"html": True, "bare_entities": "none", "strip_tags": False},
    "Bare entities": {"bare_entities": "all"},
    "Tags": {"strip_tags": True},
    "Controls": {"strip_controls": True},
    "NFC": {"normalize": "nfc"},
    "NFKC": {"normalize": "nfkc"},
    "Accents": {"strip_accents": True},
    "A replacement": {"replacements": [["[0-9]+%", "PERCENT"]]},
    "Links": {"links": "replace"},
    "E-mail addresses": {"emails": "replace"},
    "Numbers": {"numbers": "replace"},
    "Backslashes": {"strip_backslashes": True},
    "Lower case": {"lowercase": True},
    "Stopwords": {"stopwords": True},
    "Punctuation": {"strip_punctuation": True},
    "ASCII only": {"ascii_only": True},
    "White space": {"collapse_whitespace": True},
}


def cleaning(name: str, text: str, options: Mapping[str, Any], **settings: str) -> Case:
    return Case(
        name,
        "Clean",
        {"ROWS": partial(inputs.text, text), "CLEAN": options, "STOPWORDS": STOPWORDS, **settings},
        ours("clean_calls.textmill_arrow", "pyarrow", "pandas"),
        ["clean", *flags(options), "ROWS"],
        peers=[Call("polars", "clean_calls.polars", ("polars",))],
        lead=10,
    )


def presets() -> Iterator[Case]:
    for preset in ("unicode", "ascii"):
        for text in ("English", "multilingual"):
            yield cleaning(f"Preset {preset}, {text}", text, {"preset": preset})
    default = {"preset": "unicode"}
    lists = cleaning("Preset unicode, English, from and to a list of str", "English", default)
    yield replace(lists, python=ours("clean_calls.textmill_list"), interfaces=CPP_AND_PYTHON)
    for name, text, rows in (("32 rows a call", "English", 32), ("1 MB documents", "documents", 1)):
        case = cleaning(f"Preset unicode, {name}", text, default, BATCH_ROWS=str(rows))
        yield replace(case, command=case.command if rows == 1 else ())
    for text in (*inputs.SCRIPTS, *inputs.DOMAINS):
        yield replace(cleaning(f"Preset unicode, {text}", text, default), interfaces=CPP_AND_PYTHON)


def steps() -> Iterator[Case]:
    for name, options in STEPS.items():
        yield cleaning(name, "mixed", {"preset": "none", **options})


SECTIONS = {"Cleaning": presets, "Each cleaning step alone": steps}
