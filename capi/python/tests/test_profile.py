import datetime
import decimal
import pickle
import statistics

import datasets
import duckdb
import pandas as pd
import pyarrow as pa
import pytest
import textmill as tm


def column(array, **options):
    return tm.profile(pa.table({"x": array}), **options)["column_info"]["x"]


def test_a_file_gives_the_report_as_a_dict(news, records):
    report = tm.profile(news, threads=1)
    assert report["filenames"] == ["news.csv"]
    assert report["number_of_items"] == len(records)
    for name, info in report["column_info"].items():
        assert info["distinct_strings"] == len({record[name] for record in records})


def test_shards_are_pickled_saved_and_merged(tmp_path):
    table = pa.table({"n": range(100), "word": [f"w{n % 17}" for n in range(100)]})
    tm.Profile(table[:40]).save(tmp_path / "first.profile")
    second = pickle.loads(pickle.dumps(tm.Profile(table[40:])))
    merged = tm.Profile.merge([tm.Profile.load(tmp_path / "first.profile"), second])
    assert merged.report() == tm.profile(table)
    assert merged.report(histograms=True)["column_info"]["n"]["histogram"]["counts"] == [5] * 20
    assert "word" in merged.text()
    assert merged.html().startswith("<!DOCTYPE html>")
    with pytest.raises(tm.Error, match="each shard must be"):
        tm.Profile.merge([table])


def test_tables_have_findings_and_streams_say_why_not(tok):
    table = pa.table({"text": ["Rain stops play", "moon", "moon"]})
    report = tm.profile(table, tokenizer=tok, against=table[:1], fail_on="leakage")
    assert report["number_of_items"] == 3
    assert len(report["findings"]["failed"]) == 1
    with pytest.raises(tm.Error, match="second pass"):
        tm.profile(table.to_reader(), findings=True)


WORDS = ["é" * n for n in range(30)] + [None]
LISTS = [[1, None], None, [], [2, 3, 4], [5]]
PAIRS = [[1, 2], None, [3, 4]]
MIXED = [pa.array([1, 2, None]), pa.array(["a", "b", "c"])]


@pytest.mark.parametrize(
    ("array", "plain"),
    [
        (pa.array(WORDS, pa.string_view()), pa.array(WORDS)),
        (pa.array(WORDS * 2).dictionary_encode(), pa.array(WORDS * 2)),
        (pa.RunEndEncodedArray.from_arrays([2, 3, 5], [7, None, 9]), pa.array([7, 7, None, 9, 9])),
        (pa.array(LISTS, pa.list_view(pa.int8())), pa.array(LISTS)),
        (pa.array(LISTS, pa.large_list_view(pa.uint16())), pa.array(LISTS)),
        (pa.array(PAIRS, pa.list_(pa.int64(), 2)), pa.array(PAIRS)),
        (
            pa.array([[("a", 1)], [("b", None)], None], pa.map_(pa.string(), pa.int8())),
            pa.array([[{"key": "a", "value": 1}], [{"key": "b", "value": None}], None]),
        ),
        (pa.array([0.5, -2.25, 6e-8, None], pa.float16()), pa.array([0.5, -2.25, 2**-24, None])),
        (pa.array([b"ab", None, b"cd"], pa.binary(2)), pa.array([b"ab", None, b"cd"])),
    ],
)
def test_each_layout_counts_as_its_values_do(array, plain):
    assert column(array) == column(plain)
    assert column(array[1:]) == column(pa.array(plain.to_pylist()[1:], plain.type))


def test_unions_keep_the_type_of_each_cell():
    codes = pa.array([0, 1, 0], pa.int8())
    sparse = pa.UnionArray.from_sparse(codes, MIXED)
    dense = pa.UnionArray.from_dense(codes, pa.array([0, 1, 2], pa.int32()), MIXED)
    assert column(sparse) == column(dense)
    assert column(dense)["cell_types"] == {"int": 1, "str": 1}
    assert column(dense[1:])["cell_missing"] == 1


@pytest.mark.parametrize("kind", [pa.decimal128(30, 2), pa.decimal256(60, 25)])
def test_decimals_are_summed_exactly(kind):
    values = [decimal.Decimal(f"-100000000000000000000.{cents:02}") for cents in (1, 2, 6)]
    stats = column(pa.array(values, kind))["cell_stats"]["decimal"]
    assert stats["variance"] == float(statistics.variance(values))
    assert stats["min"] == float(values[-1])


def test_the_index_of_a_pandas_frame_is_no_column():
    frame = pd.DataFrame({"day": [datetime.date(2020, 1, 1), None]}, index=["a", "b"])
    info = tm.profile(frame)["column_info"]
    assert list(info) == ["day"]
    assert (info["day"]["cell_types"], info["day"]["cell_missing"]) == ({"date": 1}, 1)


def test_arrow_strings_that_are_not_utf8_are_refused_or_repaired():
    broken = pa.array([b"ok", b"\xc3", b"\xa9"]).view(pa.string())
    with pytest.raises(tm.Error, match=r'row 1, column "x"'):
        column(broken)
    assert column(broken, invalid_utf8="replace")["class_counts"] == {"ok": 1, "\ufffd": 2}


def test_a_pandas_column_of_mixed_types_is_named():
    with pytest.raises(tm.Error, match=r"column odd.*astype"):
        tm.profile(pd.DataFrame({"text": ["a", "b"], "odd": ["x", 1]}))


def test_a_duckdb_relation_gives_statistics_and_findings():
    rows = duckdb.sql("select 'row ' || (range % 4) as text from range(6)")
    assert tm.profile(rows)["column_info"]["text"]["distinct_strings"] == 4
    report = tm.profile(rows, against=rows.limit(1))
    assert report["number_of_items"] == 6
    assert [report["findings"][name]["count"] for name in ("duplicates", "leakage")] == [2, 1]


def test_a_hugging_face_dataset_gives_the_rows_that_it_shows():
    whole = datasets.Dataset.from_dict({"text": ["a", "b", "c"]})
    assert tm.profile(whole)["number_of_items"] == tm.profile(whole.data)["number_of_items"] == 3
    assert [batch["text"] for batch in tm.Reader(whole.select([2, 0]))] == [["c", "a"]]
    with pytest.raises(tm.Error, match=r"one split.*train"):
        tm.profile(datasets.DatasetDict(train=whole))
