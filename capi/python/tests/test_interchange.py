"""Arrow's and NumPy's formats, in the forms that their specifications allow."""

import json
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import textmill as tm

STRINGS = [
    pa.string(),
    pa.large_string(),
    pa.string_view(),
    pa.dictionary(pa.int8(), pa.string()),
    pa.dictionary(pa.uint64(), pa.large_string()),
]
WORDS = ["", "a", "twelve bytes", "thirteen byte", "été à la plage", None]


def sliced(values, kind, draw):
    """An array of the values that starts in the middle of its buffers."""
    before = draw.choices(values, k=draw.randrange(1, 12))
    return pa.array(before + values + before, kind).slice(len(before), len(values))


def nested_chunk(kind, draw):
    """A record batch with a struct that has strings. Each of the three is sliced on its own."""
    holes = draw.random() < 0.5
    words = draw.choices(WORDS if holes else WORDS[:-1], k=30)
    mask = pa.array([holes and draw.random() < 0.3 for _ in words])
    struct = pa.StructArray.from_arrays([sliced(words, kind, draw)], ["text"], mask=mask)
    rows = pa.record_batch({"row": struct.slice(draw.randrange(10))})
    return rows.slice(draw.randrange(10), draw.randrange(10))


@pytest.mark.parametrize("kind", STRINGS, ids=str)
def test_slices_and_nulls_at_each_level(kind):
    draw = random.Random(1)
    table = pa.Table.from_batches([nested_chunk(kind, draw) for _ in range(40)])
    rows = table["row"].to_pylist()
    expected = [(row and row["text"]) or "" for row in rows]
    assert [text for batch in tm.Reader(table) for text in batch["text"]] == expected
    assert tm.Cleaner("none").clean_to_batch(table)["text"] == expected
    lines = "".join(json.dumps({"row": row}) + "\n" for row in rows)
    as_json = tm.profile(tm.Dataset.from_bytes(lines.encode(), "rows.jsonl"))
    assert tm.profile(table)["column_info"] == as_json["column_info"]


@pytest.mark.parametrize(
    "kind", [pa.list_(pa.float32()), pa.large_list(pa.int8()), pa.list_(pa.float64(), 2)], ids=str
)
def test_sliced_lists_and_bits(tok, kind):
    draw = random.Random(1)
    lists = [[row, -row] for row in range(20)]
    bits = [draw.random() < 0.5 for _ in lists]
    columns = {"list": sliced(lists, kind, draw), "bit": sliced(bits, pa.bool_(), draw)}
    table = pa.table({"text": pa.nulls(len(lists)), **columns})
    (batch,) = tm.Loader(table, tok, label="list", label_type="float_list", keep_int="bit")
    assert (batch["labels"].tolist(), batch["bit"].tolist()) == (lists, bits)


def test_the_index_of_a_filtered_frame_is_no_column():
    frame = pd.DataFrame({"body": ["a", "b", "c", "d"]}).iloc[[0, 1, 3]]
    assert tm.Dataset(frame).columns() == ["body"]
    assert next(tm.Reader(frame))["text"] == ["a", "b", "d"]


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0), None])
def test_a_prepared_array_may_be_saved_anew(tok, news, tmp_path, version):
    tm.prepare(news, tok, tmp_path, text="body", label="topic")
    manifest = tmp_path / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"checksums": None}))
    path = tmp_path / "all/labels.npy"
    labels = np.load(path)[::-1]
    with path.open("wb") as file:
        if version:
            np.lib.format.write_array(file, labels, version)
        else:  # A reader must not depend on the order of the keys.
            header = b'{"shape":(24,),"fortran_order":False,"descr":"<i8"}'.ljust(53) + b"\n"
            file.write(b"\x93NUMPY\x01\x00\x36\x00" + header + labels.tobytes())
    (batch,) = tm.Loader(tmp_path)
    assert batch["labels"].tolist() == np.load(path).tolist() == labels.tolist()
