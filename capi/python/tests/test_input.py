import pickle
import random
import re
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import textmill as tm

CONTAINERS = {
    "tuple": tuple,
    "iterator": iter,
    "numpy": lambda texts: np.array(texts, object),
    "numpy strings": np.array,
    "arrow": pa.array,
    "arrow slice": lambda texts: pa.array(["a", *texts])[1:],
    "arrow views": lambda texts: pa.array(texts, pa.string_view()),
    "arrow chunks": lambda texts: pa.chunked_array([texts[:3], texts[3:]]),
    "pandas": pd.Series,
    "pandas objects": lambda texts: pd.Series(texts, dtype=object),
    "pandas without arrow": lambda texts: pd.Series(texts, dtype="string[python]"),
    "pandas categories": lambda texts: pd.Series(texts, dtype="category"),
    "polars": pl.Series,
    "polars categories": lambda texts: pl.Series(texts, dtype=pl.Categorical),
}


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
def test_containers(tok, reference, texts, container):
    reference.enable_padding()
    expected = [row.ids for row in reference.encode_batch(list(zip(texts, texts, strict=True)))]
    assert tok.encode_batch(container(texts), container(texts))["input_ids"].tolist() == expected
    cleaned = tm.Cleaner("none").clean_batch(container(texts))
    assert (cleaned.to_pylist() if hasattr(cleaned, "to_pylist") else list(cleaned)) == texts


@pytest.mark.parametrize("empty", [[], pa.array([], pa.string()), pl.Series([], dtype=pl.String)])
def test_no_rows(tok, empty):
    assert len(tok.encode_batch(empty)["input_ids"]) == 0
    assert len(tm.Cleaner().clean_batch(empty)) == 0


def test_every_character_survives_conversion():
    codes = [*range(0xD800), *range(0xE000, 0x110000)]
    rows = ["".join(map(chr, codes[:end])) for end in (0x100, 0xF800, len(codes))]
    generator = random.Random(1)
    for alphabet in ("\x80ÿ", "é\u07ff\u0800\uffff", "é’\U00010000\U0010ffff"):
        for length in range(70):
            for ascii_weight in (0, 3, 60):
                rows.append("".join(generator.choices(alphabet + "a" * ascii_weight, k=length)))
    cleaner = tm.Cleaner("none")
    assert cleaner.clean_batch(rows) == rows
    assert [cleaner.clean(row) for row in rows] == rows


def test_no_utf8_copy_stays_on_a_str(tok):
    text = "the mill’s wool " * 100
    size = sys.getsizeof(text)
    tok.encode(text)
    tok.encode_batch([text])
    assert sys.getsizeof(text) == size


@pytest.mark.parametrize("highest", [0xFF, 0x7FF, 0xD7FF, 0x10FFFF])
def test_a_str_of_each_width_arrives_whole(highest):
    draw = random.Random(highest)
    edges = [0, 0x7F, 0x80, 0xFF, 0x7FF, 0x800, 0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF]
    codes = [code for code in edges if code <= highest] + list(range(0x61, 0x65))
    rows = ["".join(map(chr, draw.choices(codes, k=length % 70))) for length in range(700)]
    assert tm.Cleaner("none").clean_batch(rows) == rows


def test_a_surrogate_is_one_replaced_character_on_request():
    cleaner = tm.Cleaner("none", invalid_utf8="replace")
    batch = cleaner.clean_to_batch(["a\ud800b", "😀\udfff\udc00"])
    assert batch["text"] == ["a\ufffdb", "😀\ufffd\ufffd"]
    assert batch.counters["rows_repaired"] == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tok: tok.encode_batch("a"), "texts must be a list of str or an Arrow column, not"),
        (lambda tok: tok.encode_batch(None), "not None"),
        (lambda tok: tok.encode_batch({"text": ["a"]}), "not dict"),
        (lambda tok: tok.encode_batch(["a"], "b"), "pairs must be a list"),
        (lambda tok: tok.encode_batch(["a", None]), "texts[1] must be a str, not None"),
        (lambda tok: tok.encode_batch([b"a"]), "texts[0] must be a str, not bytes"),
        (lambda tok: tok.encode_batch(["a", "b\ud83d"]), "texts[1] has the lone surrogate U+D83D"),
        (lambda tok: tok.encode_batch(["a"], ["b", "c"]), "pairs"),
        (lambda tok: tok.encode_batch(pa.array([1])), "texts"),
        (lambda tok: tok.encode_batch(pd.Series([1, "a"])), "texts[0] must be a str, not int"),
        (lambda tok: tok.encode_batch(["a"], is_split_into_words=True), "texts[0] must be a list"),
        (lambda tok: tok.encode_batch([[], ["a", 1]], is_split_into_words=True), "texts[1][1]"),
        (lambda tok: tok.encode_batch(["a"], epoch=2**70), "epoch"),
        (lambda tok: tok.encode_batch(["a"], row_numbers=[0.5]), "row_numbers"),
        (lambda tok: tok.encode_batch(["a"], max_len=[1]), 'unknown option "max_len"'),
        (lambda tok: tok.encode_batch(["a"], max_length=object()), 'option "max_length"'),
        (lambda tok: tok.encode_batch(["a"], cleaner="ascii"), "must be a textmill.Cleaner"),
        (lambda tok: tok.encode(["a"]), "text must be a str, not list"),
        (lambda tok: tok.encode("ab\udc00"), "U+DC00 at character 2"),
        (lambda tok: tok.decode([5, 2**32 + 5]), "ids[1] is 4294967301"),
        (lambda tok: tok.decode(np.array([5, 2**32 + 5])), "ids[1] is 4294967301"),
        (lambda tok: tok.decode([5, 6.0]), "whole numbers"),
        (lambda tok: tok.decode(np.array([[5, 6]], np.int32)), "one row"),
        (lambda tok: [tok.encode("a", max_length=size) for size in (9, 9.5)], "max_length"),
        (lambda tok: [tok.encode("a", add_special_tokens=on) for on in (True, 1)], "add_special"),
        (lambda tok: tok.decode([10**6]), "1000000"),
        (lambda tok: tok.decode([[5], [6]]), "one row"),
        (lambda tok: tok.decode(None), "whole numbers"),
        (lambda tok: tm.Tokenizer.load(None), "path must be a path, not None"),
        (lambda tok: tm.Tokenizer.from_bytes("a"), "content must be bytes, not str"),
        (lambda tok: tm.Cleaner("asci"), '"preset"'),
        (lambda tok: tm.Cleaner().clean_batch("a"), "not str"),
        (lambda tok: tm.Loader(None, tok), "dataset must be"),
        (lambda tok: tm.Loader(pa.table({"text": ["a"]}), "bert"), "tokenizer must be"),
    ],
)
def test_bad_input(tok, call, message):
    with pytest.raises(tm.Error, match=re.escape(message)):
        call(tok)


def test_an_error_has_a_status_and_pickles(tmp_path):
    with pytest.raises(tm.Error, match="absent") as raised:
        tm.Tokenizer.load(tmp_path / "absent")
    assert pickle.loads(pickle.dumps(raised.value)).status is tm.Status.NOT_FOUND
