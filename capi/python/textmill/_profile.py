"""What is in a dataset."""

import json
from collections.abc import Callable, Iterable
from typing import Any, Self, Unpack

from textmill import _core
from textmill._arguments import Path, refusal, to_bytes, to_json, to_path
from textmill._dataset import (
    Dataset,
    OnProgress,
    Source,
    dataset_handle,
    detached,
    progress_callback,
)
from textmill._tokenizer import Tokenizer, tokenizer_handle
from textmill.options import ProfileOptions

_FINDINGS = {"findings", "text", "pair", "label", "max_length", "fail_on"}


class Profile:
    """The statistics of every column of a dataset. Those of shards can be pickled and merged.

    `against`, another split to look for the same rows in, and `tokenizer` ask for findings.
    """

    def __init__(
        self,
        dataset: Source,
        *,
        against: Source | None = None,
        tokenizer: Tokenizer | None = None,
        progress: OnProgress | None = None,
        **options: Unpack[ProfileOptions],
    ) -> None:
        two_passes = against is not None or tokenizer is not None or options.keys() & _FINDINGS
        source = Dataset(detached(dataset) if two_passes else dataset)
        first = dataset_handle(source)
        again = dataset_handle(source) if two_passes else first
        self._handle = _core.Profile.create(
            first,
            None if against is None else dataset_handle(against),
            None if tokenizer is None else tokenizer_handle(tokenizer),
            None if again is first else again,
            to_json(options),
            progress_callback(progress),
        )
        self._threads = options.get("threads", 1)

    @classmethod
    def merge(cls, shards: Iterable[Profile]) -> Self:
        """The profile that the shards' rows would give together. It has no findings."""
        handles = []
        for shard in shards:
            if not isinstance(shard, Profile):
                raise refusal("each shard", "a textmill.Profile", shard)
            handles.append(shard._handle)
        return cls._of(_core.Profile.merge(tuple(handles)))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Opens what `save` wrote."""
        return cls._of(_core.Profile.load(to_path(path, "path")))

    @classmethod
    def from_bytes(cls, content: bytes | bytearray | memoryview) -> Self:
        """Opens what `to_bytes` gave."""
        return cls._of(_core.Profile.from_bytes(to_bytes(content)))

    def save(self, path: Path) -> None:
        """Writes the statistics, not the findings. It replaces no other kind of file."""
        self._handle.save(to_path(path, "path"))

    def to_bytes(self) -> bytes:
        """What `save` would write."""
        return self._handle.to_bytes()

    def report(self, *, histograms: bool = False) -> dict[str, Any]:
        """The report, with a "histogram" for each numeric column if asked for."""
        report: dict[str, Any] = json.loads(self._render(histograms=histograms))
        return report

    def text(self) -> str:
        """A summary for a terminal."""
        return self._render(style="text")

    def html(self) -> str:
        """One self-contained page."""
        return self._render(style="html")

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return type(self).from_bytes, (self.to_bytes(),)

    def _render(self, **options: object) -> str:
        return self._handle.report(to_json({"threads": self._threads, **options}))

    @classmethod
    def _of(cls, handle: _core.Profile) -> Self:
        made = cls.__new__(cls)
        made._handle = handle
        made._threads = 1
        return made


def profile(
    dataset: Source,
    *,
    against: Source | None = None,
    tokenizer: Tokenizer | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[ProfileOptions],
) -> dict[str, Any]:
    """The report of a dataset's `Profile`."""
    return Profile(
        dataset, against=against, tokenizer=tokenizer, progress=progress, **options
    ).report()
