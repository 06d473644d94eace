"""Tagged sentences, their entities and their scores."""

import json
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from textmill import _core
from textmill._arguments import Path, Texts, refusal, to_bytes, to_json, to_path, to_vector
from textmill._batch import Batch
from textmill._dataset import OnProgress, progress_callback
from textmill._errors import Error
from textmill.options import (
    NerCorpusOptions,
    NerEntitiesOptions,
    NerScoreOptions,
    NerTagsOptions,
    NerValidateOptions,
    NerWordsOptions,
    NerWriteOptions,
)

type Tag = str | None
type Tags = Iterable[Sequence[Tag] | Sequence[Sequence[Tag]]]


class Span(NamedTuple):
    """An entity: tokens `first` to `last` of a sentence. If known, it is `raw_text[start:end]`."""

    sentence: int
    first: int
    last: int
    type: str
    text: str
    start: int | None = None
    end: int | None = None


def cut[Item](items: list[Item], splits: Iterable[int]) -> list[list[Item]]:
    """The runs of `items` between each offset and the next."""
    return [items[start:end] for start, end in pairwise(splits)]


def _flatten(lists: Iterable[Any], name: str) -> tuple[list[Any], list[int]]:
    """The items of all lists, and the length of each list."""
    try:
        rows = list(lists)
        lengths = list(map(len, rows))
    except TypeError:
        raise Error(f"{name} must be lists") from None
    if {str, bytes} & set(map(type, rows)):
        raise Error(f"{name} must be lists, not strings")
    return list(chain.from_iterable(rows)), lengths


def _flatten_tags(tags: Tags) -> tuple[list[str], list[int]]:
    flat, lengths = _flatten(tags, "the tags of sentences")
    if flat and not isinstance(flat[0], str | None):
        flat, layers = _flatten(flat, "the layers of tokens")
        if len(set(layers)) > 1:
            raise Error(f"some tokens have {min(layers)} layers of tags, and some {max(layers)}")
    return (flat if all(flat) else ["" if tag is None else tag for tag in flat]), lengths


