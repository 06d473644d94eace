"""Serving and preparing the batches of a dataset."""

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from textmill import _core
from textmill._arguments import ArrowStream, Path, refusal, to_integer, to_json, to_path, to_vector
from textmill._batch import Batch, Batches
from textmill._cleaner import Cleaner, cleaner_handle
from textmill._dataset import Dataset, OnProgress, Source, dataset_handle, progress_callback
from textmill._errors import Error
from textmill._tokenizer import Tokenizer, tokenizer_handle
from textmill.options import LoaderOptions, PrepareOptions, SplitOptions

Columns: TypeAlias = Mapping[str, Iterable[Any]]


def _from_columns(columns: Columns) -> Dataset:
    """Lists or arrays by name, as JSON Lines, whose line numbers then count the rows from 1."""
    lists = []
    for name, column in columns.items():
        if isinstance(column, str | bytes) or not isinstance(column, Iterable):
            raise refusal(f"the column {name!r}", "a list", column)
        lists.append(list(column))
    lengths = dict(zip(columns, map(len, lists), strict=True))
    if len(set(lengths.values())) > 1:
        raise Error(f"the columns differ in length: {lengths}")
    encode = json.JSONEncoder(default=lambda value: value.tolist()).encode
    lines: list[str] = []
    try:
        for row in zip(*lists, strict=True):
            lines.append(encode(dict(zip(columns, row, strict=True))))
    except (AttributeError, TypeError, ValueError):
        raise Error(f"columns:{len(lines) + 1}: a cell is not text, a number or a list") from None
    return Dataset.from_bytes("\n".join(lines).encode(), "columns")


def _open(dataset: Source | Columns, options: LoaderOptions | PrepareOptions) -> Dataset:
    if isinstance(dataset, Mapping):
        options["format"] = "jsonl"
        return _from_columns(dataset)
    return Dataset(dataset)


class Loader:
    """Serves padded batches from a dataset or a prepared folder. Each `for` loop is a new epoch.

    `dataset` may also be a dict of lists. A batch has the fields of `Tokenizer.encode_batch`,
    "source_rows" and perhaps "labels" and "weights". To learn classes, shuffle, sample or split,
    and for a table, the constructor reads the dataset through, and calls `progress` now and then.
    A prepared folder needs no tokenizer.

    Attributes:
        rows, batches: How many an epoch has, or None if that is not known before the pass.
        classes: The labels, in the order of their ids.
        info: These and "label_type", "small_classes" and "first_bad_rows".
    """

    def __init__(
        self,
        dataset: Source | Columns,
        tokenizer: Tokenizer | None = None,
        *,
        cleaner: Cleaner | None = None,
        progress: OnProgress | None = None,
        **options: Unpack[LoaderOptions],
    ) -> None:
        self._dataset = _open(dataset, options)
        if not isinstance(dataset, ArrowStream | Dataset):
            options.setdefault("stream_arrow", True)  # Parquet files are opened anew in each pass.
        self._arguments = (
            None if tokenizer is None else tokenizer_handle(tokenizer),
            cleaner_handle(cleaner),
            to_json(options),
        )
        self._source = dataset_handle(self._dataset)
        self._handle = _core.Loader.create(
            self._source, *self._arguments, progress_callback(progress)
        )
        self._epochs = itertools.count()
        self.info: dict[str, Any] = json.loads(self._handle.info())
        self.rows: int | None = self.info["rows"]
        self.batches: int | None = self.info["batches"]
        self.classes: list[str] = self.info["classes"]

    def epoch(self, number: int) -> Iterator[Batch]:
        """One pass, whose order depends on the seed and `number` alone."""
        handle = self._handle
        # A loader that streams a table uses up that table's Arrow stream in each pass.
        if self.rows is None and (source := dataset_handle(self._dataset)) is not self._source:
            handle = _core.Loader.create(source, *self._arguments, None)
        return Batches(handle.start(to_integer(number, "epoch")))

    def set_epoch(self, number: int) -> None:
        """Makes `number` the epoch of the next `for` loop, as when training resumes."""
        self._epochs = itertools.count(to_integer(number, "epoch"))

    def __iter__(self) -> Iterator[Batch]:
        return self.epoch(next(self._epochs))

    def __len__(self) -> int:
        if self.batches is None:
            raise TypeError("this loader streams its rows, so it does not know its length")
        return self.batches

    def __bool__(self) -> bool:
        return self.batches != 0


def prepare(
    dataset: Source | Columns,
    tokenizer: Tokenizer,
    out: Path,
    *,
    parquet: Path | None = None,
    cleaner: Cleaner | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[PrepareOptions],
) -> dict[str, Any]:
    """Cleans and tokenizes a dataset into the folder `out`, and returns a summary.

    The folder appears whole or not at all. It replaces an earlier result, and nothing else. So
    does the folder `parquet`, which gets the same rows as Parquet for Hugging Face `datasets`.
    """
    parquet_path = None if parquet is None else to_path(parquet, "parquet")
    summary: dict[str, Any] = json.loads(
        _core.prepare(
            dataset_handle(_open(dataset, options)),
            tokenizer_handle(tokenizer),
            cleaner_handle(cleaner),
            to_path(out, "out"),
            to_json(options),
            progress_callback(progress),
        )
    )
    if parquet_path is not None:
        _core.write_parquet(to_path(out, "out"), parquet_path, progress_callback(progress))
    return summary


def stratified_split(labels: ArrayLike, **options: Unpack[SplitOptions]) -> Batch:
    """Splits rows as scikit-learn would split each class alone. `labels` holds whole numbers.

    Gives the row numbers "train" and "test", by ascending class, and "small_classes", which gave
    fewer test rows so as to keep one in train.
    """
    return Batch(*_core.stratified_split(to_vector(labels, np.int64, "labels"), to_json(options)))
