"""The profiler beside polars and DuckDB, on files of about 100 MB."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars

import inputs
from contenders import Contender, python

FILE_BYTES = 100_000_000


def text_csv() -> str:
    return inputs.recombined_csv(FILE_BYTES)


def numbers(rows: int) -> polars.DataFrame:
    """Ids, counts and measurements, some with gaps and one with every digit of a double."""
    draw = np.random.default_rng(1)
    return polars.DataFrame(
        {
            "id": np.arange(rows),
            "grade": draw.integers(0, 5, rows),
            "visits": draw.poisson(40, rows),
            "seconds": draw.integers(1_500_000_000, 1_700_000_000, rows),
            "price": draw.lognormal(3, 1, rows).round(2),
            "latitude": draw.uniform(-90, 90, rows).round(5),
            "weight": np.where(draw.random(rows) < 0.1, np.nan, draw.normal(70, 9, rows).round(1)),
            "score": draw.normal(0, 1, rows),
        },
        nan_to_null=True,
    )


def records(text_bytes: int) -> polars.DataFrame:
    """Labelled texts with a few numbers each."""
    texts = polars.read_csv(inputs.recombined_csv(text_bytes))
    return texts.hstack(numbers(len(texts)).select("id", "grade", "price"))


def numeric_csv() -> str:
    return inputs.made("profile-numbers.csv", lambda path: numbers(1_600_000).write_csv(path))


def json_lines() -> str:
    return inputs.made("profile.jsonl", lambda path: records(85_000_000).write_ndjson(path))


def parquet() -> str:
    def write(path: Path) -> None:
        records(140_000_000).write_parquet(path, compression="snappy")

    return inputs.made("profile.parquet", write)


def file_setting(file: Callable[[], str]) -> dict[str, str]:
    return {"FILE": file()}


def profile_works() -> Iterator[tuple[str, Callable[[], dict[str, str]], list[Contender]]]:
    """The parts of each Work."""
    for name, file, lead in (
        ("text CSV", text_csv, 2),
        ("numeric CSV", numeric_csv, 2),
        ("JSON Lines", json_lines, 2),
        ("Parquet", parquet, 1),
    ):
        contenders = [
            python("textmill, Python", "profile_calls.textmill"),
            python("polars", "profile_calls.polars").beaten(lead).with_memory_times(2),
            python("DuckDB", "profile_calls.duckdb").beaten(lead),
        ]
        yield f"Profile, {name}", partial(file_setting, file), contenders
