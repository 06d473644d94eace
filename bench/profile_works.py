"""The profiler and its findings, beside polars and DuckDB."""

from collections.abc import Iterator
from functools import partial

import inputs
import tables
from cases import Call, Case, flags, ours
from tokenizer_works import BERT


def other_split() -> str:
    texts = (row.upper() for row in inputs.rows("english")[::20])
    return inputs.csv_file("english-other-split.csv", texts)


def findings(name: str, peer: str, file: inputs.Source, with_tokenizer: bool) -> Case:
    options = {"max_length": 128, "batch_size": 32} if with_tokenizer else {}
    tokenizer = {"TOKENIZER": BERT.file} if with_tokenizer else {}
    given = flags(options | {"against": "AGAINST"} | {key.lower(): key for key in tokenizer})
    return Case(
        name,
        "Profile",
        {"FILE": file, "AGAINST": other_split, "OPTIONS": options, **tokenizer},
        ours("findings_calls.textmill_profile"),
        ["profile", "FILE", "--json", *given],
        peers=[Call(peer, "findings_calls.polars_and_nanotoken", ("polars", "nanotoken"))],
    )


def cases() -> Iterator[Case]:
    for name, file, lead in (
        ("Text CSV", tables.text_csv, 2),
        ("Numeric CSV", tables.numeric_csv, 2),
        ("JSON Lines", partial(tables.records_file, "jsonl"), 2),
        ("Parquet", partial(tables.records_file, "parquet"), 1),
    ):
        yield Case(
            name,
            "Profile",
            {"FILE": file},
            ours("profile_calls.textmill", "pyarrow.parquet", "pandas"),
            ["profile", "--json", "FILE"],
            peers=[
                Call("polars", "profile_calls.polars", ("polars",)),
                Call("DuckDB", "profile_calls.duckdb", ("duckdb",)),
            ],
            lead=lead,
            memory_lead=2,
        )
    yield findings("Findings, text CSV", "polars", tables.text_csv, with_tokenizer=False)
    yield findings(
        "Findings with BERT, English CSV", "polars + nanotoken", inputs.english_csv, True
    )


SECTIONS = {"Profiling": cases}
