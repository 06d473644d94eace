"""PyTorch's DataLoader over a textmill loader, and a collator for the Hugging Face Trainer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import torch
import torch.utils.data

from textmill._arguments import refusal
from textmill._batch import Batch
from textmill._cleaner import Cleaner
from textmill._errors import Error
from textmill._loader import BaseLoader, Epoch, State
from textmill._tokenizer import Tokenizer
from textmill.options import EncodeOptions

__all__ = ["Collator", "DataLoader", "to_tensors"]


def to_tensors(batch: Batch) -> Batch:
    """The same batch, with tensors that share the memory of its arrays."""
    fields = {
        name: torch.from_numpy(field) if isinstance(field, np.ndarray) else field
        for name, field in batch.items()
    }
    return Batch(batch.rows, fields, batch.counters)


class _Parcel:
    """A batch on its way through PyTorch, which would make a dict of it and lose its counters.

    It leaves a worker as arrays, since tensors would each need a shared file.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch = batch

    def pin_memory(self) -> _Parcel:
        fields = {
            name: field.pin_memory() if isinstance(field, torch.Tensor) else field
            for name, field in to_tensors(self.batch).items()
        }
        return _Parcel(Batch(self.batch.rows, fields, self.batch.counters))


class _Steps:
    """The dataset: a batch for each key, which is the state at the start of a pass and a step."""

    def __init__(self, loader: BaseLoader) -> None:
        self._loader = loader
        self._open: tuple[State, Epoch] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Steps, (self._loader,)

    def __getitem__(self, key: tuple[State, int]) -> _Parcel:
        start, step = key
        if self._open is None or self._open[0] != start:
            self._open = start, self._loader.resume(start)
        epoch = self._open[1]
        epoch.seek(step)
        return _Parcel(next(epoch))


def _unchanged(batch: object) -> object:
    return batch


class _Keys:
    """The sampler. It stays in the main process, so it alone needs to know the epoch."""

    def __init__(self) -> None:
        self.start: State = {}
        self.steps = 0

    def __iter__(self) -> Iterator[tuple[State, int]]:
        start = self.start
        return ((start, step) for step in range(self.steps))


class DataLoader(torch.utils.data.DataLoader):
    """Gives a loader's batches as tensors, in the loader's order whatever the number of workers.

    `options` are PyTorch's, such as `num_workers` and `pin_memory`. Batching, shuffling and
    sharding are options of the loader, which also keeps the epoch and the state.
    """

    def __init__(self, loader: BaseLoader, **options: Any) -> None:
        if not isinstance(loader, BaseLoader):
            raise refusal("loader", "one of textmill's loaders", loader)
        if taken := {"batch_size", "shuffle", "drop_last"} & options.keys():
            raise Error(f"give {', '.join(sorted(taken))} to the loader, not to the DataLoader")
        if taken := {"sampler", "batch_sampler", "collate_fn"} & options.keys():
            raise Error(f"the loader makes the batches, so leave out {', '.join(sorted(taken))}")
        if not options.get("in_order", True):
            raise Error("in_order must be true, or a state could not tell which batches are done")
        loader._store_rows()
        self.loader = loader
        self._keys = _Keys()
        super().__init__(
            _Steps(loader), batch_size=None, sampler=self._keys, collate_fn=_unchanged, **options
        )

    def __iter__(self) -> Iterator[Batch]:
        epoch = iter(self.loader)
        self._keys.start, self._keys.steps = epoch.state_dict(), epoch.steps or 0
        return self._follow(super().__iter__(), epoch)

    def __len__(self) -> int:
        return len(self.loader)

    def state_dict(self) -> State:
        """The place after the latest batch that was given, however far the workers are ahead."""
        return self.loader.state_dict()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next `for` loop go on from `state`."""
        self.loader.load_state_dict(state)

    @staticmethod
    def _follow(parcels: Iterator[_Parcel], epoch: Epoch) -> Iterator[Batch]:
        for steps, parcel in enumerate(parcels, 1):
            epoch.seek(steps)
            yield to_tensors(parcel.batch)
        next(epoch, None)  # Its state moves on to the next epoch.


class Collator:
    """Cleans, tokenizes and pads rows of raw text, as the `data_collator` of a Trainer.

    Args:
        text, pair: The columns of the texts.
        label: The column that gives "labels". By default "labels" or "label", if a row has one.
        classes: The labels in the order of their ids, if the column holds names and not numbers.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        *,
        text: str = "text",
        pair: str | None = None,
        label: str | None = None,
        classes: Sequence[str] | None = None,
        cleaner: Cleaner | None = None,
        **options: Unpack[EncodeOptions],
    ) -> None:
        if options.get("stride") is not None:
            raise Error('a collator gives one row for each label, so it takes no "stride"')
        tokenizer.encode_batch([], cleaner=cleaner, **options)  # Wrong options should show now.
        self._tokenizer, self._cleaner, self._options = tokenizer, cleaner, options
        self._text, self._pair, self._label = text, pair, label
        self._ids = None if classes is None else {str(name): i for i, name in enumerate(classes)}
        if classes is not None and len(self._ids or ()) != len(classes):
            raise Error('"classes" lists a label twice')

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        pairs = None if self._pair is None else _column(rows, self._pair)
        batch = self._tokenizer.encode_batch(
            _column(rows, self._text), pairs, cleaner=self._cleaner, **self._options
        )
        tensors = dict(to_tensors(batch))
        usual = (name for name in ("labels", "label") if rows and name in rows[0])
        if (label := self._label or next(usual, None)) is not None:
            tensors["labels"] = self._labels(_column(rows, label))
        return tensors

    def _labels(self, labels: list[Any]) -> Any:
        if self._ids is not None:
            try:
                labels = [self._ids[str(label)] for label in labels]
            except KeyError as error:
                raise Error(f"the label {error} is not among the classes") from None
        try:
            values = np.asarray(labels)
        except ValueError:
            raise Error("the rows' lists of labels differ in length") from None
        if values.dtype.kind not in "biuf":
            raise Error('the labels are not all numbers; for names, give "classes"')
        return torch.from_numpy(values.astype(np.float32 if values.dtype.kind == "f" else np.int64))


def _column(rows: Sequence[Mapping[str, Any]], name: str) -> list[Any]:
    try:
        return [row[name] for row in rows]
    except KeyError:
        raise Error(
            f"a row has no column {name!r}; the first has {list(rows[0])}. A Trainer keeps all "
            "columns only with remove_unused_columns=False"
        ) from None
