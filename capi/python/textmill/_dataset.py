"""Where rows come from, and reading their texts."""

import functools
import json
import os
from collections.abc import Callable, Sequence, Sized
from typing import Any, NamedTuple, Self, Unpack

from textmill import _core
from textmill._arguments import ArrowStream, Path, is_from, refusal, to_bytes, to_json, to_path
from textmill._batch import Batches
from textmill._errors import Error
from textmill.options import ReaderOptions, ReadOptions


class Progress(NamedTuple):
    """How far a job has come in its input. `total_bytes` is -1 if it is not known."""

    rows: int
    bytes: int
    total_bytes: int


type OnProgress = Callable[[Progress], object]


def progress_callback(progress: OnProgress | None) -> _core.Callback | None:
    """`progress` as the extensions call it."""
    if progress is None:
        return None
    if not callable(progress):
        raise refusal("progress", "a function", progress)
    return lambda rows, done, total: progress(Progress(rows, done, total))


def _open_arrow(table: ArrowStream) -> _core.Dataset:
    try:
        stream = table.__arrow_c_stream__()
    except (TypeError, ValueError, NotImplementedError, OverflowError) as error:
        # pandas converts here, and names the column in the error's last argument.
        cause = "; ".join(map(str, reversed(error.args)))
        if cause.startswith("Conversion failed"):
            cause += "; a column must have one type, which astype(str) gives it"
        raise Error(f"the table cannot be read as Arrow: {cause}") from error
    return _core.Dataset.from_arrow(stream)


def refuse_splits(source: Any) -> None:
    """A DatasetDict of Hugging Face `datasets` would pass for a dict of columns."""
    if is_from("datasets.dataset_dict", source, "DatasetDict"):
        raise Error(f"dataset must be one split of the DatasetDict, which has {list(source)}")


def _unwrapped(source: Any) -> Any:
    """The pyarrow table behind one of Hugging Face `datasets`, which has no Arrow stream."""
    refuse_splits(source)
    if is_from("datasets.arrow_dataset", source, "Dataset"):
        # Unlike its `data`, this follows select() and shuffle(), but then with a chunk a row.
        rows = source.with_format("arrow")[:]
        scattered = len(rows.to_batches()) > len(source.data.to_batches())
        return rows.combine_chunks() if scattered else rows
    return source.table if is_from("datasets.table", source, "Table") else source


class Dataset:
    """Rows in files or in memory. Whatever takes a dataset also takes what this class does.

    `source` is one or more paths, glob patterns or prepared folders, "-" for standard input, or a
    table of pyarrow, pandas, polars, DuckDB or Hugging Face `datasets`. A stream of record batches
    can be read only once.
    """

    def __init__(self, source: Source) -> None:
        self._open: Callable[[], _core.Dataset]
        source = _unwrapped(source)
        self._source: Source | None = source
        if isinstance(source, Dataset):
            self._open = source._open
        elif isinstance(source, ArrowStream):
            self._open = functools.partial(_open_arrow, source)
            if not isinstance(source, Sized):
                self._keep(self._open())
        else:
            given = [source] if isinstance(source, str | os.PathLike) else source
            if isinstance(given, bytes) or not isinstance(given, Sequence):
                raise refusal("dataset", "a path, a list of paths or an Arrow table", source)
            self._keep(_core.Dataset.from_paths(tuple(to_path(path, "dataset") for path in given)))

    @classmethod
    def from_bytes(cls, content: bytes | bytearray | memoryview, name: Path) -> Self:
        """The content of a file. `name` stands for the file in messages and gives its format."""
        dataset = cls.__new__(cls)
        dataset._source = None
        dataset._keep(_core.Dataset.from_bytes(to_bytes(content), to_path(name, "name")))
        return dataset

    def columns(self, **options: Unpack[ReadOptions]) -> list[str]:
        """The names of the columns. This uses up a pipe."""
        names: list[str] = json.loads(self._open().columns(to_json(options)))
        return names

    def __reduce__(self) -> tuple[Any, ...]:
        if self._source is None:
            raise TypeError("a dataset of bytes does not pickle; give a path or a table")
        return Dataset, (self._source,)

    def _keep(self, handle: _core.Dataset) -> None:
        self._open = lambda: handle


type Source = Dataset | Path | Sequence[Path] | ArrowStream


def detached(source: Source) -> Source:
    """A source that can be open beside another. DuckDB's connection serves one stream at a time."""
    relation: Any = source
    return relation.to_arrow_table() if is_from("duckdb", source, "DuckDBPyRelation") else source


def dataset_handle(source: Source) -> _core.Dataset:
    """The handle behind an argument. A table gets a new one each time, since Arrow streams end."""
    return Dataset(source)._open()


class Reader(Batches):
    """One pass over the texts of a dataset, in constant memory.

    It yields batches with the fields "text" and "source_rows".
    """

    def __init__(self, dataset: Source, **options: Unpack[ReaderOptions]) -> None:
        self._handle = _core.Reader.open(dataset_handle(dataset), to_json(options))
        super().__init__(self._handle)

    @property
    def progress(self) -> Progress:
        """How much has been read."""
        return Progress(*self._handle.progress())
