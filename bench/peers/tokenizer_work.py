"""Turns the calls that a tokenizer library has into the work that the settings ask for."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from peers.calls import (
    Work,
    batches_of,
    by_batch,
    lines,
    masked_rows,
    options,
    ragged_rows,
    row_batches,
    setting,
)

Step = Callable[[Any, Any], Any]  # Takes the model and an input.
Flat = tuple[
    Any, Any
]  # The ids of all rows end to end, and where each row starts and the last ends.


def flat_of_lists(rows: Iterable[Any]) -> Flat:
    lists = list(rows)
    splits = np.cumsum([0, *map(len, lists)])
    return np.fromiter(chain.from_iterable(lists), np.int32, splits[-1]), splits


def ids_of(output: Any) -> Any:
    return getattr(output, "ids", output)


@dataclass(frozen=True)
class Library:
    """A call that is None is one that the library lacks. Only `padded` and `pairs` add specials."""

    load: Callable[[str], Any]
    batch: Step
    flat: Callable[[Any], Flat] = flat_of_lists  # From the output of `batch`.
    one: Step | None = None
    padded: Step | None = None  # Gives the ids and the mask first.
    offsets: Step | None = None
    pairs: Step | None = None
    decode: Step | None = None
    column: Callable[[list[str]], Any] = list  # The input that `batch` takes the fastest.
    decodes_arrays: bool = False
    adds_special_ids: bool = False  # `batch` cannot leave them out.


def needed(step: Step | None) -> Step:
    if step is None:
        raise NotImplementedError("it has no such call")
    return step


def special_ids() -> list[list[int]]:
    return list(json.loads(setting("SPECIAL_IDS")))


def padding_by_numpy(library: Library) -> Step:
    prefix, suffix = special_ids()
    room = options()["max_length"] - len(prefix) - len(suffix)
    unwanted = (len(prefix), len(suffix)) if library.adds_special_ids else (0, 0)

    def padded(model: Any, texts: Any) -> list[Any]:
        ids, splits = library.flat(library.batch(model, texts))
        splits = splits.astype(np.int64)
        ends = len(prefix) + np.minimum(np.diff(splits) - sum(unwanted), room)
        columns = np.arange(ends.max() + len(suffix))
        mask = (columns < (ends + len(suffix))[:, np.newaxis]).astype(np.int64)
        starts = splits[:-1] + (unwanted[0] - len(prefix))
        rows = ids.take(starts[:, np.newaxis] + columns, mode="clip") * mask
        rows[:, : len(prefix)] = prefix
        for at, special in enumerate(suffix):
            rows[np.arange(len(rows)), ends + at] = special
        return [rows, mask]

    return padded


def without_special_ids(library: Library, output: Any) -> Iterable[Any]:
    rows = ragged_rows(*library.flat(output))
    if not library.adds_special_ids:
        return rows
    before, after = map(len, special_ids())
    return (row[before : len(row) - after] for row in rows)


def decoding_input(as_arrays: bool) -> list[Any]:
    rows = [np.fromstring(line, np.int32, sep=" ") for line in lines("IDS")]
    return batches_of(rows if as_arrays else [row.tolist() for row in rows])


def work_of(library: Library) -> Work:
    def work(inputs: list[Any], step: Step | None, rows_of: Callable[[Any], Any]) -> Work:
        path = setting("TOKENIZER")
        return Work(inputs, lambda: library.load(path), by_batch(needed(step)), rows_of)

    def each(output: Any) -> Iterable[Any]:
        return map(ids_of, output)

    if setting("JOB") == "Query":
        one = needed(library.one)
        return work(row_batches(), lambda model, texts: [one(model, text) for text in texts], each)
    if setting("JOB") == "Decode":
        return work(decoding_input(library.decodes_arrays), library.decode, iter)
    if setting("SECOND"):
        return work(batches_of([*zip(lines(), lines("SECOND"), strict=True)]), library.pairs, each)
    if options().get("offsets"):
        return work(row_batches(), library.offsets, each)
    columns = [library.column(texts) for texts in row_batches()]
    if options().get("padding") == "none":
        return work(columns, library.batch, lambda output: without_special_ids(library, output))
    step = library.padded or padding_by_numpy(library)
    return work(columns, step, lambda output: masked_rows(*output[:2]))
