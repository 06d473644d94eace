"""Text findings against Python's strings, NumPy and Hugging Face tokenizers."""

import json
from collections import Counter

import numpy as np
import pytest

import models
import textmill as tm
import texts


def write_rows(path, rows):
    path.write_text("".join(json.dumps({"text": row}) + "\n" for row in rows), encoding="ascii")
    return str(path)


def test_duplicates_and_leakage(tmp_path):
    rows = texts.rows() + texts.random_rows()
    others = [f" {row.upper()}" for row in rows[::7]] + rows[::50]
    found = tm.profile(
        write_rows(tmp_path / "rows.jsonl", rows),
        against=write_rows(tmp_path / "others.jsonl", others),
        threads=2,
    )["findings"]
    filled = [row for row in rows if row.strip()]
    assert found["empty"]["count"] == len(rows) - len(filled)
    for prefix, key in (("exact_", str), ("", lambda row: " ".join(row.lower().split()))):
        distinct = set(map(key, filled))
        assert found[f"{prefix}duplicates"]["count"] == len(filled) - len(distinct)
        assert found[f"{prefix}leakage"]["count"] == sum(key(row) in distinct for row in others)


@pytest.mark.parametrize(("name", "unknown"), [("bert-base-uncased", "[UNK]"), ("t5", "<unk>")])
def test_token_findings(tmp_path, name, unknown):
    name = f"{name}-tokenizer.json"
    rows = texts.rows()[::10]
    tokenizer = tm.Tokenizer.load(models.path_of(name))
    path = write_rows(tmp_path / "rows.jsonl", rows)
    found = tm.profile(path, tokenizer=tokenizer, max_length=64)["findings"]

    reference = models.reference_of(name)
    encodings = reference.encode_batch(rows)
    lengths = np.array([len(encoding) for encoding in encodings])
    for percent, value in found["token_lengths"]["percentiles"].items():
        assert value == pytest.approx(np.percentile(lengths, float(percent)), rel=1e-9)
    assert found["truncated_rows"]["count"] == np.sum(lengths > 64)
    assert found["truncated_tokens"]["count"] == np.sum(np.maximum(lengths - 64, 0))
    batches = np.split(np.minimum(lengths, 64), range(32, len(rows), 32))
    assert found["padding"]["count"] == sum(np.sum(batch.max() - batch) for batch in batches)

    unknown_id = reference.token_to_id(unknown)
    words = Counter(
        row[start:end].strip()
        for row, encoding in zip(rows, encodings, strict=True)
        for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)
        if token == unknown_id
    )
    assert found["unknown_tokens"]["count"] == words.total()
    commonest = sorted(words.items(), key=lambda item: (-item[1], item[0]))[:50]
    assert list(found["unknown_tokens"]["counts"].items()) == commonest
