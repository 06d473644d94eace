"""Preparing a dataset ahead of training, and splitting rows."""

import json
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from textmill import _core
from textmill._arguments import Path, to_json, to_path, to_vector
from textmill._batch import Batch
from textmill._cleaner import Cleaner, cleaner_handle
from textmill._columns import Columns, open_dataset
from textmill._dataset import OnProgress, Source, dataset_handle, progress_callback
from textmill._tokenizer import Tokenizer, tokenizer_handle
from textmill.options import PrepareOptions, SplitOptions


def prepare(
    dataset: Source | Columns,
    tokenizer: Tokenizer,
    out: Path,
    *,
    parquet: Path | None = None,
    cleaner: Cleaner | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[PrepareOptions],
) -> dict[str, Any]:
    """Cleans and tokenizes a dataset into the folder `out`, and returns a summary.

    The folder appears whole or not at all. It replaces an earlier result, and nothing else. So
    does the folder `parquet`, which gets the same rows as Parquet for Hugging Face `datasets`.
    """
    parquet_path = None if parquet is None else to_path(parquet, "parquet")
    source = dataset_handle(open_dataset(dataset, options))
    if parquet_path is not None:
        _core.check_parquet(source, to_path(out, "out"), parquet_path)
    summary: dict[str, Any] = json.loads(
        _core.prepare(
            source,
            tokenizer_handle(tokenizer),
            cleaner_handle(cleaner),
            to_path(out, "out"),
            to_json(options),
            progress_callback(progress),
        )
    )
    if parquet_path is not None:
        _core.write_parquet(to_path(out, "out"), parquet_path, progress_callback(progress))
    return summary


def stratified_split(labels: ArrayLike, **options: Unpack[SplitOptions]) -> Batch:
    """Splits rows as scikit-learn would split each class alone. `labels` holds whole numbers.

    Gives the row numbers "train" and "test", by ascending class, and "small_classes", which gave
    fewer test rows so as to keep one in train.
    """
    return Batch(*_core.stratified_split(to_vector(labels, np.int64, "labels"), to_json(options)))
