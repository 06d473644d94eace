"""From a file of labelled pairs to one shuffled epoch of padded batches."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from peers.calls import BATCH_ROWS, Call, options, setting


def tokenizer_options() -> dict[str, Any]:
    return dict(json.loads(setting("TOKENIZER_OPTIONS")))


def textmill_pairs() -> Call:
    import textmill

    names = ("input_ids", "pair_input_ids", "labels")
    return Call(
        [],
        lambda: textmill.Tokenizer.load(setting("TOKENIZER"), **tokenizer_options()),
        lambda model, _: textmill.Loader(
            setting("FILE"), model, batch_size=BATCH_ROWS, **options()
        ),
        lambda batch: np.column_stack([batch[name] for name in names if name in batch]),
    )


def sentencepiece_and_numpy() -> Call:
    import sentencepiece

    width, joined = options()["max_length"], options()["pair_layout"] == "concatenated"

    def padded(rows: list[list[int]]) -> Any:
        out = np.zeros((len(rows), width), np.int32)
        for place, ids in enumerate(rows):
            out[place, : len(ids)] = ids[:width]
        return out

    def run(model: Any, _: Any) -> Iterable[Any]:
        lines = Path(setting("FILE")).read_bytes().decode().split("\n")[:-1]
        rows = [line.split("\t") for line in lines]
        order = np.random.RandomState(1234).permutation(len(rows)).tolist()
        for start in range(0, len(rows), BATCH_ROWS):
            chosen = (rows[row] for row in order[start : start + BATCH_ROWS])
            first, second, labels = map(list, zip(*chosen, strict=True))
            sides = [first, second]
            if joined:
                sides = [[f"{a}[SEP]{b}" for a, b in zip(first, second, strict=True)]]
            yield [*(padded(model.encode(side)) for side in sides), np.array(labels, np.int64)]

    return Call(
        [],
        lambda: sentencepiece.SentencePieceProcessor(
            setting("TOKENIZER"), num_threads=1, **tokenizer_options()
        ),
        run,
        np.column_stack,
    )
