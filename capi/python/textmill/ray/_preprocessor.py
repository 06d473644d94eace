"""Labels, cleaning and tokenizing as one step of Ray Data."""

import functools
from collections.abc import Sequence
from typing import Any, Self, Unpack

import pyarrow as pa
import ray.data

from textmill import Batch, Cleaner, Error, Loader, Tokenizer
from textmill._arguments import refusal
from textmill._tokenizer import tokenizer_handle
from textmill.options import LoaderOptions

# The loader's options that act on each row alone, so that blocks may be cut anywhere.
_ROW_OPTIONS = {
    *("text", "text_separator", "trim", "invalid_utf8", "bad_rows", "threads"),
    *("pair", "pair_layout", "pair_separator", "cut_special_tokens"),
    *("label", "label_type", "classes", "label_separator"),
    *("weight", "keep", "keep_int", "keep_text"),
    *("max_length", "truncation", "truncation_side", "dtype", "token_type_ids"),
    *("add_special_tokens", "split_special_tokens"),
}
_LARGEST_BATCH = 1 << 24

# Ray unpickles a step for each task. A worker then keeps its tokenizer and that one's caches.
_tokenizer_from = functools.lru_cache(4)(Tokenizer.from_bytes)


def _to_arrow(batch: Batch) -> pa.Table:
    """The fields as columns that share their memory."""
    columns = {}
    for name in batch:
        if name in ("row_splits", "pair_row_splits", "source_rows"):
            continue
        if name in ("text", "pair_text"):
            columns[name] = pa.array(batch.arrow(name))
            continue
        field = batch[name]
        values = pa.array(field.reshape(-1))
        if name.removeprefix("pair_") in ("input_ids", "token_type_ids"):
            splits = batch["pair_row_splits" if name.startswith("pair_") else "row_splits"]
            values = pa.LargeListArray.from_arrays(pa.array(splits), values)
        elif field.ndim == 2:
            values = pa.FixedSizeListArray.from_arrays(values, field.shape[1])
        columns[name] = values
    return pa.table(columns)


class Preprocessor(ray.data.Preprocessor):
    """Gives each row the unpadded "input_ids" and the "labels" that a `textmill.Loader` would.

    It takes the loader's options that act on single rows. `fit` learns the classes, and is needed
    only if there are labels of classes and `classes` is not given.

    Args:
        carry: Columns of any type to pass through as they are. The others are dropped.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        *,
        cleaner: Cleaner | None = None,
        carry: str | Sequence[str] = (),
        **options: Unpack[LoaderOptions],
    ) -> None:
        super().__init__()
        tokenizer_handle(tokenizer)
        if refused := sorted(options.keys() - _ROW_OPTIONS):
            raise Error(f'the option "{refused[0]}" does not apply to a step that takes each row')
        if options.get("bad_rows") == "skip":
            raise Error('skipped rows could not be counted; set "bad_rows" to "flag" and filter')
        options.setdefault("dtype", "int32")
        # Collate gives zeros for a column that is left out.
        if any(tokenizer.encode_batch(["a"], pad_id=0).get("token_type_ids", [[]])[0]):
            options.setdefault("token_type_ids", True)
        self.tokenizer = tokenizer
        self._content = tokenizer.to_bytes()
        self._cleaner = cleaner
        self._carry = [carry] if isinstance(carry, str) else list(carry)
        self._options = options
        has_classes = options.get("label_type", "class") in ("class", "class_list")
        self._is_fittable = has_classes and bool(options.get("label")) and not self.classes

    @property
    def classes(self) -> list[str]:
        """The labels in the order of their ids."""
        given = self._options.get("classes", [])
        return [str(name) for name in ([given] if isinstance(given, str | int) else given)]

    def _fit(self, ds: ray.data.Dataset) -> Self:
        label = self._options["label"]
        if not isinstance(label, str):
            raise refusal('option "label"', "a column's name", label)
        found = ds.select_columns([label]).map_batches(
            self._classes_of_block, batch_size=None, batch_format="pyarrow", zero_copy_batch=True
        )
        names = {row["name"] for row in found.iter_rows()}
        if not names:
            raise Error(f'the column "{label}" has no label to learn the classes from')
        self._options["classes"] = self._classes_of(pa.array(sorted(names)))
        return self

    def _classes_of_block(self, block: pa.Table) -> pa.Table:
        spelling = {
            name: value
            for name, value in self._options.items()
            if name in ("label_type", "label_separator", "bad_rows", "invalid_utf8")
        }
        names = self._classes_of(block.column(0), **spelling)
        return pa.table({"name": pa.array(names, pa.large_string())})

    def _classes_of(self, labels: Any, **options: Any) -> list[str]:
        rows = pa.table({"text": pa.nulls(len(labels), pa.string()), "label": labels})
        return Loader(rows, self.tokenizer, label="label", padding="none", **options).classes

    def _get_transform_config(self) -> dict[str, Any]:
        return {"batch_size": None}  # Whole blocks, which Ray need not slice or join.

    def _transform_arrow(self, table: pa.Table) -> pa.Table:
        options = self._options | LoaderOptions(
            padding="none", batch_size=_LARGEST_BATCH, stream_arrow=True
        )
        rows = table
        if table.num_rows == 0:  # A loader gives no batch then, so a blank row shows the columns.
            rows = pa.table([pa.nulls(1, field.type) for field in table.schema], table.column_names)
            options["bad_rows"] = "flag"
        loader = Loader(rows, self.tokenizer, cleaner=self._cleaner, **options)
        result = pa.concat_tables(map(_to_arrow, loader))[: table.num_rows]
        if options.get("bad_rows") != self._options.get("bad_rows"):
            result = result.drop_columns("bad_rows")
        for name in self._carry:
            if name in result.column_names or name not in table.column_names:
                raise Error(f'cannot carry "{name}": the rows lack it, or the result has its own')
            result = result.append_column(table.field(name), table[name])
        return result

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "tokenizer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__({**state, "tokenizer": _tokenizer_from(state["_content"])})
