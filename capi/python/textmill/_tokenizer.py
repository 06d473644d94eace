"""Turning text into ids and back."""

import functools
import itertools
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textmill import _core
from textmill._arguments import (
    Path,
    Texts,
    refusal,
    to_bytes,
    to_integer,
    to_json,
    to_path,
    to_vector,
)
from textmill._batch import Batch
from textmill._cleaner import Cleaner, cleaner_handle
from textmill._errors import Error
from textmill._hub import fetch_tokenizer
from textmill.options import ChunkOptions, DecodeOptions, EncodeOptions, TokenizerOptions

type Rows = Texts | Iterable[Iterable[str]]


def _load(function: str, source: bytes, options: bytes) -> _core.Tokenizer:
    """Calls a function that both extensions have, in the second only if the first names it."""
    try:
        handle: _core.Tokenizer = getattr(_core, function)(source, options)
    except Error as error:
        if "textmill::sentencepiece" not in str(error):
            raise
        from textmill import _sentencepiece

        handle = getattr(_sentencepiece, function)(source, options)
    return handle


def _flatten(rows: Any, name: str) -> tuple[list[str], NDArray[np.int64]]:
    """The words of all rows, and where each row starts among them."""
    if hasattr(rows, "to_pylist"):
        rows = rows.to_pylist()
    if isinstance(rows, str) or not isinstance(rows, Iterable):
        raise refusal(name, "a list of lists of words", rows)
    words: list[str] = []
    splits = [0]
    for number, row in enumerate(rows):
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise refusal(f"{name}[{number}]", "a list of words", row)
        words.extend(row)
        splits.append(len(words))
    if not all(map(isinstance, words, itertools.repeat(str))):
        at = next(at for at, word in enumerate(words) if not isinstance(word, str))
        number = int(np.searchsorted(splits, at, side="right")) - 1
        raise refusal(f"{name}[{number}][{at - splits[number]}]", "a str", words[at])
    return words, np.array(splits, np.int64)


def _row_arguments(
    texts: Rows, pairs: Rows | None, split: bool, row_numbers: ArrayLike | None, epoch: int
) -> tuple[Any, ...]:
    """The arguments of an encoder's `encode_batch` and `count_tokens`."""
    splits = pair_splits = None
    if split:
        texts, splits = _flatten(texts, "texts")
        if pairs is not None:
            pairs, pair_splits = _flatten(pairs, "pairs")
    numbers = None if row_numbers is None else to_vector(row_numbers, np.int64, "row_numbers")
    return texts, pairs, splits, pair_splits, numbers, to_integer(epoch, "epoch")


def _build_encoder(
    tokenizer: _core.Tokenizer, cleaner: Cleaner | None, options: Mapping[str, object]
) -> _core.Encoder:
    encoder = _core.Encoder.create(tokenizer, to_json(options))
    cleaning = cleaner_handle(cleaner)
    return encoder if cleaning is None else encoder.with_cleaner(cleaning)


def _build_chunker(
    tokenizer: _core.Tokenizer, _: None, options: Mapping[str, object]
) -> _core.Chunker:
    return _core.Chunker.create(tokenizer, to_json({"offset_unit": "characters", **options}))


class Decoder:
    """Decodes ids as they come. Get one from `Tokenizer.decoder`."""

    def __init__(self, handle: _core.Decoder) -> None:
        self._handle = handle

    def push(self, ids: ArrayLike) -> str:
        """The text that one or more ids add. Bytes wait until their character is whole."""
        return self._handle.push(ids)

    def finish(self) -> str:
        """What was still held back, as U+FFFD. The decoder then starts anew."""
        return self._handle.finish()


