"""Padding the rows of a Ray batch."""

from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from ray.data.collate_fn import ArrowBatchCollateFn

from textmill import Error, Tokenizer


def _plain(column: pa.ChunkedArray) -> pa.Array:
    """A step that works on NumPy batches leaves lists as Ray's own types of tensors."""
    if isinstance(column.type, pa.BaseExtensionType):
        rows = [row for chunk in column.chunks for row in chunk.to_numpy(zero_copy_only=False)]
        return pa.array(rows)
    return column.combine_chunks()


def _numbers(name: str, column: pa.Array) -> NDArray[Any]:
    """A copy that may be written to, as PyTorch wants."""
    if hasattr(column, "value_lengths") and len(widths := column.value_lengths().unique()) <= 1:
        return _numbers(name, column.flatten()).reshape(len(column), sum(widths.to_pylist()))
    array = np.array(column.to_numpy(zero_copy_only=False))
    if array.dtype.kind not in "biuf":
        raise Error(
            f'the column "{name}" holds {column.type}, which makes no tensor; drop it first'
        )
    return array


class Collate(ArrowBatchCollateFn):
    """Pads a `Preprocessor`'s rows as a loader would: the `collate_fn` of `iter_torch_batches`.

    Args:
        width: Pad to this many tokens. By default to the batch's longest row.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        *,
        width: int | None = None,
        pad_to_multiple_of: int = 1,
        padding_side: Literal["right", "left"] = "right",
        pad_id: int | None = None,
    ) -> None:
        # The library checks the options, and that there is an id to pad with.
        tokenizer.encode_batch(
            [], pad_to_multiple_of=pad_to_multiple_of, padding_side=padding_side, pad_id=pad_id
        )
        self._pad_id = tokenizer.pad_id if pad_id is None else pad_id
        self._token_type_ids = tokenizer.token_type_ids
        self._width = width
        self._multiple = pad_to_multiple_of
        self._left = padding_side == "left"

    def __call__(self, batch: pa.Table) -> dict[str, Any]:
        import torch

        return {name: torch.from_numpy(array) for name, array in self.arrays(batch).items()}

    def arrays(self, batch: pa.Table) -> dict[str, NDArray[Any]]:
        """The same as NumPy arrays, for `iter_batches(batch_format="pyarrow")`."""
        if "input_ids" not in batch.column_names:
            raise Error(f'the batch has no column "input_ids"; it has {batch.column_names}')
        columns = {name: _plain(batch[name]) for name in batch.column_names}
        padded = self._pad(columns, "")
        if "pair_input_ids" in columns:
            padded |= self._pad(columns, "pair_")
        others = (name for name in columns if name not in padded)
        return padded | {name: _numbers(name, columns[name]) for name in others}

    def _pad(self, columns: dict[str, pa.Array], prefix: str) -> dict[str, NDArray[Any]]:
        ids, types = columns[f"{prefix}input_ids"], columns.get(f"{prefix}token_type_ids")
        lengths = ids.value_lengths().to_numpy()
        longest = int(lengths.max(initial=0))
        if self._width is not None and longest > self._width:
            raise Error(
                f'a row has {longest} tokens, over the width {self._width}; set "max_length"'
            )
        places = np.arange(-(-(self._width or longest) // self._multiple) * self._multiple)
        real = (places[::-1] if self._left else places) < lengths[:, np.newaxis]

        def spread(rows: pa.Array | None, padding: int | None) -> NDArray[np.int64]:
            array = np.full(real.shape, padding, np.int64)
            if rows is not None:
                array[real] = rows.flatten().to_numpy()
            return array

        fields = {"input_ids": spread(ids, self._pad_id), "attention_mask": real.astype(np.int64)}
        if types is not None or self._token_type_ids:
            fields["token_type_ids"] = spread(types, 0)
        return {prefix + name: array for name, array in fields.items()}
