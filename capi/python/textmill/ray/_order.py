"""Reading a dataset's blocks in their order."""

import contextlib
from collections.abc import Iterator

from ray.data import Dataset


@contextlib.contextmanager
def in_order(dataset: Dataset) -> Iterator[None]:
    """By default Ray gives blocks as they are finished, which differs from run to run."""
    options = dataset.context.execution_options
    before, options.preserve_order = options.preserve_order, True
    try:
        yield
    finally:
        options.preserve_order = before
