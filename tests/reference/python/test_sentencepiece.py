"""textmill against the sentencepiece library."""

import collections
import math
import random

import pytest
import sentencepiece

import confirmed
import models
import textmill as tm
import texts
from test_tokenizers import assert_same, batches_of


@pytest.fixture(scope="module", params=models.SENTENCEPIECE, ids=lambda path: path.name)
def pair(request):
    return tm.Tokenizer.load(request.param), sentencepiece.SentencePieceProcessor(
        str(request.param)
    )


@pytest.mark.parametrize("inputs", [texts.rows, texts.documents, texts.random_rows])
def test_ids(pair, inputs):
    ours, reference = pair
    batches = batches_of(ours, inputs(), offsets=True)

    def check():
        ids = reference.encode(inputs())
        for batch in batches:
            assert_same(batch, "input_ids", ids, inputs())

    identity = confirmed.digest_of(sentencepiece.__version__, reference.serialized_model_proto())
    confirmed.confirm(check, identity, inputs(), batches)


def test_offsets(pair):
    ours, reference = pair
    inputs = texts.rows()[::10] + texts.documents()[25:26] + texts.random_rows()
    results = reference.encode(inputs, out_type="immutable_proto")
    spans = [[(piece.begin, piece.end) for piece in result.pieces] for result in results]
    assert_same(
        ours.encode_batch(inputs, padding=None, offsets=True), "offset_mapping", spans, inputs
    )


def test_decoding(pair):
    ours, reference = pair
    draw = random.Random(5)
    rows = reference.encode(texts.random_rows())
    rows += [draw.choices(range(draw.choice([20, 300, 8000])), k=6) for _ in range(3000)]
    for row in rows:
        assert ours.decode(row) == reference.decode(row), row


def test_sampling_draws_each_split_by_its_score():
    path = texts.DATA / "pairs/pairs-tuple-8k.model"
    reference = sentencepiece.SentencePieceProcessor(str(path))
    weights = {
        tuple(ids): math.exp(0.1 * sum(map(reference.get_score, ids)))
        for ids in reference.nbest_encode("the", nbest_size=64)
    }
    draws = 40000
    batch = tm.Tokenizer.load(path).encode_batch(["the"] * draws, sampling=0.1, pad_id=-1)
    counts = collections.Counter(tuple(row[row >= 0].tolist()) for row in batch["input_ids"])
    assert counts.keys() == weights.keys()
    for ids, weight in weights.items():
        assert counts[ids] / draws == pytest.approx(weight / sum(weights.values()), abs=0.01)
