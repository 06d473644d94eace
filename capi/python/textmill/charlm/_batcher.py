"""A tagger's batches, and the way back from its output."""

import functools
import reprlib
import warnings
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textmill import _core
from textmill._arguments import Path, model_output, refusal, to_json, to_vector
from textmill._batch import Batch
from textmill._errors import Error
from textmill._loader import BaseLoader
from textmill._tokenizer import Tokenizer, tokenizer_handle
from textmill.charlm._corpus import Corpus, corpus_handle, cut
from textmill.charlm._vocabulary import Vocabulary
from textmill.options import NerBatcherOptions, NerPredictionsOptions

type VocabularySource = Vocabulary | Path | None


class _TaggerBatch(Batch):
    """Its "words" are a list for each sentence, made when they are first read."""

    __slots__ = ("_word_ends", "_word_splits")

    def __init__(self, batch: Batch) -> None:
        fields = batch._fields
        super().__init__(batch.rows, fields, batch.counters)
        self._word_ends = fields.pop("word_ends")
        self._word_splits = fields.pop("word_splits")
        if (mask := fields.get("wordchars_mask")) is not None:
            fields["wordchars_mask"] = mask.view(np.bool_)

    def __getitem__(self, name: str) -> Any:
        field = self._fields[name]
        if type(field) is _core.TextField:
            field = self._fields[name] = field.to_words(self._word_ends, self._word_splits)
        return field


def _open(source: VocabularySource) -> Vocabulary | None:
    return source if source is None or isinstance(source, Vocabulary) else Vocabulary.load(source)


class Batcher(BaseLoader):
    """Serves a corpus to a tagger. Each `for` loop is a new epoch.

    Without a `vocabulary` it builds one from the corpus, with the characters of `charlm` and the
    words of `pretrain`. Each of the three is a `Vocabulary` or a path. With a `tokenizer`, batches
    also have what a transformer takes.

    Attributes:
        labels: The tags that the field "labels" numbers.
        long_sentences: The sentences that `max_length` left out.
    """

    def __init__(
        self,
        corpus: Corpus,
        vocabulary: VocabularySource = None,
        *,
        charlm: VocabularySource = None,
        pretrain: VocabularySource = None,
        tokenizer: Tokenizer | None = None,
        **options: Unpack[NerBatcherOptions],
    ) -> None:
        self.corpus = corpus
        tables = {
            "vocabulary": _open(vocabulary),
            "charlm": _open(charlm),
            "pretrain": _open(pretrain),
        }
        self._keywords: dict[str, Any] = {**tables, "tokenizer": tokenizer, **options}
        given, characters, words = (table._handle if table else None for table in tables.values())
        self._batcher = _core.Batcher.create(
            corpus_handle(corpus),
            given,
            characters,
            words,
            None if tokenizer is None else tokenizer_handle(tokenizer),
            to_json(options),
        )
        super().__init__(self._batcher.loader())
        self.vocabulary = Vocabulary(self._batcher.vocabulary())
        self.labels: list[str] = self.info["labels"]
        self.long_sentences: list[int] = self.info["long_sentences"]
        for warning in self.info["warnings"]:
            warnings.warn(warning, stacklevel=2)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Batcher, **self._keywords), (self.corpus,), self.__getstate__()

    def _wrap(self, batch: Batch) -> Batch:
        return _TaggerBatch(batch)


def stanza_tuple(batch: Batch) -> tuple[Any, ...]:
    """A batch as Stanza's loader gives it: the words, four arrays and seven lists."""
    arrays = ("wordchars", "wordchars_mask", "chars", "tags")
    lists = ("orig_idx", "word_orig_idx", "char_orig_idx", "sentlens", "wordlens", "charlens")
    splits = batch["charoffset_splits"].tolist()
    return (
        batch["words"],
        *(batch[name] for name in arrays),
        *(batch[name].tolist() for name in lists),
        [cut(offsets, splits) for offsets in batch["charoffsets"].tolist()],
    )


def unsort[Item](items: Sequence[Item] | NDArray[Any], order: ArrayLike) -> Any:
    """The items as they were before the sort that gave `order`, such as a batch's "orig_idx".

    An array or a tensor gives another, and any other sequence a list.
    """
    places = Batch(*_core.invert_order(to_vector(order, np.int64, "order")))["places"]
    if len(items) != len(places):
        raise Error(f"there are {len(items)} items, but their order has {len(places)}")
    return [items[at] for at in places.tolist()] if isinstance(items, Sequence) else items[places]


def _to_array(output: Any) -> NDArray[Any]:
    output = model_output(output)
    try:
        if isinstance(output, list | tuple) and output:
            return np.concatenate(
                [_to_array(row) if hasattr(row, "detach") else row for row in output]
            )
        return np.asarray(output)
    except ValueError:
        raise Error("the output must be an array, or a list with a row for each sentence") from None


def _check_rows(output: Any, array: NDArray[Any], lengths: list[int]) -> None:
    """The library gets the output flat, so it cannot see rows that are transposed or unsorted."""
    if isinstance(output, list | tuple):
        found = list(map(len, output))
    elif array.ndim - (array.dtype.kind == "f") > 1:
        found = [array.shape[1]] * len(array)
    else:
        return
    if found not in (lengths, [max(lengths, default=0)] * len(lengths)):
        raise Error(
            f"the output has rows of {reprlib.repr(found)}, but the batch has rows of "
            f"{reprlib.repr(lengths)}; give a row for each sentence, in the batch's order"
        )


class Predictions:
    """Gathers a model's output for a batcher's batches, in any order."""

    def __init__(self, batcher: Batcher, **options: Unpack[NerPredictionsOptions]) -> None:
        if not isinstance(batcher, Batcher):
            raise refusal("batcher", "a textmill.charlm.Batcher", batcher)
        self._handle = _core.Predictions.create(batcher._batcher, to_json(options))

    def add(self, batch: Batch, output: ArrayLike) -> None:
        """Takes the id of a tag for each word, padded or not, or logits over the tags."""
        self._add(batch, (), output, _to_array(batch["sentlens"]).tolist())

    def add_subwords(self, batch: Batch, output: ArrayLike) -> None:
        """Takes a label, or logits over the labels, for each of the batch's "input_ids"."""
        if "first_pieces" not in batch:
            raise Error("the batch has no subwords; give the batcher a tokenizer")
        rows, width = batch["input_ids"].shape
        self._add(batch, _to_array(batch["first_pieces"]), output, [width] * rows)

    def corpus(self) -> Corpus:
        """The batcher's corpus with the predicted tags. A sentence that got none is all O."""
        return Corpus._of(self._handle.corpus())

    def _add(
        self, batch: Batch, first_pieces: ArrayLike, output: ArrayLike, lengths: list[int]
    ) -> None:
        rows = to_vector(_to_array(batch["source_rows"]), np.int64, "source_rows")
        pieces = to_vector(np.ravel(first_pieces), np.int64, "first_pieces")
        array = _to_array(output)
        _check_rows(output, array, lengths)
        if array.dtype.kind == "f" and array.ndim > 1:
            logits = np.ascontiguousarray(array, np.float32).ravel()
            self._handle.add_logits(rows, pieces, logits, array.shape[-1])
        else:
            self._handle.add_ids(rows, pieces, to_vector(array.ravel(), np.int64, "output"))
