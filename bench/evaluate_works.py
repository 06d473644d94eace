"""Scoring beside scikit-learn and SciPy."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars

import inputs
from cases import PYTHON, Call, Case, flags, ours

ROWS = 1_000_000


def predictions(outputs: int) -> polars.DataFrame:
    """Labels, and the outputs of a model that is right more often than not."""
    draw = np.random.default_rng(1)
    noise = draw.normal(size=(outputs, ROWS))
    labels: np.ndarray
    if outputs == 1:
        labels = draw.integers(0, 26, ROWS) / 5
        values = labels + noise
    else:
        labels = draw.integers(0, outputs, ROWS)
        values = noise + 2 * (labels == np.arange(outputs)[:, np.newaxis])
    columns = {f"output{at}": column.astype(np.float32) for at, column in enumerate(values)}
    return polars.DataFrame({"label": labels, **columns})


def predictions_file(outputs: int, rows: int) -> str:
    def write(path: Path) -> None:
        predictions(outputs).head(rows).write_csv(path)

    return inputs.made(f"predictions-{outputs}-{rows}.csv", write)


def scoring(name: str, outputs: int, rows: int, peer: str, source: str) -> Case:
    options = {"prediction": [f"output{at}" for at in range(outputs)], "num_labels": outputs}
    imports = ("sklearn.metrics", "scipy.stats", "polars")
    return Case(
        name,
        "Score",
        {"FILE": partial(predictions_file, outputs, rows), "OPTIONS": options},
        ours(f"score_calls.textmill_{source}", "polars"),
        ["score", *flags(options), "FILE"],
        peers=[Call(peer, f"score_calls.scikit_learn_{source}", imports)],
        lead=2,
    )


def cases() -> Iterator[Case]:
    for name, outputs, peer in (("3 logits", 3, "scikit-learn"), ("Regression", 1, "SciPy")):
        yield scoring(f"{name}, a CSV file", outputs, ROWS, f"polars + {peer}", "file")
        for rows in (1000, ROWS):
            total = min(ROWS, 100 * rows)
            case = scoring(f"{name}, arrays of {rows:,} rows", outputs, total, peer, "arrays")
            settings = {**case.settings, "ROWS_A_CALL": str(rows)}
            yield replace(case, settings=settings, interfaces=[PYTHON])


SECTIONS = {"Scoring a model": cases}
