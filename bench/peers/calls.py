"""The Python calls that are timed. Each library is imported only by the call that uses it."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

BATCH_ROWS = 1024


def setting(name: str) -> str:
    return os.environ[f"BENCH_{name}"]


def options() -> dict[str, Any]:
    """What textmill is asked for, which tells each peer what the same work is."""
    return dict(json.loads(os.environ.get("BENCH_OPTIONS", "{}")))


def row_batches() -> list[list[str]]:
    rows = Path(setting("ROWS")).read_bytes().decode().split("\n")[:-1]
    return [rows[start : start + BATCH_ROWS] for start in range(0, len(rows), BATCH_ROWS)]


def ragged_rows(values: Any, splits: Any) -> Iterable[Any]:
    return np.split(np.asarray(values), np.asarray(splits)[1:-1].astype(np.int64))


def masked_rows(ids: Any, mask: Any) -> Iterable[Any]:
    return (row[keep != 0] for row, keep in zip(ids, mask, strict=True))


@dataclass
class Call:
    """`load()` gives a model, and `run(model, inputs)` the outputs, one batch at a time."""

    inputs: Sequence[Any]
    load: Callable[[], Any]
    run: Callable[[Any, Sequence[Any]], Iterable[Any]]
    # The ids or the text of each row of an output. Not timed.
    rows_of: Callable[[Any], Iterable[Any]]


def by_batch(call: Callable[[Any, Any], Any]) -> Callable[[Any, Sequence[Any]], Iterable[Any]]:
    return lambda model, batches: (call(model, batch) for batch in batches)
