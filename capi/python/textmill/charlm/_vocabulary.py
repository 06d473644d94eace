"""A tagger's characters, words and tags."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, Unpack

from textmill import _core
from textmill._arguments import Path, to_bytes, to_json, to_path
from textmill.options import NerVocabularyOptions


class Vocabulary:
    """The tables of a tagger. A `Batcher` builds one, and `load` opens one.

    Each table is a list in the order of its ids, and is empty if the vocabulary lacks it.
    """

    def __init__(self, handle: _core.Vocabulary) -> None:
        self._handle = handle

    @classmethod
    def load(cls, path: Path, **options: Unpack[NerVocabularyOptions]) -> Self:
        """Opens what `save` wrote, a .pt file of Stanza's or text vectors. It executes nothing."""
        return cls(_core.Vocabulary.load(to_path(path, "path"), to_json(options)))

    @classmethod
    def from_bytes(
        cls, content: bytes | bytearray | memoryview, **options: Unpack[NerVocabularyOptions]
    ) -> Self:
        """As `load`, from a file's content."""
        return cls(_core.Vocabulary.from_bytes(to_bytes(content), to_json(options)))

    def save(self, path: Path) -> None:
        """Writes `to_json()`. It replaces no other kind of file."""
        self._handle.save(to_path(path, "path"))

    def to_json(self) -> str:
        """Every table, and how it is looked up."""
        return self._handle.to_json()

    @property
    def characters(self) -> list[str]:
        """For "wordchars" and "chars"."""
        return list(self._tables.get("char", ()))

    @property
    def words(self) -> list[str]:
        """The pretrain's words, for "word_ids"."""
        return list(self._tables.get("word", {}).get("units", ()))

    @property
    def delta(self) -> list[str]:
        """The tagger's own words, for "delta_ids"."""
        return list(self._tables.get("delta", {}).get("units", ()))

    @property
    def tags(self) -> list[list[str]]:
        """A table for each layer of "tags"."""
        return list(map(list, self._tables["tag"]))

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return type(self).from_bytes, (self.to_json().encode(),)

    @cached_property
    def _tables(self) -> dict[str, Any]:
        tables: dict[str, Any] = json.loads(self.to_json())
        return tables
