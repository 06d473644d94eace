import numpy as np
import pandas as pd
import pytest
import textmill as tm

NAMES = {"text": "a", "pair": "b", "label": "y", "weight": "w"}


@pytest.mark.parametrize("kind", [dict, pd.DataFrame])
@pytest.mark.parametrize("max_length", [9, 20, 21, 100])
def test_columns_give_the_reference_pairs(kind, max_length, tok, reference, records, tmp_path):
    first, second = ([record[name] for record in records] for name in ("body", "title"))
    labels, weights = np.arange(len(first)) % 2, np.linspace(0, 1, len(first))
    columns = kind({"a": first, "b": second, "y": labels, "w": weights})
    reference.enable_padding()
    reference.enable_truncation(max_length)
    expected = reference.encode_batch(list(zip(first, second, strict=True)))
    tm.prepare(columns, tok, tmp_path, **NAMES)
    for source in (columns, tmp_path):
        loader = tm.Loader(source, tok, max_length=max_length, **NAMES)
        for [batch] in (loader, loader):
            assert batch["input_ids"].tolist() == [row.ids for row in expected]
            assert batch["token_type_ids"].tolist() == [row.type_ids for row in expected]
            assert batch["labels"].tolist() == labels.tolist()
            assert batch["weights"].tolist() == weights.tolist()


def test_the_preset_takes_lists_with_weights_as_strings(tok):
    columns = {"a": ["win"], "b": ["the"], "y": [1.0], "w": ["1e-3"]}
    [batch] = tm.Loader(columns, tok, preset="bicleaner", pair_layout="tuple", keep_text=True)
    assert (batch["pair_input_ids"].shape, batch["pair_input_ids"].dtype) == ((1, 100), np.int32)
    assert (batch["pair_text"], batch["labels"][0], batch["weights"][0]) == (["the"], 1, 0.001)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [1, 0.7]}, "columns:2: .*whole number"),
        ({"w": [1, float("nan")]}, "columns:2: the weight"),
        ({"b": ["a", object()]}, "columns:2: a cell"),
        ({"b": ["a"]}, "differ in length"),
        ({"b": "ab"}, "must be a list"),
    ],
)
def test_bad_columns(tok, change, message):
    columns = {"a": ["a", "b"], "b": ["c", "d"], "y": [1, 0], "w": [1, 2]} | change
    with pytest.raises(tm.Error, match=message):
        list(tm.Loader(columns, tok, label_type="int", **NAMES))
