"""Cleaning text."""

import json
import sys
from collections.abc import Sequence
from typing import Any, Unpack, overload

from textmill import _core
from textmill._arguments import Texts, is_from, refusal, to_json
from textmill._batch import Batch
from textmill.options import CleanOptions, Preset


def column_like(given: Any, cleaned: Batch) -> Any:
    """The text of a batch in the kind of container that `given` is."""
    if isinstance(given, list):
        return cleaned["text"]
    text = cleaned.arrow()
    if is_from("pyarrow", given, "Array"):
        return sys.modules["pyarrow"].array(text)
    if is_from("pyarrow", given, "ChunkedArray"):
        return sys.modules["pyarrow"].chunked_array(text)
    if is_from("polars", given, "Series"):
        return sys.modules["polars"].Series(text).alias(given.name)
    if is_from("pandas", given, "Series"):
        pandas = sys.modules["pandas"]
        if getattr(given.dtype, "storage", None) == "pyarrow":
            values = pandas.array(sys.modules["pyarrow"].array(text), dtype=given.dtype)
            return pandas.Series(values, index=given.index, name=given.name)
        return pandas.Series(cleaned["text"], index=given.index, name=given.name, dtype=str)
    if hasattr(given, "__arrow_c_array__") or hasattr(given, "__arrow_c_stream__"):
        return text
    return cleaned["text"]


class Cleaner:
    """Cleans text. Immutable, so threads may share one. It pickles with its content.

    `preset` sets every step, and the options of `textmill.options.CleanOptions` override it.
    """

    def __init__(self, preset: Preset | None = None, /, **options: Unpack[CleanOptions]) -> None:
        if preset is not None:
            if "preset" in options:
                raise TypeError("Cleaner() got two presets")
            options["preset"] = preset
        self._handle = _core.Cleaner.create(to_json(options))

    @property
    def options(self) -> CleanOptions:
        """The options with every step set, from which an equal cleaner can be built."""
        options: CleanOptions = json.loads(self._handle.options())
        return options

    def clean(self, text: str) -> str:
        """Cleans one text."""
        return self._handle.clean(text)

    @overload
    def clean_batch(self, texts: Sequence[str]) -> list[str]: ...
    @overload
    def clean_batch(self, texts: Texts) -> Any: ...
    def clean_batch(self, texts: Texts) -> Any:
        """Cleans many texts. A list gives a list; a pyarrow, pandas or polars column, its like."""
        return column_like(texts, self.clean_to_batch(texts))

    def clean_to_batch(self, texts: Texts) -> Batch:
        """As `clean_batch`, but gives the field "text" with the counters and any alignment."""
        return Batch(*self._handle.clean_batch(texts))

    def __getstate__(self) -> CleanOptions:
        return self.options

    def __setstate__(self, options: CleanOptions) -> None:
        self._handle = _core.Cleaner.create(to_json(options))

    def __repr__(self) -> str:
        return f"<textmill.Cleaner from the preset {self.options['preset']!r}>"


def cleaner_handle(cleaner: Cleaner | None) -> _core.Cleaner | None:
    """The handle behind an optional argument."""
    if cleaner is not None and not isinstance(cleaner, Cleaner):
        raise refusal("cleaner", "a textmill.Cleaner", cleaner)
    return None if cleaner is None else cleaner._handle
