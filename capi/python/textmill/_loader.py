"""Serving the batches of a dataset, epoch by epoch."""

import functools
import json
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, Unpack

from textmill import _core
from textmill._arguments import refusal, to_integer, to_json
from textmill._batch import Batch, Batches
from textmill._cleaner import Cleaner, cleaner_handle
from textmill._columns import Columns, open_dataset
from textmill._dataset import OnProgress, Source, dataset_handle, progress_callback
from textmill._tokenizer import Tokenizer, tokenizer_handle
from textmill.options import LoaderOptions

type State = dict[str, Any]


class Epoch(Batches):
    """One pass over a loader's rows."""

    def __init__(self, handle: _core.Epoch, wrap: Callable[[Batch], Batch]) -> None:
        super().__init__(handle)
        self._handle = handle
        self._wrap = wrap

    def __next__(self) -> Batch:
        return self._wrap(super().__next__())

    @property
    def steps(self) -> int | None:
        """How many batches this pass gives in all, or None if its rows are streamed."""
        steps = self._handle.steps()
        return None if steps < 0 else steps

    def seek(self, step: int) -> None:
        """Makes the batch numbered `step` in this pass the next. A stream cannot go back."""
        self._handle.seek(to_integer(step, "step"))

    def state_dict(self) -> State:
        """Plain values, from which `Loader.resume` goes on with the next batch."""
        state: State = json.loads(self._handle.state())
        return state


class BaseLoader:
    """What the loaders of all tasks share. Each `for` loop is a new epoch.

    Attributes:
        rows: How many rows an epoch has over all ranks, or None if that is not known yet.
        batches: Likewise the batches of this rank. With `max_batch_tokens`, those of epoch 0.
        info: These and more, such as whether the loader "streams" its rows.
    """

    def __init__(self, handle: _core.Loader) -> None:
        self._adopt(handle)
        self._next_epoch = 0
        self._upcoming: Epoch | None = None
        self._latest: Epoch | None = None

    @property
    def next_epoch(self) -> int:
        """The number of the epoch that the next `for` loop serves."""
        return self._next_epoch

    def epoch(self, number: int) -> Epoch:
        """One pass, whose order depends on the seed and `number` alone."""
        return Epoch(self._handle_for_pass().start(to_integer(number, "epoch")), self._wrap)

    def resume(self, state: Mapping[str, Any]) -> Epoch:
        """The rest of the epoch that gave `state`, at any rank and world size."""
        if not isinstance(state, Mapping):
            raise refusal("state", "what state_dict() gave", state)
        return Epoch(self._handle_for_pass().resume(to_json(state) or b"{}"), self._wrap)

    def set_epoch(self, number: int) -> None:
        """Makes `number` the epoch of the next `for` loop. A state loaded for it still holds."""
        if to_integer(number, "epoch") != self._next_epoch:
            self._next_epoch, self._upcoming = int(number), None
        self._latest = None

    def state_dict(self) -> State:
        """The place after the latest batch that a `for` loop got, for a checkpoint."""
        return (self._latest or self._open_upcoming()).state_dict()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next `for` loop go on from `state`, and those after it serve later epochs."""
        self._upcoming = self.resume(state)
        self._next_epoch, self._latest = state["epoch"], None

    def __iter__(self) -> Epoch:
        epoch = self._open_upcoming()
        self._next_epoch, self._upcoming, self._latest = self._next_epoch + 1, None, epoch
        return epoch

    def __len__(self) -> int:
        if self.batches is None:
            raise TypeError("this loader streams its rows, so it does not know its length")
        return self.batches

    def __bool__(self) -> bool:
        return self.batches != 0

    def __getitem__(self, index: object) -> NoReturn:
        # PyTorch's own DataLoader would end up here, and could not tell its workers the epoch.
        raise TypeError(
            "a loader takes no index; for PyTorch, use textmill.torch.DataLoader(loader)"
        )

    def __getstate__(self) -> State:
        upcoming = self._upcoming
        return {"epoch": self._next_epoch} if upcoming is None else upcoming.state_dict()

    def __setstate__(self, state: State) -> None:
        if len(state) == 1:
            self.set_epoch(state["epoch"])
        else:
            self.load_state_dict(state)

    def _adopt(self, handle: _core.Loader) -> None:
        self._handle = handle
        self.info: dict[str, Any] = json.loads(handle.info())
        self.rows: int | None = self.info["rows"]
        self.batches: int | None = self.info["batches"]

    def _open_upcoming(self) -> Epoch:
        if self._upcoming is None:
            self._upcoming = self.epoch(self._next_epoch)
        return self._upcoming

    def _handle_for_pass(self) -> _core.Loader:
        return self._handle

    def _store_rows(self) -> None:
        """Lets epochs seek freely, as they can already unless the rows are streamed."""

    def _wrap(self, batch: Batch) -> Batch:
        return batch


class Loader(BaseLoader):
    """Serves padded batches from a dataset or a prepared folder. Each `for` loop is a new epoch.

    `dataset` may also be a dict of lists. A batch has the fields of `Tokenizer.encode_batch`,
    "source_rows" and perhaps "labels" and "weights". To learn classes, shuffle, sample, split,
    shard or go by length, and for a table, the constructor reads the dataset through, and calls
    `progress` now and then. A prepared folder needs no tokenizer.

    Attributes:
        classes: The labels, in the order of their ids.
        info: Also "label_type", "small_classes" and "first_bad_rows".
    """

    def __init__(
        self,
        dataset: Source | Columns,
        tokenizer: Tokenizer | None = None,
        *,
        cleaner: Cleaner | None = None,
        progress: OnProgress | None = None,
        **options: Unpack[LoaderOptions],
    ) -> None:
        self._given = (dataset, tokenizer, cleaner)
        self._options = options
        self._dataset = open_dataset(dataset, options)
        if isinstance(dataset, os.PathLike | Sequence):
            options.setdefault("stream_arrow", True)  # Parquet files are opened anew in each pass.
        self._source = dataset_handle(self._dataset)
        super().__init__(self._create(self._source, progress))
        self.classes: list[str] = self.info["classes"]

    def __reduce__(self) -> tuple[Any, ...]:
        dataset, tokenizer, cleaner = self._given
        rebuild = functools.partial(Loader, cleaner=cleaner, **self._options)
        return rebuild, (dataset, tokenizer), self.__getstate__()

    def _create(self, source: _core.Dataset, progress: OnProgress | None = None) -> _core.Loader:
        _, tokenizer, cleaner = self._given
        return _core.Loader.create(
            source,
            None if tokenizer is None else tokenizer_handle(tokenizer),
            cleaner_handle(cleaner),
            to_json(self._options),
            progress_callback(progress),
        )

    def _handle_for_pass(self) -> _core.Loader:
        # A loader that streams a table uses up that table's Arrow stream in each pass.
        if self.rows is None and (source := dataset_handle(self._dataset)) is not self._source:
            return self._create(source)
        return self._handle

    def _store_rows(self) -> None:
        if self.info["streams"]:
            self._options["store"] = True
            self._adopt(self._create(dataset_handle(self._dataset)))
            if self._upcoming is not None:
                self._upcoming = self.resume(self._upcoming.state_dict())
