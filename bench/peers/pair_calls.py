"""From a file of labelled pairs to one shuffled epoch of padded batches."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from peers.calls import BATCH_ROWS, Work, lines, options, setting
from peers.dataset_calls import textmill_loader


def textmill_pairs() -> Work:
    names = ("input_ids", "pair_input_ids", "labels")
    work = textmill_loader()
    work.rows_of = lambda batch: np.column_stack([batch[name] for name in names if name in batch])
    return work


def sentencepiece_and_numpy() -> Work:
    import sentencepiece

    width, joined = options()["max_length"], options()["pair_layout"] == "concatenated"

    def padded(rows: list[list[int]]) -> Any:
        out = np.zeros((len(rows), width), np.int32)
        for place, ids in enumerate(rows):
            out[place, : len(ids)] = ids[:width]
        return out

    def run(model: Any, _: Any) -> Iterable[Any]:
        rows = [line.split("\t") for line in lines("FILE")]
        order = np.random.RandomState(1234).permutation(len(rows)).tolist()
        for start in range(0, len(rows), BATCH_ROWS):
            chosen = (rows[row] for row in order[start : start + BATCH_ROWS])
            first, second, labels = map(list, zip(*chosen, strict=True))
            sides = [first, second]
            if joined:
                sides = [[f"{a}[SEP]{b}" for a, b in zip(first, second, strict=True)]]
            yield [*(padded(model.encode(side)) for side in sides), np.array(labels, np.int64)]

    return Work(
        [],
        lambda: sentencepiece.SentencePieceProcessor(
            setting("TOKENIZER"), num_threads=1, **options("TOKENIZER_OPTIONS")
        ),
        run,
        np.column_stack,
    )
