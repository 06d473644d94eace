"""Encoding and scoring Arabic diacritics."""

import gzip
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import inputs
from cases import CPP, Call, Case, ours

# The Arabic news and Wikipedia rows of the multilingual text, which have few marks.
PLAIN_ROWS = (slice(7982, 9977), slice(41329, 42759))


def unpacked(name: str) -> str:
    packed = Path(inputs.data(f"diacritics/{name}.gz"))
    return inputs.made(name, lambda path: path.write_bytes(gzip.decompress(packed.read_bytes())))


def plain_arabic() -> str:
    return inputs.lines_file(
        "arabic-without-marks.txt",
        lambda: (row for rows in PLAIN_ROWS for row in inputs.rows("multilingual")[rows]),
    )


def encoding(name: str, rows: inputs.Source, narrow: bool, lead: float) -> Case:
    peer = "pyarabic + tokenizers, subwords only"
    return Case(
        name,
        "Diacritics",
        {"ROWS": rows, "TOKENIZER": inputs.multilingual_bert, "OPTIONS": {"narrow": narrow}},
        ours("diacritics_calls.textmill_encoder"),
        # The command's text is the same for every type of number.
        ["diacritics", "encode", "--tokenizer", "TOKENIZER", "ROWS"] if narrow else (),
        peers=[Call(peer, "diacritics_calls.pyarabic_pieces", ("pyarabic.araby", "tokenizers"))],
        lead=lead,
        leader=CPP,
    )


def cases() -> Iterator[Case]:
    marked = partial(unpacked, "val.txt")
    yield encoding("Encoding, narrow types", marked, narrow=True, lead=30)
    yield encoding("Encoding, int64", marked, narrow=False, lead=1)
    yield encoding("Encoding, narrow types, text without marks", plain_arabic, narrow=True, lead=1)
    yield Case(
        "Scoring",
        "DiacriticsScore",
        {"ROWS": marked, "PREDICTED": partial(unpacked, "val.lookup.txt")},
        ours("diacritics_calls.textmill_score"),
        ["diacritics", "score", "ROWS", "PREDICTED"],
    )


SECTIONS = {"Arabic diacritics": cases}
