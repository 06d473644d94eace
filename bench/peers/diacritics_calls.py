"""From Arabic lines to a diacritizer's arrays, and from predicted lines to scores."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from peers.calls import Call, by_batch, options, row_batches, setting


def pieces_of_lines(batch: Any) -> Iterable[Any]:
    counts = batch["subword_lengths"].sum(axis=1)
    windows = [ids[1 : 1 + count] for ids, count in zip(batch["subword_ids"], counts, strict=True)]
    starts = np.flatnonzero(np.diff(batch["source_rows"])) + 1
    return np.split(np.concatenate(windows), np.cumsum(counts)[starts - 1])


def textmill_encoder() -> Call:
    import textmill

    return Call(
        row_batches(),
        lambda: textmill.diacritics.Encoder(
            textmill.Tokenizer.load(setting("TOKENIZER")), **options()
        ),
        by_batch(lambda encoder, lines: encoder.encode_batch(lines)),
        pieces_of_lines,
    )


def pyarabic_pieces() -> Call:
    """A part of the work: no windows, letters, labels or padding."""
    import tokenizers
    from pyarabic.araby import strip_tashkeel, tokenize

    def encode(model: Any, lines: list[str]) -> Any:
        words = [tokenize(strip_tashkeel(line)) for line in lines]
        return model.encode_batch_fast(words, is_pretokenized=True, add_special_tokens=False)

    return Call(
        row_batches(),
        lambda: tokenizers.Tokenizer.from_file(setting("TOKENIZER")),
        by_batch(encode),
        lambda encodings: (encoding.ids for encoding in encodings),
    )


def textmill_score() -> Call:
    import textmill

    files = [Path(setting(name)).read_text("utf-8").splitlines() for name in ("ROWS", "PREDICTED")]
    return Call(
        files,
        lambda: None,
        lambda _, lines: [textmill.diacritics.score(*lines)],
        lambda scores: scores["counts"]["der"],
    )
