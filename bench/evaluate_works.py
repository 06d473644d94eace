"""Scoring beside scikit-learn and SciPy, and the Ray step beside `re` and tokenizers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars

import inputs
from contenders import BENCH, Contender, python

RAY_TESTS = BENCH.parent / "tests/ray"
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


def score_settings(outputs: int, rows_a_call: int) -> dict[str, str]:
    def write(path: Path) -> None:
        predictions(outputs).head(min(ROWS, 100 * rows_a_call)).write_csv(path)

    file = inputs.made(f"predictions-{outputs}-{rows_a_call}.csv", write)
    return {"FILE": file, "ROWS_A_CALL": str(rows_a_call)}


def ray_settings() -> dict[str, str]:
    return {
        "FILE": inputs.english_csv(),
        "TOKENIZER": inputs.data("tokenizers/bert-base-uncased-tokenizer.json"),
        "STOPWORDS": inputs.data("classify/stopwords.txt"),
    }


def on_ray(name: str, call: str) -> Contender:
    plain = python(name, f"ray_calls.{call}", PYTHONPATH=str(RAY_TESTS))
    return replace(plain, command=[str(RAY_TESTS / "isolated.sh"), *plain.command], cores=2)


def evaluate_works() -> Iterator[tuple[str, Callable[[], dict[str, str]], list[Contender]]]:
    def scoring(peer: str, source: str) -> list[Contender]:
        return [
            python("textmill, Python", f"score_calls.textmill_{source}"),
            python(peer, f"score_calls.scikit_learn_{source}").beaten(2),
        ]

    for name, outputs, peer in (("3 logits", 3, "scikit-learn"), ("regression", 1, "SciPy")):
        for rows in (1000, ROWS):
            settings = partial(score_settings, outputs, rows)
            yield f"Scoring, {name}, {rows:,} rows a call", settings, scoring(peer, "arrays")
        yield f"Scoring a CSV file, {name}", settings, scoring(f"polars + {peer}", "file")
    yield (
        "Ray step on two workers: label, clean and tokenize",
        ray_settings,
        [on_ray("textmill.ray", "textmill"), on_ray("re + tokenizers", "tokenizers").beaten(10)],
    )
