import pickle
import runpy
import sys

import numpy as np
import pyarrow as pa
import pytest
import textmill as tm
from conftest import ROOT

CORPUS = ROOT / "examples/data/arabic.txt"
LINES = CORPUS.read_text(encoding="utf-8").splitlines()
KATABA = "\u0643\u064e\u062a\u064e\u0628\u064e"


def test_arrays_have_their_shapes_and_types(tok):
    encoder = tm.diacritics.Encoder(tok, max_words=20, stride=20, narrow=True)
    batch = pickle.loads(pickle.dumps(encoder)).encode_batch([f"{KATABA} " * 200])
    assert {name: (array.shape, array.dtype.name) for name, array in batch.items()} == {
        "subword_ids": ((10, 22), "int32"),
        "subword_lengths": ((10, 20), "int32"),
        "char_ids": ((10, 20, 13), "int16"),
        "labels": ((10, 20, 13), "int8"),
        "head_labels": ((10, 20, 13, 3), "int8"),
        "decoder_input": ((10, 20, 13, 8), "int8"),
        "source_rows": ((10,), "int64"),
        "first_words": ((10,), "int64"),
    }
    assert (batch["labels"] == 1).sum() == 600


@pytest.mark.parametrize("dtype", ["int64", "uint8", "uint64", ">i4", "float16", "float64"])
def test_restores_classes_and_logits_of_any_type(dtype):
    encoder = tm.diacritics.Encoder(max_words=4, stride=1)
    classes = encoder.encode_batch(LINES)["labels"].clip(0)
    predictions = np.eye(15)[classes] if dtype.startswith("float") else classes
    bare = tm.diacritics.strip(LINES)
    assert encoder.restore(bare, np.asfortranarray(predictions.astype(dtype))) == LINES


def test_a_mask_chooses_letters_and_arrow_gives_arrow():
    restore = tm.diacritics.Encoder().restore
    restored = restore(pa.array([KATABA]), [[[3, 3, 3]]], mask=[[[False, True, False]]])
    assert restored.to_pylist() == ["\u0643\u062a\u0650\u0628"]
    with pytest.raises(tm.Error, match="padded to one shape"):
        restore([KATABA], [[[1], [1, 1]]])


def test_offsets_count_characters():
    words = tm.diacritics.split_words([f"({KATABA})"])
    assert words["text"] == ["(", KATABA, ")"]
    assert words["ranges"].tolist() == [[0, 1], [1, 7], [7, 8]]


def test_scores():
    scores = tm.diacritics.score([KATABA], [KATABA[:-1]])
    assert (scores["der"], scores["wer"]) == ([33.33, 0, 33.33, 0], [100, 0, 100, 0])
    with pytest.raises(tm.Error, match="line 1: the letters differ"):
        tm.diacritics.score([KATABA], [KATABA[2:]])


def test_a_loader_shuffles_windows_as_numpy_would(tok):
    encoder = tm.diacritics.Encoder(tok, max_words=4, stride=2, max_tokens=16)
    loader = tm.diacritics.Loader(CORPUS, encoder, batch_size=5, shuffle=True, seed=7)
    batches = list(pickle.loads(pickle.dumps(loader)))
    whole = encoder.encode_batch(LINES)
    order = np.random.RandomState(7).permutation(whole.rows)
    for name, array in whole.items():
        assert np.array_equal(np.concatenate([batch[name] for batch in batches]), array[order])


def test_the_example_beats_leaving_text_bare(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["diacritics.py", str(CORPUS)])
    example = runpy.run_path(str(ROOT / "capi/python/examples/diacritics.py"))
    untouched = tm.diacritics.score(example["gold"], example["bare"])
    assert example["scores"]["der"][0] < untouched["der"][0] / 3
