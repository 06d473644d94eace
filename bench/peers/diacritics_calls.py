"""From Arabic lines to a diacritizer's arrays, and from predicted lines to scores."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from peers.calls import Work, by_batch, lines, options, row_batches, setting


def pieces_of_lines(batch: Any) -> Iterable[Any]:
    counts = batch["subword_lengths"].sum(axis=1)
    windows = [ids[1 : 1 + count] for ids, count in zip(batch["subword_ids"], counts, strict=True)]
    starts = np.flatnonzero(np.diff(batch["source_rows"])) + 1
    return np.split(np.concatenate(windows), np.cumsum(counts)[starts - 1])


def textmill_encoder() -> Work:
    import textmill

    return Work(
        row_batches(),
        lambda: textmill.diacritics.Encoder(
            textmill.Tokenizer.load(setting("TOKENIZER")), **options()
        ),
        by_batch(lambda encoder, texts: encoder.encode_batch(texts)),
        pieces_of_lines,
    )


def pyarabic_pieces() -> Work:
    """A part of the work: no windows, letters, labels or padding."""
    import tokenizers
    from pyarabic.araby import strip_tashkeel, tokenize

    def encode(model: Any, texts: list[str]) -> Any:
        words = [tokenize(strip_tashkeel(line)) for line in texts]
        return model.encode_batch_fast(words, is_pretokenized=True, add_special_tokens=False)

    return Work(
        row_batches(),
        lambda: tokenizers.Tokenizer.from_file(setting("TOKENIZER")),
        by_batch(encode),
        lambda encodings: (encoding.ids for encoding in encodings),
    )


def textmill_score() -> Work:
    import textmill

    files = [lines(), lines("PREDICTED")]
    return Work(
        files,
        lambda: None,
        lambda _, sides: [textmill.diacritics.score(*sides)],
        lambda scores: scores["counts"]["der"],
    )
