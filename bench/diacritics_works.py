"""Encoding and scoring Arabic diacritics."""

import gzip
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import inputs
from contenders import Contender, cpp, python

# The Arabic news and Wikipedia rows of the multilingual text, which have few marks.
PLAIN_ROWS = (slice(7982, 9977), slice(41329, 42759))


def unpacked(name: str) -> str:
    packed = Path(inputs.data(f"diacritics/{name}.gz"))
    return inputs.made(name, lambda path: path.write_bytes(gzip.decompress(packed.read_bytes())))


def plain_arabic() -> str:
    return inputs.lines_file(
        "arabic.txt",
        lambda: (row for rows in PLAIN_ROWS for row in inputs.rows("multilingual")[rows]),
    )


def encoder_settings(rows: Callable[[], str], narrow: bool) -> dict[str, str]:
    options = {"max_words": 20, "stride": 20, "narrow": narrow}
    return {"ROWS": rows(), "TOKENIZER": inputs.multilingual_bert(), "OPTIONS": json.dumps(options)}


def score_settings() -> dict[str, str]:
    return {"ROWS": unpacked("val.txt"), "PREDICTED": unpacked("val.lookup.txt")}


def diacritics_works() -> list[tuple[str, Callable[[], dict[str, str]], list[Contender]]]:
    marked = partial(unpacked, "val.txt")
    ours = [cpp("BM_Diacritics"), python("textmill, Python", "diacritics_calls.textmill_encoder")]
    peer = python("pyarabic + tokenizers 0.23.3, subwords only", "diacritics_calls.pyarabic_pieces")
    scorers = [
        cpp("BM_DiacriticsScore"),
        python("textmill, Python", "diacritics_calls.textmill_score"),
    ]
    return [
        ("Diacritics, narrow", partial(encoder_settings, marked, True), [*ours, peer.beaten(30)]),
        ("Diacritics, int64", partial(encoder_settings, marked, False), [*ours, peer]),
        (
            "Diacritics, narrow, text without marks",
            partial(encoder_settings, plain_arabic, True),
            [*ours, peer],
        ),
        ("Diacritics, scoring", score_settings, scorers),
    ]