class Tokenizer:
    """A model's vocabulary and rules. Get one from `load`, `from_bytes` or `from_pretrained`.

    Immutable, so threads may share one. It pickles with its content. `textmill.options` describes
    the keyword options of each method.

    Attributes:
        vocab_size: The highest id plus one, added tokens included.
        pad_id, unk_id, bos_id, eos_id: The model's special ids, or None.
        prefix_tokens, suffix_tokens: How many special tokens go before and after a text.
        token_type_ids: Whether the model takes that field.
    """

    def __init__(self, handle: _core.Tokenizer) -> None:
        if not isinstance(handle, _core.Tokenizer):
            raise TypeError("use Tokenizer.load(), from_bytes() or from_pretrained()")
        self._handle = handle
        self._encode_plainly = _build_encoder(handle, None, {}).encode
        # What was built for a cleaner and options, so that a repeated call parses nothing.
        self._encoders = _core.OptionCache(functools.partial(_build_encoder, handle))
        self._chunkers = _core.OptionCache(functools.partial(_build_chunker, handle))
        self._json = _core.OptionCache(lambda _, options: to_json(options))
        info = json.loads(handle.info())
        self.vocab_size: int = info["vocab_size"]
        self.pad_id: int | None = info["pad_id"]
        self.unk_id: int | None = info["unk_id"]
        self.bos_id: int | None = info["bos_id"]
        self.eos_id: int | None = info["eos_id"]
        self.prefix_tokens: int = info["prefix_tokens"]
        self.suffix_tokens: int = info["suffix_tokens"]
        self.token_type_ids: bool = info["token_type_ids"]

    @classmethod
    def load(cls, path: Path, **options: Unpack[TokenizerOptions]) -> Self:
        """Loads a vocab.txt, a tokenizer.json, a SentencePiece .model or a model's folder."""
        return cls(_load("load_tokenizer", to_path(path, "path"), to_json(options)))

    @classmethod
    def from_bytes(
        cls, content: bytes | bytearray | memoryview, **options: Unpack[TokenizerOptions]
    ) -> Self:
        """Loads the content of a tokenizer's file, or what `to_bytes` returned."""
        return cls(_load("tokenizer_from_bytes", to_bytes(content), to_json(options)))

    @classmethod
    def from_pretrained(
        cls,
        name: Path,
        *,
        revision: str | None = None,
        token: str | bool | None = None,
        cache_dir: Path | None = None,
        local_files_only: bool = False,
        **options: Unpack[TokenizerOptions],
    ) -> Self:
        """Loads a model's tokenizer from a local folder or the Hugging Face Hub.

        It fetches only the tokenizer's files, with huggingface_hub and its keywords.
        """
        if isinstance(name, str) and not os.path.exists(name):
            name = fetch_tokenizer(
                name,
                revision=revision,
                token=token,
                cache_dir=cache_dir,
                local_files_only=local_files_only,
            )
        return cls.load(name, **options)

    def to_bytes(self) -> bytes:
        """Bytes from which `from_bytes` builds an equal tokenizer, without the files."""
        return self._handle.serialize()

    @property
    def fingerprint(self) -> str:
        """32 hex digits. Tokenizers with equal fingerprints give equal ids."""
        return self._handle.fingerprint()

    def token_to_id(self, token: str) -> int | None:
        """None if the vocabulary lacks the token."""
        return self._handle.token_to_id(token)

    def id_to_token(self, id: int) -> str | None:
        """None if the vocabulary lacks the id."""
        return self._handle.id_to_token(to_integer(id, "id"))

    def encode(
        self, text: str, *, cleaner: Cleaner | None = None, **options: Unpack[EncodeOptions]
    ) -> list[int]:
        """The ids of one text, never padded."""
        if options or cleaner is not None:
            return self._encoders.get(cleaner, options).encode(text)
        return self._encode_plainly(text)

    def encode_batch(
        self,
        texts: Rows,
        pairs: Rows | None = None,
        *,
        cleaner: Cleaner | None = None,
        is_split_into_words: bool = False,
        row_numbers: ArrayLike | None = None,
        epoch: int = 0,
        **options: Unpack[EncodeOptions],
    ) -> Batch:
        """Gives "input_ids", "attention_mask" and what else the options ask for.

        Args:
            texts: A list of str, or a pyarrow, pandas or polars column.
            pairs: The second text of each row.
            cleaner: Cleans each text first. Offsets still point into the raw text.
            is_split_into_words: Each row is a list of words. Offsets count from each word's start.
            row_numbers, epoch: With the seed, these alone decide what `sampling` draws. By default
                rows count from 0.
        """
        rows = _row_arguments(texts, pairs, is_split_into_words, row_numbers, epoch)
        return Batch(*self._encoders.get(cleaner, options).encode_batch(*rows))

    def count_tokens(
        self,
        texts: Rows,
        pairs: Rows | None = None,
        *,
        cleaner: Cleaner | None = None,
        is_split_into_words: bool = False,
        row_numbers: ArrayLike | None = None,
        epoch: int = 0,
        **options: Unpack[EncodeOptions],
    ) -> NDArray[np.int64]:
        """How many tokens `encode_batch` finds in each row before it cuts any."""
        rows = _row_arguments(texts, pairs, is_split_into_words, row_numbers, epoch)
        return Batch(*self._encoders.get(cleaner, options).count_tokens(*rows))["lengths"]

    def chunk(self, text: str, **options: Unpack[ChunkOptions]) -> list[str]:
        """Cuts a document into parts that each fit `max_length` tokens when encoded again."""
        if not isinstance(text, str):
            raise refusal("text", "a str", text)
        return self.chunk_batch([text], **options)["text"]

    def chunk_batch(self, texts: Texts, **options: Unpack[ChunkOptions]) -> Batch:
        """A row for each chunk of many documents.

        Its fields are "text", "ranges" (its start and end in its document), "source_rows" (the
        document) and "lengths" (its tokens).
        """
        return Batch(*self._chunkers.get(None, options).chunk_batch(texts))

    def decode(self, ids: ArrayLike, **options: Unpack[DecodeOptions]) -> str:
        """The text of one row of ids."""
        return self._handle.decode(ids, self._json.get(None, options) if options else b"")

    def decoder(self, **options: Unpack[DecodeOptions]) -> Decoder:
        """A decoder for ids that come one at a time, as a model generates them."""
        return Decoder(_core.Decoder.create(self._handle, to_json(options)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<textmill.Tokenizer of {self.vocab_size} tokens>"


def tokenizer_handle(tokenizer: Tokenizer) -> _core.Tokenizer:
    """The handle behind an argument."""
    if not isinstance(tokenizer, Tokenizer):
        raise refusal("tokenizer", "a textmill.Tokenizer", tokenizer)
    return tokenizer._handle
