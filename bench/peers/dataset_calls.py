"""Reading a file's texts, and whole jobs from a file to padded batches or a prepared folder."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from peers.calls import BATCH_ROWS, Work, masked_rows, options, ragged_rows, setting
from peers.tokenizer_calls import (
    load_tokenizers,
    nanotoken_padded,
    textmill_loading,
    textmill_rows,
    tokenizers_padded,
)


def reading(read: Callable[[str], Iterable[Any]], rows_of: Callable[[Any], Any]) -> Work:
    return Work([], lambda: None, lambda *_: read(setting("FILE")), rows_of)


def file_format() -> str:
    return Path(setting("FILE")).suffixes[0][1:]


def textmill_reader() -> Work:
    from textmill import Reader

    return reading(Reader, lambda batch: batch["text"])


def polars_reader() -> Work:
    import polars

    text = {"text": polars.String}
    readers: dict[str, Callable[[str], Any]] = {
        "csv": partial(polars.read_csv, columns=["text"]),
        "tsv": partial(polars.read_csv, columns=["text"], separator="\t"),
        "jsonl": partial(polars.read_ndjson, schema=text),
        "json": partial(polars.read_json, schema=text),
        "txt": partial(polars.read_lines, name="text"),
        "parquet": partial(polars.read_parquet, columns=["text"]),
        "arrow": partial(polars.read_ipc, columns=["text"]),
    }
    return reading(lambda path: [readers[file_format()](path)], lambda frame: frame["text"])


def pyarrow_reader() -> Work:
    """As a stream, which spares it the memory for the whole column."""
    import pyarrow
    from pyarrow import csv, json, parquet

    def delimited(path: str, delimiter: str) -> Any:
        reader = csv.ReadOptions(use_threads=False)
        columns = csv.ConvertOptions(include_columns=["text"])
        return csv.open_csv(path, reader, csv.ParseOptions(delimiter=delimiter), columns)

    def json_lines(path: str) -> Any:
        schema = pyarrow.schema({"text": pyarrow.string()})
        parser = json.ParseOptions(schema, unexpected_field_behavior="ignore")
        return json.open_json(path, json.ReadOptions(use_threads=False), parser)

    def parquet_batches(path: str) -> Any:
        return parquet.ParquetFile(path).iter_batches(4096, columns=["text"], use_threads=False)

    readers: dict[str, Callable[[str], Any]] = {
        "csv": partial(delimited, delimiter=","),
        "tsv": partial(delimited, delimiter="\t"),
        "jsonl": json_lines,
        "parquet": parquet_batches,
    }
    return reading(readers[file_format()], lambda batch: batch["text"].to_pylist())


def textmill_job(job: Callable[..., Any], rows_of: Callable[[Any], Any]) -> Work:
    from textmill import Cleaner

    cleaner = Cleaner(**options("CLEAN")) if setting("CLEAN") else None
    return Work(
        [],
        textmill_loading(),
        lambda model, _: job(setting("FILE"), model, cleaner=cleaner, **options()),
        rows_of,
    )


def textmill_loader() -> Work:
    from textmill import Loader

    return textmill_job(Loader, textmill_rows)


def prepared_rows(_: Any) -> Iterable[Any]:
    folder = Path(setting("OUT"), "all")
    return ragged_rows(np.load(folder / "input_ids.npy"), np.load(folder / "row_splits.npy"))


def textmill_prepare() -> Work:
    from textmill import prepare

    def job(path: str, model: Any, **keywords: Any) -> list[Any]:
        return [prepare(path, model, setting("OUT"), **keywords)]

    return textmill_job(job, prepared_rows)


def labelled_texts() -> Any:
    import polars

    from peers.polars_cleaning import clean_expression

    text = clean_expression() if setting("CLEAN") else polars.col("text")
    return polars.read_csv(setting("FILE")).select(polars.col("label").rank("dense") - 1, text)


def polars_loader(load: Callable[[str], Any], padded: Callable[[Any, list[str]], Any]) -> Work:
    def run(model: Any, _: Any) -> Iterable[Any]:
        frame, size = labelled_texts(), options()["batch_size"]
        if options().get("shuffle"):
            frame = frame[np.random.RandomState(1234).permutation(len(frame))]
        texts, labels = frame["text"].to_list(), frame["label"].to_numpy()
        for at in range(0, len(texts), size):
            yield [*padded(model, texts[at : at + size]), labels[at : at + size]]

    return Work([], partial(load, setting("TOKENIZER")), run, lambda out: masked_rows(*out[:2]))


def tokenizers_loader() -> Work:
    return polars_loader(load_tokenizers, tokenizers_padded)


def nanotoken_loader() -> Work:
    from nanotoken import Tokenizer

    return polars_loader(Tokenizer, partial(nanotoken_padded, max_length=options()["max_length"]))


def nanotoken_prepare() -> Work:
    from nanotoken import Tokenizer

    def run(model: Any, _: Any) -> Iterable[None]:
        frame, limit = labelled_texts(), options()["max_length"]
        parts = [
            model.encode_batch(rows["text"].to_list(), max_length=limit, parallel=False)
            for rows in frame.iter_slices(BATCH_ROWS)
        ]
        arrays = {
            "input_ids": np.concatenate([part.ids for part in parts]),
            "row_splits": np.append(
                0, np.concatenate([np.diff(p.offsets) for p in parts]).cumsum()
            ),
            "labels": frame["label"].to_numpy(),
        }
        folder = Path(setting("OUT"), "all")
        folder.mkdir(parents=True)
        for name, array in arrays.items():
            with (folder / f"{name}.npy").open("wb") as file:
                np.save(file, array)
                os.fsync(file)  # As textmill does, before it calls the folder whole.
        yield None

    return Work([], partial(Tokenizer, setting("TOKENIZER")), run, prepared_rows)
