"""The inputs that were made after public reports on other tokenizers."""

import itertools
import json

import pyarrow
import pytest

import models
import textmill as tm

CASES = [json.loads(line) for line in (models.FOLDER / "cases.jsonl").read_bytes().splitlines()]
# A step on the way to the ids.
NOT_OUTPUTS = {"normalized"}


def inputs_of(case):
    if "generator" not in case:
        return ([case["text"]],)
    spec = case["generator"]
    sides = [("repeat", "times"), ("pair_repeat", "pair_times")]
    return tuple([spec[text] * spec[times]] for text, times in sides if text in spec)


def results(tokenizer, case):
    options = {"padding": None, "offsets": True, "token_type_ids": True, **case.get("options", {})}
    options["truncation"] = options.pop("strategy", "longest_first")
    batch = tokenizer.encode_batch(*inputs_of(case), **options)
    in_bytes = tokenizer.encode_batch(*inputs_of(case), offset_unit="bytes", **options)
    ids = batch["input_ids"].tolist()
    decoder = tokenizer.decoder()
    return {
        "ids": ids,
        "count": len(ids),
        "id_runs": [[id, len(list(run))] for id, run in itertools.groupby(ids)],
        "windows": [ids[begin:end] for begin, end in itertools.pairwise(batch["row_splits"])],
        "tokens": [tokenizer.id_to_token(id) for id in ids],
        "type_ids": batch["token_type_ids"].tolist(),
        "word_ids": [None if word < 0 else word for word in batch["word_ids"].tolist()],
        "char_offsets": batch["offset_mapping"].tolist(),
        "byte_offsets": in_bytes["offset_mapping"].tolist(),
        "decoded": tokenizer.decode(ids),
        "stream_chunks": [decoder.push([id]) for id in ids],
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(case):
    tokenizer = tm.Tokenizer.load(models.FOLDER / case["model"])
    expected = {key: value for key, value in case["expected"].items() if key not in NOT_OUTPUTS}
    if "error" in expected:
        with pytest.raises(tm.Error, match="stride"):
            results(tokenizer, case)
    elif "text_hex" in case:
        data = pyarrow.array([bytes.fromhex(case["text_hex"])]).buffers()
        column = pyarrow.Array.from_buffers(pyarrow.string(), 1, data)
        with pytest.raises(tm.Error, match=r"row 0.*byte 2"):
            tokenizer.encode_batch(column, padding=None)
        ids = tokenizer.encode_batch(column, padding=None, invalid_utf8="replace")["input_ids"]
        assert {"ids": ids.tolist(), "decoded": tokenizer.decode(ids)} == expected
    else:
        got = results(tokenizer, case)
        assert {key: got[key] for key in expected} == expected