class Corpus:
    """Sentences of tokens, each with a tag in every layer. `len(corpus)` counts the sentences.

    `words` and `tags` have a list for each sentence, and either may be left out. A token's tag is a
    string, None for a blank, or a list with one for each layer. `ranges` has a start and an end in
    the raw text for each token of the corpus.
    """

    def __init__(
        self,
        words: Iterable[Sequence[str]] | None = None,
        tags: Tags | None = None,
        *,
        document_starts: ArrayLike = (),
        ranges: ArrayLike = (),
    ) -> None:
        flat_tags, lengths = _flatten_tags(() if tags is None else tags)
        flat_words = None
        if words is not None:
            tag_lengths = lengths
            flat_words, lengths = _flatten(words, "the words of sentences")
            if tags is not None and lengths != tag_lengths:
                pairs = enumerate(zip([*lengths, -1], [*tag_lengths, -1], strict=False))
                sentence = next(number for number, (a, b) in pairs if a != b)
                raise Error(f"sentence {sentence} does not have as many tags as words")
        self._handle = _core.Corpus.from_sentences(
            flat_words,
            flat_tags,
            np.fromiter(accumulate(lengths, initial=0), np.int64),
            to_vector(document_starts, np.int64, "document_starts"),
            to_vector(np.ravel(ranges), np.int64, "ranges"),
        )

    @classmethod
    def load(
        cls,
        path: Path | Sequence[Path],
        *,
        progress: OnProgress | None = None,
        **options: Unpack[NerCorpusOptions],
    ) -> Self:
        """Reads one or more files or glob patterns, compressed or not."""
        given = [path] if isinstance(path, str | os.PathLike) else path
        if isinstance(given, bytes) or not isinstance(given, Sequence):
            raise refusal("path", "a path or a list of paths", path)
        paths = tuple(to_path(each, "path") for each in given)
        return cls._of(
            _core.Corpus.load(paths, _in_characters(options), progress_callback(progress))
        )

    @classmethod
    def from_bytes(
        cls,
        content: bytes | bytearray | memoryview,
        name: Path = "corpus",
        **options: Unpack[NerCorpusOptions],
    ) -> Self:
        """The content of a file. `name` stands for the file in messages."""
        name_bytes = to_path(name, "name")
        return cls._of(
            _core.Corpus.from_bytes(to_bytes(content), name_bytes, _in_characters(options))
        )

    @classmethod
    def from_texts(cls, texts: Texts, **options: Unpack[NerWordsOptions]) -> Self:
        """An untagged sentence of each text. Its entities will know their places in that text."""
        return cls._of(_core.Corpus.from_texts(texts, _in_characters(options)))

    @cached_property
    def info(self) -> dict[str, Any]:
        """The numbers of "sentences", "tokens" and "layers", "document_starts" and "counters"."""
        info: dict[str, Any] = json.loads(self._handle.info())
        return info

    def words(self) -> list[list[str]]:
        """The words of each sentence."""
        return self._lists("words", "words")

    def tags(self, layer: int = 0) -> list[list[str]]:
        """The tags of each sentence. A blank is "_"."""
        return self._lists(f"tags_{layer}", f"layer {layer} of tags")

    def spans(self, **options: Unpack[NerEntitiesOptions]) -> list[Span]:
        """The entities, in order."""
        spans = Batch(*self._handle.spans(to_json(options)))
        numbers = (spans[name].tolist() for name in ("source_rows", "first", "last"))
        places = spans["ranges"].T.tolist() if "ranges" in spans else ()
        return list(map(Span, *numbers, spans["types"], spans["text"], *places, strict=True))

    def validate(self, **options: Unpack[NerValidateOptions]) -> dict[str, Any]:
        """The "problem_count", the first "problems" with their places, and each of the "layers"."""
        result: dict[str, Any] = json.loads(self._handle.validate(to_json(options)))
        return result

    def convert(self, **options: Unpack[NerTagsOptions]) -> Self:
        """The same sentences with their tags in another scheme, or repaired."""
        return self._of(self._handle.convert(to_json(options)))

    def to_text(self, **options: Unpack[NerWriteOptions]) -> str:
        """The content of a file."""
        return self._handle.write(to_json(options))

    def __len__(self) -> int:
        return int(self.info["sentences"])

    def __reduce__(self) -> tuple[Any, ...]:
        tokens = self._tokens()
        layers = [tokens[f"tags_{layer}"] for layer in range(self.info["layers"])]
        return _unpickle, (
            tokens.get("words"),
            list(chain.from_iterable(zip(*layers, strict=True))),
            tokens["sentence_splits"],
            np.array(self.info["document_starts"], np.int64),
            np.ravel(tokens.get("ranges", np.array([], np.int64))),
        )

    def _tokens(self) -> Batch:
        return Batch(*self._handle.tokens(0, len(self)))

    def _lists(self, field: str, what: str) -> list[list[str]]:
        tokens = self._tokens()
        if field not in tokens:
            raise Error(f"the corpus has no {what}")
        return cut(list(tokens[field]), tokens["sentence_splits"].tolist())

    @classmethod
    def _of(cls, handle: _core.Corpus) -> Self:
        made = cls.__new__(cls)
        made._handle = handle
        return made


def _in_characters(options: NerWordsOptions | NerCorpusOptions) -> bytes:
    return to_json({"count_characters": True, **options})


def _unpickle(*arguments: Any) -> Corpus:
    return Corpus._of(_core.Corpus.from_sentences(*arguments))


def corpus_handle(corpus: Corpus, name: str = "corpus") -> _core.Corpus:
    """The handle behind an argument."""
    if not isinstance(corpus, Corpus):
        raise refusal(name, "a textmill.charlm.Corpus", corpus)
    return corpus._handle


def merge(corpora: Iterable[Corpus], **options: Unpack[NerTagsOptions]) -> Corpus:
    """The entities of the first corpus, and each entity of a later one that overlaps none."""
    handles = tuple(corpus_handle(corpus, "each corpus") for corpus in corpora)
    return Corpus._of(_core.Corpus.merge(handles, to_json(options)))


def score(
    gold: Corpus | Tags, predicted: Corpus | Tags, **options: Unpack[NerScoreOptions]
) -> dict[str, Any]:
    """The "precision", "recall" and "f1" of entities, from 0 to 1; also by "types" and "tokens".

    Each side is a corpus, or a list of tags for each sentence.
    """
    first, second = (
        (side if isinstance(side, Corpus) else Corpus(tags=side))._handle
        for side in (gold, predicted)
    )
    scores: dict[str, Any] = json.loads(first.score(second, to_json(options)))
    return scores
