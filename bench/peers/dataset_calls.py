"""Cleaning, and whole jobs from a file to padded batches."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from peers.calls import BATCH_ROWS, Call, by_batch, masked_rows, options, row_batches, setting
from peers.tokenizer_calls import load_tokenizers, padded_arrays, textmill_rows


def clean_options() -> dict[str, Any]:
    return dict(json.loads(setting("CLEAN")))


def polars_cleaning(column: str) -> Any:
    import polars

    from peers.polars_cleaning import clean_expression

    stopwords = Path(setting("STOPWORDS")).read_text(encoding="utf-8").split()
    return clean_expression(polars.col(column), clean_options()["preset"], stopwords)


def textmill_clean() -> Call:
    import pyarrow

    import textmill

    return Call(
        [pyarrow.array(rows) for rows in row_batches()],
        lambda: textmill.Cleaner(**clean_options()),
        by_batch(lambda cleaner, rows: cleaner.clean_batch(rows)),
        lambda out: pyarrow.array(out).to_pylist(),
    )


def polars_clean() -> Call:
    import polars

    # One frame, since polars compiles its patterns for each call.
    frame = polars.DataFrame({"text": [row for rows in row_batches() for row in rows]})
    return Call(
        [frame],
        lambda: polars_cleaning("text"),
        by_batch(lambda steps, rows: rows.select(steps)),
        lambda out: out.to_series().to_list(),
    )


def textmill_file() -> Call:
    import textmill

    def run(model: Any, _: Any) -> Iterable[Any]:
        cleaner = textmill.Cleaner(**clean_options()) if setting("CLEAN") else None
        keywords = {"batch_size": BATCH_ROWS, **options()}
        return iter(textmill.Loader(setting("FILE"), model, cleaner=cleaner, **keywords))

    return Call([], lambda: textmill.Tokenizer.load(setting("TOKENIZER")), run, textmill_rows)


def polars_and_tokenizers() -> Call:
    import polars

    def run(model: Any, _: Any) -> Iterable[Any]:
        labels = polars.col("label").rank("dense") - 1
        frame = polars.read_csv(setting("FILE")).select(
            labels, polars_cleaning("text").alias("text")
        )
        for rows in frame.iter_slices(BATCH_ROWS):
            encodings = model.encode_batch_fast(rows["text"].to_list())
            yield [*padded_arrays(encodings), rows["label"].to_numpy()]

    return Call([], load_tokenizers, run, lambda out: masked_rows(*out[:2]))


def polars_read() -> Call:
    import polars

    run = by_batch(lambda _, path: polars.read_csv(path, columns=["text"]))
    return Call([setting("FILE")], lambda: None, run, lambda out: out.to_series().to_list())
