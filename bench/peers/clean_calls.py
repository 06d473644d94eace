"""Cleaning."""

from peers.calls import Work, by_batch, lines, options, row_batches


def textmill_list() -> Work:
    from textmill import Cleaner

    run = by_batch(lambda cleaner, texts: cleaner.clean_batch(texts))
    return Work(row_batches(), lambda: Cleaner(**options("CLEAN")), run, iter)


def textmill_arrow() -> Work:
    import pyarrow

    work = textmill_list()
    work.inputs = [pyarrow.array(texts) for texts in work.inputs]
    work.rows_of = lambda column: column.to_pylist()
    return work


def polars() -> Work:
    from polars import DataFrame

    from peers.polars_cleaning import clean_expression

    # One frame, since polars compiles its patterns for each call.
    run = by_batch(lambda steps, frame: frame.select(steps))
    return Work([DataFrame({"text": lines()})], clean_expression, run, lambda out: out["text"])
