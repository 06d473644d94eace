"""Generated tables of about 100 MB, in each format that is read."""

import gzip
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars
import zstandard

import inputs

text_csv = partial(inputs.recombined_csv, 100_000_000)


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


@cache
def records() -> polars.DataFrame:
    """Labelled texts with a few numbers each."""
    texts = polars.read_csv(text_csv())
    return texts.hstack(numbers(len(texts)).select("id", "grade", "price"))


def numeric_csv() -> str:
    return inputs.made("numbers.csv", lambda path: numbers(1_600_000).write_csv(path))


def compressed(compress: Callable[[bytes], bytes], path: Path) -> None:
    path.write_bytes(compress(Path(records_file("csv")).read_bytes()))


WRITERS: dict[str, Callable[[Path], object]] = {
    "csv": lambda path: records().write_csv(path),
    "tsv": lambda path: records().write_csv(path, separator="\t"),
    "jsonl": lambda path: records().write_ndjson(path),
    "json": lambda path: records().write_json(path),
    "txt": lambda path: path.write_bytes("".join(records()["text"] + "\n").encode()),
    "csv.gz": partial(compressed, partial(gzip.compress, compresslevel=1)),
    "csv.zst": partial(compressed, zstandard.compress),
    "parquet": lambda path: records().write_parquet(path, compression="snappy"),
    "arrow": lambda path: records().write_ipc(path),
}


def records_file(ending: str) -> str:
    return inputs.made(f"records.{ending}", WRITERS[ending])
