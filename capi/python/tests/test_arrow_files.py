"""Parquet and Arrow IPC files, which pyarrow reads and writes for the package."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import textmill as tm

TABLE = pa.table({"id": [1, 2, 3], "m": [{"text": "a"}, None, {"text": "c"}], "z": list("xyz")})


def write(path, kind, table=TABLE):
    if kind == "parquet":
        pq.write_table(table, path, row_group_size=2)
    else:
        with (pa.ipc.new_file if kind == "file" else pa.ipc.new_stream)(path, table.schema) as out:
            out.write_table(table, max_chunksize=2)
    return path


def texts(source, **options):
    return [text for batch in tm.Reader(source, **options) for text in batch["text"]]


@pytest.fixture(params=["parquet", "file", "stream"])
def path(request, tmp_path):
    return write(
        tmp_path / ("a.parquet" if request.param == "parquet" else "a.arrow"), request.param
    )


def test_reads_files_and_bytes_again(path):
    for dataset in tm.Dataset(path), tm.Dataset.from_bytes(path.read_bytes(), path.name):
        assert dataset.columns() == ["id", "m.text", "z"]
        assert texts(dataset, text=["z", "m.text"]) == ["x a", "y", "z c"]
        assert texts(dataset, text="id") == ["1", "2", "3"]


def test_a_file_that_is_cut_anywhere_is_named(path):
    whole = path.read_bytes()
    for size in range(0, len(whole), 4):
        with pytest.raises(tm.Error, match=f"{path.name}: truncated, damaged"):
            texts(tm.Dataset.from_bytes(whole[:size], path.name), text="z")


def test_files_may_differ_in_format_and_columns(tmp_path):
    write(tmp_path / "a.parquet", "parquet")
    write(tmp_path / "b.arrow", "stream", pa.table({"Z": ["w"]}))
    (tmp_path / "c.csv").write_text("z\nv\n")
    assert texts(tmp_path / "*", text="z") == list("xyzwv")
    with pytest.raises(tm.Error, match=r'b\.arrow: no column "id"'):
        texts(tmp_path / "*", text="id")


def test_a_pandas_index_is_no_column(tmp_path):
    pd.DataFrame({"a.b": ["x"]}, index=["k"]).to_parquet(tmp_path / "a.parquet")
    assert texts(tmp_path / "a.parquet") == ["x"]


def test_prepare_writes_parquet(news, tok, reference, records, tmp_path):
    out = tmp_path / "parquet"
    for _ in range(2):
        summary = tm.prepare(
            news,
            tok,
            tmp_path / "out",
            parquet=out,
            text="body",
            label="topic",
            test_size=0.25,
            keep_text=True,
        )
    rows = [
        row
        for side in ("train", "test")
        for row in pq.read_table(out / f"{side}.parquet").to_pylist()
    ]
    assert sorted(row["source_rows"] for row in rows) == list(range(len(records)))
    features = json.loads(pq.read_schema(out / "test.parquet").metadata[b"huggingface"])
    assert features["info"]["features"]["labels"]["names"] == summary["classes"]
    for row in rows:
        record = records[row["source_rows"]]
        assert row["text"] == record["body"]
        assert row["input_ids"] == reference.encode(record["body"]).ids
        assert summary["classes"][row["labels"]] == record["topic"]


def test_without_pyarrow_the_package_and_its_command_say_what_to_do(tmp_path):
    path = str(write(tmp_path / "a.parquet", "parquet"))
    code = f"import sys, textmill; sys.modules['pyarrow'] = None; textmill.Reader({path!r})"
    for job in (
        [sys.executable, "-c", code],
        [Path(sys.executable).with_name("textmill"), "clean", path],
    ):
        error = subprocess.run(job, capture_output=True, text=True).stderr
        assert "a.parquet: " in error
        assert "pyarrow" in error


def test_parquet_output_never_replaces_its_input(tmp_path, tok):
    out = tmp_path / "rows"
    tm.prepare({"text": ["a"]}, tok, tmp_path / "out", parquet=out)
    with pytest.raises(tm.Error, match="would replace the input"):
        tm.prepare(out / "all.parquet", tok, tmp_path / "out", parquet=out, text="source_rows")
    assert pq.read_table(out / "all.parquet")["source_rows"].to_pylist() == [0]


def test_a_stream_that_is_cut_after_a_batch_says_so(tmp_path):
    path = write(tmp_path / "a.arrow", "stream")
    path.write_bytes(path.read_bytes()[:-8])
    with pytest.raises(tm.Error, match="no end mark"):
        texts(path, text="z")


@pytest.mark.parametrize("name", ["bomb.parquet", "bomb.arrow"])
def test_a_bomb_is_refused(name):
    with pytest.raises(tm.Error, match="unpacks to more than the limit"):
        texts(Path(__file__).parents[3] / "tests/arrow/data/bombs" / name)


@pytest.mark.parametrize("start", [pa.ipc.new_file, pa.ipc.new_stream])
@pytest.mark.parametrize("as_dictionary", [False, True])
@pytest.mark.parametrize("legacy", [False, True])
def test_compressed_ipc_is_read_unless_it_states_gigabytes(start, as_dictionary, legacy):
    column, sink = pa.array(["b", "a" * 12344]), pa.BufferOutputStream()
    table = pa.table({"text": column.dictionary_encode() if as_dictionary else column})
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_legacy_format=legacy)
    with start(sink, table.schema, options=options) as out:
        out.write_table(table)
    sound = sink.getvalue().to_pybytes()
    assert texts(tm.Dataset.from_bytes(sound, "a.arrow")) == column.to_pylist()
    bomb = sound.replace(*(size.to_bytes(8, "little") for size in (12345, 10**10)))
    with pytest.raises(tm.Error, match="unpacks to more than the limit"):
        texts(tm.Dataset.from_bytes(bomb, "a.arrow"))


def test_a_long_entry_of_a_dictionary_cannot_fill_a_large_batch(tmp_path):
    from textmill._arrow_files import ParquetFile

    column = pa.DictionaryArray.from_arrays([0] * 5000 + [1] * 5000, ["a", "b" * 10**7])
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table({"text": column}), path, compression="zstd", store_schema=False)
    batches = ParquetFile(path.read_bytes())._read()
    assert max(len(next(batches)) for _ in range(10)) == 2**30 // 10**7


def test_batches_of_parquet_follow_the_size_of_rows_that_a_dictionary_hides(tmp_path):
    from textmill._arrow_files import ParquetFile

    pq.write_table(pa.table({"text": ["a" * 50_000] * 1000}), tmp_path / "a.parquet")
    sizes = [len(rows) for rows in ParquetFile((tmp_path / "a.parquet").read_bytes())._read()]
    assert sum(sizes) == 1000
    assert max(sizes) == 64
