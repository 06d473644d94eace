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
    """Empty if it is not set."""
    return os.environ.get(f"BENCH_{name}", "")


def options(name: str = "OPTIONS") -> dict[str, Any]:
    """What textmill is asked for, which tells each peer what the same work is."""
    return dict(json.loads(setting(name) or "{}"))


def lines(name: str = "ROWS") -> list[str]:
    return Path(setting(name)).read_bytes().decode().split("\n")[:-1]


def batches_of(rows: Sequence[Any]) -> list[Any]:
    size = int(setting("BATCH_ROWS") or BATCH_ROWS)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def row_batches() -> list[list[str]]:
    return batches_of(lines())


def ragged_rows(values: Any, splits: Any) -> Iterable[Any]:
    bounds = np.asarray(splits).tolist()
    return map(values.__getitem__, map(slice, bounds, bounds[1:], strict=False))


def masked_rows(ids: Any, mask: Any) -> Iterable[Any]:
    return ragged_rows(ids[mask != 0], np.cumsum([0, *np.count_nonzero(mask, axis=1)]))


@dataclass
class Work:
    """`load()` gives a model, and `run(model, inputs)` the outputs, one batch at a time."""

    inputs: Sequence[Any]
    load: Callable[[], Any]
    run: Callable[[Any, Sequence[Any]], Iterable[Any]]
    # The ids or the text of each row of an output. Not timed.
    rows_of: Callable[[Any], Iterable[Any]]


def by_batch(call: Callable[[Any, Any], Any]) -> Callable[[Any, Sequence[Any]], Iterable[Any]]:
    return lambda model, batches: (call(model, batch) for batch in batches)
