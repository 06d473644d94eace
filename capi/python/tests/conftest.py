import csv
import subprocess
import sys
from pathlib import Path

import pytest
import textmill as tm
import tokenizers

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def vocab():
    return str(ROOT / "examples/data/vocab.txt")


@pytest.fixture(scope="session")
def news():
    return str(ROOT / "examples/data/news.csv")


@pytest.fixture(scope="session")
def records(news):
    with open(news, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def texts(records):
    unusual = ["", "Café crème", "the mill’s 羊毛 sales", "a 😀 goal", "a\0b"]
    return [record["body"] for record in records] + unusual


@pytest.fixture(scope="session")
def tok(vocab):
    return tm.Tokenizer.load(vocab)


@pytest.fixture
def reference(vocab):
    """Hugging Face's tokenizer for the same vocabulary."""
    wordpiece = tokenizers.BertWordPieceTokenizer(vocab)
    return tokenizers.Tokenizer.from_str(wordpiece.to_str())


@pytest.fixture(scope="session")
def bpe_reference(texts):
    bpe = tokenizers.ByteLevelBPETokenizer()
    bpe.train_from_iterator(texts[:20], vocab_size=400, show_progress=False)
    return tokenizers.Tokenizer.from_str(bpe.to_str())


@pytest.fixture(scope="session")
def bpe(bpe_reference):
    return tm.Tokenizer.from_bytes(bpe_reference.to_str().encode())


@pytest.fixture(scope="session")
def run_python():
    """Runs code in a new interpreter, which must exit cleanly, and returns what it prints."""

    def run(code, *arguments):
        command = [sys.executable, "-c", code, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
