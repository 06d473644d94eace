"""The statistics of a profile, from textmill, polars and DuckDB.

Each gives a list of lines, one for each column, which are equal if the statistics are.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from peers.calls import Work, by_batch, setting

SHARES = [
    part / 1000 for part in (1, 5, 10, 25, 50, 100, 250, 500, 750, 900, 950, 975, 990, 995, 999)
]
MOST_CLASSES = 10


def number_line(missing: int, figures: Iterable[float]) -> str:
    """`figures` are the least, the greatest, the mean, the variance and the percentiles."""
    # The factor keeps short decimals away from where rounding flips.
    return f"{missing} " + " ".join(f"{figure * math.pi:.7g}" for figure in figures)


def text_line(missing: int, distinct: int, counts: Iterable[int]) -> str:
    """`counts` are those of the sorted classes, or of the length ranges."""
    return f"{missing} {distinct} {list(counts)}"


def range_counts(by_length: Mapping[int, int]) -> list[int]:
    shortest, longest = min(by_length), max(by_length)
    width = max(1, math.ceil((longest - shortest) / 10))
    counts = [0] * (math.ceil((longest - shortest) / width) + 1)
    for length, count in by_length.items():
        counts[-1 if length == longest else (length - shortest) // width] += count
    return counts


def on_file(load: Callable[[], Any], lines: Callable[[Any, str], Iterable[str]]) -> Work:
    run = by_batch(lambda model, path: list(lines(model, path)))
    return Work([setting("FILE")], load, run, lambda output: output)


def textmill() -> Work:
    import textmill

    def lines(_: None, path: str) -> Iterable[str]:
        for column in textmill.profile(path, threads=1)["column_info"].values():
            for stats in column["cell_stats"].values():
                figures = [stats[name] for name in ("min", "max", "mean", "variance")]
                yield number_line(
                    column["cell_missing"], [*figures, *stats["percentiles"].values()]
                )
            if "str" in column["cell_types"]:
                counts = column.get("class_counts") or column["cell_length_ranges"]["str"]
                yield text_line(column["cell_missing"], column["distinct_strings"], counts.values())

    return on_file(lambda: None, lines)


def polars() -> Work:
    import polars

    readers: dict[str, Callable[[str], Any]] = {
        ".csv": polars.read_csv,
        ".jsonl": polars.read_ndjson,
        ".parquet": polars.read_parquet,
    }

    def lines(_: None, path: str) -> Iterable[str]:
        for column in readers[Path(path).suffix](path):
            missing = column.null_count()
            if column.dtype != polars.String:
                figures = [column.min(), column.max(), column.mean(), column.var()]
                yield number_line(missing, [*figures, *column.quantile(SHARES, "linear")])
                continue
            texts = column.drop_nulls()
            distinct = texts.n_unique()
            if distinct <= MOST_CLASSES:
                counts = [count for _, count in sorted(texts.value_counts().rows())]
            else:
                counts = range_counts(dict(texts.str.len_chars().value_counts().rows()))
            yield text_line(missing, distinct, counts)

    return on_file(lambda: None, lines)


def duckdb() -> Work:
    import duckdb

    def figures_of(name: str, kind: str) -> str:
        if kind == "VARCHAR":
            figures = f"count(distinct {name}), histogram(length({name}))"
        else:
            moments = ", ".join(f"{each}({name})" for each in ("min", "max", "avg", "var_samp"))
            figures = f"{moments}, quantile_cont({name}, {SHARES})"
        return f"row(count(*) - count({name}), {figures})"

    def lines(database: Any, path: str) -> Iterable[str]:
        # Classes take a second query, so the file is parsed once into a table.
        database.execute("create or replace temp table cells as from query_table(?)", [path])
        columns = [row[:2] for row in database.execute("describe cells").fetchall()]
        wanted = ", ".join(figures_of(name, kind) for name, kind in columns)
        found = database.execute(f"select {wanted} from cells").fetchone()
        for (name, kind), (missing, *figures) in zip(columns, found, strict=True):
            if kind != "VARCHAR":
                yield number_line(missing, [*figures[:-1], *figures[-1]])
            elif figures[0] <= MOST_CLASSES:
                (classes,) = database.execute(f"select histogram({name}) from cells").fetchone()
                yield text_line(missing, figures[0], classes.values())
            else:
                yield text_line(missing, figures[0], range_counts(figures[1]))

    return on_file(lambda: duckdb.connect(config={"threads": 1}), lines)
