"""The text that tokenizers are compared on."""

import functools
import itertools
import os
import random
from pathlib import Path

import zstandard

DATA = Path(os.environ["TEXTMILL_DATA"])
CHARACTERS = [chr(c) for c in range(0x110000) if not 0xD800 <= c <= 0xDFFF]

FRAGMENTS = [
    *[" "] * 12,
    *"\n\n\t\r\0\x01\x0b\x1c\x7f\x85\xa0\xad\u200b\u200d\u2028\u2581\u3000\ufeff\ufffd",
    *"\u0301\u0323\u0344\u0345\u0600\u064e\u094d\u0958\u1100\u1161\u11a8\ufe0f\ufefb\uffe3",
    *"ªªſİΣß²½™é≠한中文😀🇩🇪.,,!?'\"-`()_$",
    *["  ", "\r\n", "\n\n", "the", "The", "mill", "tokenizing", "don", "'t", "'LL", "'s", "I"],
    *[
        "1",
        "2000",
        "=\u0338",
        "…",
        "´",
        "0000000",
        "....",
        "``",
        "''",
        "слово",
        "كلمة",
        "हिन्दी",
        "ภาษาไทย",
    ],
    *["[SEP]", "[sep]", "[MASK]", "<mask>", "</s>", "<s>", "<unk>", "<|endoftext|>", "<eop>"],
]


@functools.cache
def rows():
    found = []
    for name in ("english", "multilingual"):
        with zstandard.open(DATA / f"text/{name}.txt.zst", "rb") as packed:
            found += packed.read().decode().split("\n")[:-1]
    return found


@functools.cache
def documents():
    """All the rows again, joined into texts of about 1 MB."""
    sizes = itertools.accumulate(len(row.encode()) + 1 for row in rows())
    groups = itertools.groupby(zip(sizes, rows(), strict=True), lambda item: item[0] >> 20)
    return ["\n".join(row for _, row in group) for _, group in groups]


@functools.cache
def random_rows(count=15000):
    draw = random.Random(1234)

    pools = [FRAGMENTS, CHARACTERS[:0x3400], CHARACTERS[:0x20000], CHARACTERS]

    def fragment():
        return draw.choice(draw.choices(pools, weights=[180, 14, 5, 1])[0])

    lengths = (draw.randrange(4000 if row % 1000 == 0 else 16) for row in range(count))
    return ["".join(fragment() for _ in range(length)) for length in lengths]


def every_code_point(pattern):
    """`pattern` with each character in turn for its {}, 64 to a row."""
    texts = [pattern.replace("{}", c) for c in CHARACTERS]
    return [" ".join(texts[start : start + 64]) for start in range(0, len(texts), 64)]
