"""An epoch of sentence-pair batches, in the shapes of Bicleaner AI's two SentencePiece models."""

import json
from collections.abc import Callable
from functools import partial

import inputs
from contenders import Contender, cpp, python


def english_pairs() -> str:
    """Each English row once, beside the next."""
    rows = [row.replace("\t", " ") for row in inputs.rows("english")]
    pairs = enumerate(zip(rows[::2], rows[1::2], strict=False))
    return inputs.lines_file(
        "english-pairs.tsv", lambda: (f"{a}\t{b}\t{number % 2}" for number, (a, b) in pairs)
    )


def pair_settings(layout: str, model: str, max_length: int) -> dict[str, str]:
    options = {"preset": "bicleaner", "pair_layout": layout, "max_length": max_length}
    marked = layout == "concatenated"
    return {
        "FILE": english_pairs(),
        "TOKENIZER": inputs.data(f"pairs/pairs-{model}-8k.model"),
        "TOKENIZER_OPTIONS": json.dumps({"add_bos": marked, "add_eos": marked}),
        "OPTIONS": json.dumps(options | {"shuffle": True}),
    }


def pair_works() -> list[tuple[str, Callable[[], dict[str, str]], list[Contender]]]:
    contenders = [
        cpp("BM_FileToBatches"),
        python("textmill, Python", "pair_calls.textmill_pairs"),
        python("sentencepiece + NumPy", "pair_calls.sentencepiece_and_numpy").beaten(20),
    ]
    return [
        (
            f"TSV to a shuffled epoch of pair batches ({layout})",
            partial(pair_settings, layout, model, max_length),
            contenders,
        )
        for layout, model, max_length in (("tuple", "tuple", 100), ("concatenated", "concat", 200))
    ]
