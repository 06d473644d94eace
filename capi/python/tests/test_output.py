import gc
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import textmill as tm


def test_a_batch_is_a_models_keywords(tok, texts):
    def model(input_ids, attention_mask, token_type_ids):
        return input_ids.shape

    assert model(**tok.encode_batch(texts, max_length=8)) == (len(texts), 8)


@pytest.mark.parametrize("dtype", [np.int64, np.int32])
def test_arrays_are_not_copied_and_outlive_their_batch(tok, texts, dtype):
    ids = tok.encode_batch(texts, dtype=dtype.__name__)["input_ids"]
    assert ids.dtype.type is dtype
    assert ids.flags.writeable and not ids.flags.owndata
    exported, expected = np.from_dlpack(ids), ids.tolist()
    assert np.shares_memory(exported, ids)
    del ids
    gc.collect()
    tok.encode_batch(texts[::-1], dtype=dtype.__name__)
    assert exported.tolist() == expected


def test_a_batch_pickles(tok, texts):
    batch = tok.chunk_batch(texts)
    again = pickle.loads(pickle.dumps(batch))
    assert (again.rows, again.counters) == (batch.rows, batch.counters)
    np.testing.assert_equal(dict(again), dict(batch))


def test_text_goes_to_arrow_without_a_copy():
    batch = tm.Cleaner().clean_to_batch(["É <b>b</b>", "!"])
    first, second = pa.array(batch.arrow()), pa.array(batch.arrow())
    assert (list(batch), batch.counters["rows_emptied"]) == (["text"], 1)
    del batch
    assert first.to_pylist() == ["é b", ""]
    assert first.buffers()[2].address == second.buffers()[2].address


def test_a_cleaned_column_is_like_the_raw_one():
    clean = tm.Cleaner().clean_batch
    assert clean(["A!"]) == ["a"]
    assert clean(pa.array(["A!", None])) == pa.array(["a", ""], pa.large_string())
    assert isinstance(clean(pa.chunked_array([["A!"]])), pa.ChunkedArray)
    assert clean(pl.Series("body", ["A!"])).equals(pl.Series("body", ["a"]), check_names=True)
    for dtype in ("str", object, pd.ArrowDtype(pa.string())):
        cleaned = clean(pd.Series(["A!"], index=[7], name="body", dtype=dtype))
        assert (cleaned.to_dict(), cleaned.name) == ({7: "a"}, "body")


def test_a_cleaner_pickles_with_its_options():
    cleaner = tm.Cleaner(stopwords=True, keep_words={"not"}, replacements=[("cup", "mug")])
    again = pickle.loads(pickle.dumps(cleaner))
    assert again.options == cleaner.options
    assert again.clean("The cup is not here") == "mug not"
