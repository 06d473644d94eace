import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import textmill as tm


@pytest.fixture(params=["path", "glob", "bytes", "pyarrow", "pandas", "polars", "parquet"])
def source(request, news, records, tmp_path):
    table = pa.Table.from_pylist(records)
    pq.write_table(table[:10], tmp_path / "a.parquet")
    pq.write_table(table[10:], tmp_path / "b.parquet")
    return {
        "path": Path(news),
        "glob": [news.replace("news.csv", "new?.csv")],
        "bytes": tm.Dataset.from_bytes(Path(news).read_bytes(), "news.csv"),
        "pyarrow": table,
        "pandas": pd.DataFrame(records),
        "polars": pl.DataFrame(records),
        "parquet": tmp_path / "*.parquet",
    }[request.param]


def column(batches, name):
    return [value for batch in batches for value in batch[name].tolist()]


def test_reader(source, records):
    assert tm.Dataset(source).columns() == ["title", "body", "topic"]
    reader = tm.Reader(source, text=2)
    assert [text for batch in reader for text in batch["text"]] == [r["body"] for r in records]
    assert reader.progress.rows == len(records)


@pytest.mark.parametrize("label", [None, "topic"])
def test_every_epoch_has_all_rows(source, tok, reference, records, label):
    reference.enable_padding(length=8)
    reference.enable_truncation(8)
    expected = [reference.encode(record["body"]).ids for record in records]
    loader = tm.Loader(
        source, tok, text="body", label=label, batch_size=5, max_length=8, padding="max_length"
    )
    assert column(loader, "input_ids") == column(loader, "input_ids") == expected


def test_each_loop_shuffles_anew(news, tok, records):
    loader = tm.Loader(news, tok, text="body", label="topic", shuffle=True, batch_size=5)
    first, second = column(loader, "source_rows"), column(loader, "source_rows")
    assert first != second and sorted(first) == sorted(second) == list(range(len(records)))
    assert len(loader) == len(list(loader))
    labels = [loader.classes[label] for label in column(loader.epoch(1), "labels")]
    assert labels == [records[row]["topic"] for row in second]
    loader.set_epoch(1)
    assert column(loader, "source_rows") == second


def test_a_stream_serves_many_epochs(tok, records):
    loader = tm.Loader(pa.Table.from_pylist(records).to_reader(), tok, text="body")
    assert column(loader, "source_rows") == column(loader, "source_rows") == list(range(24))
    assert len(loader) == 1


def test_a_used_stream_is_an_error_and_not_an_empty_epoch(tok, records):
    stream = pa.Table.from_pylist(records).to_reader()
    loader = tm.Loader(stream, tok, text="body", stream_arrow=True)
    assert sum(batch.rows for batch in list(loader)) == len(records)
    with pytest.raises(tm.Error, match="only once"):
        list(loader)


def test_prepare_writes_what_numpy_and_a_loader_read(news, tok, reference, records, tmp_path):
    reports = []
    summary = tm.prepare(news, tok, tmp_path / "out", text="body", progress=reports.append)
    expected = [id for record in records for id in reference.encode(record["body"]).ids]
    assert (summary["rows"], summary["tokens"]) == (len(records), len(expected))
    assert np.load(tmp_path / "out/all/input_ids.npy").tolist() == expected
    assert column(tm.Loader(tmp_path / "out", padding=None), "input_ids") == expected
    assert reports[0].total_bytes == Path(news).stat().st_size


def test_an_exception_in_progress_stops_prepare_and_leaves_nothing(news, tok, tmp_path):
    with pytest.raises(ZeroDivisionError):
        tm.prepare(news, tok, tmp_path / "out", text="body", progress=lambda _: 1 / 0)
    assert not list(tmp_path.iterdir())


def test_stratified_split():
    labels = np.array([7, 3] * 10)
    split = tm.stratified_split(labels, test_size=0.2, seed=5)
    # As scikit-learn does it for one class.
    order = np.random.RandomState(5).permutation(10)
    rows = np.array([np.flatnonzero(labels == label)[order] for label in (3, 7)])
    assert split["test"].tolist() == rows[:, :2].ravel().tolist()
    assert split["train"].tolist() == rows[:, 2:].ravel().tolist()


def test_the_command_is_installed(vocab, reference):
    command = [Path(sys.executable).with_name("textmill"), "encode", "--tokenizer", vocab]
    printed = subprocess.check_output(command, input=b"the mill\n")
    assert list(map(int, printed.split())) == reference.encode("the mill").ids
