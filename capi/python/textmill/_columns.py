"""A dict of lists as a dataset."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from textmill._arguments import refusal
from textmill._dataset import Dataset, Source, refuse_splits
from textmill._errors import Error
from textmill.options import LoaderOptions, PrepareOptions

type Columns = Mapping[str, Iterable[Any]]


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
    except AttributeError, TypeError, ValueError:
        raise Error(f"columns:{len(lines) + 1}: a cell is not text, a number or a list") from None
    return Dataset.from_bytes("\n".join(lines).encode(), "columns")


def open_dataset(dataset: Source | Columns, options: LoaderOptions | PrepareOptions) -> Dataset:
    """For columns, this also sets the option "format"."""
    if isinstance(dataset, Mapping):
        refuse_splits(dataset)
        options["format"] = "jsonl"
        return _from_columns(dataset)
    return Dataset(dataset)
