import pickle
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
import sentencepiece
import textmill as tm


@pytest.mark.parametrize("model_type", ["unigram", "bpe", "word", "char"])
def test_a_trained_model_gives_the_references_ids(model_type, records, texts, tmp_path):
    path = tmp_path / "a.model"
    table = pa.Table.from_pylist(records)
    summary = tm.train(table, path, text="body", model_type=model_type, vocab_size=80)
    assert summary["rows"] == len(records)
    expected = sentencepiece.SentencePieceProcessor(model_file=str(path)).encode(texts)
    tok = pickle.loads(pickle.dumps(tm.Tokenizer.load(path)))
    assert [tok.encode(text) for text in texts] == expected
    flat = tok.encode_batch(texts, padding=None, threads=2)["input_ids"]
    assert flat.tolist() == [id for row in expected for id in row]


def test_bad_training_raises(news, tmp_path):
    with pytest.raises(tm.Error, match="vocab_size"):
        tm.train(news, tmp_path / "a.model", text="body", vocab_size=100_000)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("others_first", [True, False])
def test_training_beside_pyarrow_and_protobuf(others_first, news, tmp_path, run_python):
    others = """
import pyarrow.dataset, pyarrow.orc
from google.protobuf import struct_pb2
pyarrow.orc.write_table(pyarrow.table({"a": [1]}), sys.argv[2] + ".orc")
assert pyarrow.orc.read_table(sys.argv[2] + ".orc").num_rows == 1
assert struct_pb2.Value.FromString(b"\\x20\\x01").bool_value
"""
    train = """
import textmill as tm
tm.train(sys.argv[1], sys.argv[2], text="body", model_type="word", vocab_size=50)
print(tm.Tokenizer.load(sys.argv[2]).vocab_size)
"""
    code = "import sys" + (others if others_first else train) + train + others + train
    assert set(run_python(code, news, tmp_path / "a.model").split()) == {"50"}


def test_the_library_is_loaded_only_when_needed(news, tmp_path, run_python):
    command = [Path(sys.executable).with_name("textmill"), "train", news, "--text=body"]
    subprocess.run([*command, "--vocab-size=80", "--out", tmp_path / "a.model"], check=True)
    code = """
import sys, textmill
print(textmill.Tokenizer.load(sys.argv[1]).vocab_size, "textmill._sentencepiece" in sys.modules)
"""
    assert run_python(code, tmp_path / "a.model") == "80 False\n"
