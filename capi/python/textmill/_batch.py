"""The result of encoding, cleaning, reading and loading."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, overload

from numpy.typing import NDArray

from textmill import _core
from textmill._arguments import ArrowArray
from textmill._errors import Error


class Batch(Mapping[str, Any]):
    """Named fields over the same rows, so that `model(**batch)` works.

    A field is a NumPy array, or for "text" a list of str. The arrays are the library's own memory,
    may be written to, may outlive the batch, and export DLPack: `torch.from_dlpack(batch[name])`.

    Attributes:
        rows: The number of rows. `len(batch)` is the number of fields.
        counters: How often something happened while the batch was made, such as "rows_cut".
    """

    __slots__ = ("_fields", "_lists", "counters", "rows")

    def __init__(self, rows: int, fields: dict[str, Any], counters: dict[str, int]) -> None:
        self.rows = rows
        self.counters = counters
        self._fields = fields
        self._lists: dict[str, list[str]] = {}

    @overload
    def __getitem__(self, name: Literal["text"]) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, name: str) -> NDArray[Any]: ...
    def __getitem__(self, name: str) -> Any:
        field = self._fields[name]
        if not isinstance(field, _core.TextField):
            return field
        if name not in self._lists:
            self._lists[name] = field.to_list()
        return self._lists[name]

    def __contains__(self, name: object) -> bool:
        return name in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (self.rows, dict(self), self.counters)

    def __repr__(self) -> str:
        return f"Batch(rows={self.rows}, fields={dict(self)}, counters={self.counters})"

    def arrow(self, name: str = "text") -> ArrowArray:
        """A text field as an Arrow column, with no copy: for pyarrow, polars or `encode_batch`."""
        field = self._fields[name]
        if not isinstance(field, _core.TextField):
            raise Error(f'the field "{name}" is not text, or was pickled as a list')
        return field


class Batches(Iterator[Batch]):
    """The batches of one pass. Threads may share it, and each batch goes to one of them."""

    # iter(function, None) would drop one thread's batch when another reaches the end.
    def __init__(self, source: _core.Reader | _core.Epoch) -> None:
        self._next = source.next

    def __next__(self) -> Batch:
        parts = self._next()
        if parts is None:
            raise StopIteration
        return Batch(*parts)
