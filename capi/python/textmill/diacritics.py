"""Arabic diacritics: text to a model's arrays, its predictions back to text, and their scores."""

import functools
import json
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textmill import _core
from textmill._arguments import Texts, model_output, refusal, to_json
from textmill._batch import Batch
from textmill._cleaner import column_like
from textmill._dataset import OnProgress, Source, dataset_handle, progress_callback
from textmill._errors import Error
from textmill._loader import BaseLoader
from textmill._tokenizer import Tokenizer, tokenizer_handle
from textmill.options import (
    DiacriticsLoaderOptions,
    DiacriticsOptions,
    DiacriticsRestoreOptions,
    DiacriticsScoreOptions,
    DiacriticsWordsOptions,
)

__all__ = ["Encoder", "Loader", "score", "split_words", "strip"]


def strip(lines: Texts) -> Any:
    """The lines without their marks. A list gives a list; a column, its like."""
    return column_like(lines, Batch(*_core.Diacritics.strip(lines)))


def split_words(lines: Texts, **options: Unpack[DiacriticsWordsOptions]) -> Batch:
    """A row for each word: "text", "letters" (as a tokenizer gets it), "ranges", "source_rows"."""
    options.setdefault("offset_unit", "characters")
    return Batch(*_core.Diacritics.split_words(lines, to_json(options)))


def score(
    gold: Texts, predicted: Texts, **options: Unpack[DiacriticsScoreOptions]
) -> dict[str, Any]:
    """Gives "der", "wer" and "ser" in per cent, their "counts", and a "confusion" of "classes".

    Each has four figures: for all letters, without case endings, for the letters that the gold
    marks, and for those without case endings. Lines whose letters differ are refused.
    """
    scores: dict[str, Any] = json.loads(_core.Diacritics.score(gold, predicted, to_json(options)))
    return scores


def _to_tensor(numbers: ArrayLike, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(model_output(numbers))
    except ValueError:
        raise Error(f"{name} must be numbers that are padded to one shape") from None
    if array.dtype.kind not in "biuf":
        raise Error(f"{name} must be numbers, not {array.dtype.name}")
    # The narrowest signed type that holds them, in this machine's byte order.
    least = np.float32 if array.dtype.kind == "f" else np.int8
    dtype = np.int64 if array.dtype == np.uint64 else np.promote_types(array.dtype, least)
    return np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])


class Encoder:
    """Turns lines into a diacritizer's arrays. Immutable, so threads may share one. It pickles.

    Without a tokenizer there are no subword arrays.
    """

    def __init__(
        self, tokenizer: Tokenizer | None = None, **options: Unpack[DiacriticsOptions]
    ) -> None:
        self.tokenizer = tokenizer
        handle = None if tokenizer is None else tokenizer_handle(tokenizer)
        self._handle = _core.Diacritics.create(handle, to_json(options))

    @property
    def options(self) -> DiacriticsOptions:
        """The options with the preset's values, and the tables "letters" and "classes"."""
        options: DiacriticsOptions = json.loads(self._handle.options())
        return options

    def encode_batch(self, lines: Texts) -> Batch:
        """A row for each window: the arrays of `outputs`, "source_rows" and "first_words"."""
        return Batch(*self._handle.encode(lines))

    def restore(
        self,
        lines: Texts,
        predictions: ArrayLike,
        *,
        mask: ArrayLike | None = None,
        **options: Unpack[DiacriticsRestoreOptions],
    ) -> Any:
        """The lines that were encoded, with the marks that win the windows' vote.

        `predictions` are classes in the shape of "labels", heads in that of "head_labels", or
        logits, also as a PyTorch tensor. A negative class, or false in `mask`, casts no vote. A
        list gives a list.
        """
        return column_like(lines, self.restore_to_batch(lines, predictions, mask=mask, **options))

    def restore_to_batch(
        self,
        lines: Texts,
        predictions: ArrayLike,
        *,
        mask: ArrayLike | None = None,
        **options: Unpack[DiacriticsRestoreOptions],
    ) -> Batch:
        """As `restore`, but gives the field "text" with the counters."""
        values = _to_tensor(predictions, "predictions")
        chosen = None if mask is None else _to_tensor(mask, "mask")
        return Batch(*self._handle.restore(lines, values, chosen, to_json(options)))

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Encoder, **self.options), (self.tokenizer,)


class Loader(BaseLoader):
    """Serves the windows of a corpus as an encoder's batches. Each `for` loop is a new epoch.

    The constructor reads the corpus through, and calls `progress` now and then.
    """

    def __init__(
        self,
        dataset: Source,
        encoder: Encoder,
        *,
        progress: OnProgress | None = None,
        **options: Unpack[DiacriticsLoaderOptions],
    ) -> None:
        if not isinstance(encoder, Encoder):
            raise refusal("encoder", "a textmill.diacritics.Encoder", encoder)
        self._given = (dataset, encoder)
        self._options = options
        source, callback = dataset_handle(dataset), progress_callback(progress)
        super().__init__(encoder._handle.loader(source, to_json(options), callback))

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Loader, **self._options), self._given, self.__getstate__()
