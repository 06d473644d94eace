"""A stratified split in which each row stays in its block."""

import warnings
from collections.abc import Hashable
from typing import Any, Unpack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import ray
from numpy.typing import NDArray
from ray.data.block import Block, BlockAccessor

import textmill
from textmill.options import SplitOptions
from textmill.ray._order import in_order


def _classes_of(block: pa.Table, label: str) -> tuple[list[Hashable], NDArray[np.int32]]:
    """The block's distinct labels, and each row's place among them."""
    if label not in block.column_names:
        raise textmill.Error(f'no column "{label}"; the columns are {block.column_names}')
    column = block[label]
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pc.any(column.is_null(nan_is_null=True)).as_py():
        raise textmill.Error(f'a row has no label in the column "{label}"')
    encoded = column.combine_chunks().dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


@ray.remote
def _count(block: Block, label: str) -> dict[Hashable, int]:
    rows = BlockAccessor.for_block(block).to_arrow()  # A dataset may mix in blocks of pandas.
    if rows.num_rows == 0:
        return {}
    names, ids = _classes_of(rows, label)
    return dict(zip(names, np.bincount(ids).tolist(), strict=True))


@ray.remote(num_returns=2)
def _divide(block: Block, label: str, bits: NDArray[np.uint8]) -> tuple[pa.Table, pa.Table]:
    """`bits` marks the test rows, class by class in the order of `_count`."""
    rows = BlockAccessor.for_block(block).to_arrow()
    by_class = np.argsort(_classes_of(rows, label)[1], kind="stable")
    in_test = np.empty(rows.num_rows, bool)
    in_test[by_class] = np.unpackbits(bits, count=rows.num_rows)
    return rows.filter(~in_test), rows.filter(in_test)


def _draw(rows: int, options: SplitOptions) -> tuple[NDArray[np.bool_], bool]:
    """Which rows of a class go to test, and whether it is too small. Its size alone decides."""
    drawn = textmill.stratified_split(np.zeros(rows, np.int64), **options)
    in_test = np.zeros(rows, bool)
    in_test[drawn["test"]] = True
    return in_test, drawn["small_classes"].size > 0


def stratified_split(
    dataset: ray.data.Dataset, label: str, **options: Unpack[SplitOptions]
) -> tuple[ray.data.Dataset, ray.data.Dataset]:
    """Train and test, with the rows that `textmill.stratified_split` picks, in the dataset's order.

    It materializes the dataset. The driver gets only each block's count of each class. A warning
    names the classes that gave fewer test rows than asked for, to keep one in train.
    """
    _draw(0, options)  # Checks them before the work starts.
    with in_order(dataset):
        blocks: list[Any] = dataset.materialize().to_arrow_refs()
    counts = ray.get([_count.remote(block, label) for block in blocks])
    totals: dict[Hashable, int] = {}
    for of_block in counts:
        for name, rows in of_block.items():
            totals[name] = totals.get(name, 0) + rows
    if not totals:
        return dataset, dataset

    draws = {rows: _draw(rows, options) for rows in set(totals.values())}
    if small := [name for name, rows in totals.items() if draws[rows][1]]:
        message = f"{len(small)} class(es) are too small for this test_size, such as {small[:10]}"
        warnings.warn(message, stacklevel=2)
    undealt = {name: draws[rows][0] for name, rows in totals.items()}
    sides = []
    for block, of_block in zip(blocks, counts, strict=True):
        dealt = []
        for name, rows in of_block.items():
            dealt.append(undealt[name][:rows])
            undealt[name] = undealt[name][rows:]
        if dealt:
            sides.append(_divide.remote(block, label, np.packbits(np.concatenate(dealt))))
    train, test = (ray.data.from_arrow_refs(list(side)) for side in zip(*sides, strict=True))
    return train, test
