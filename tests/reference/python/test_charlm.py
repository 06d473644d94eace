"""Entity scores against seqeval, and subword labels against Hugging Face tokenizers."""

import random

import numpy as np
import pytest
from seqeval import scheme as schemes
from seqeval.metrics import classification_report

import textmill as tm
from models import path_of, reference_of
from texts import DATA

CORPORA = DATA / "charlm/corpora"
STRICT = {"bio": schemes.IOB2, "bioes": schemes.IOBES, "bilou": schemes.BILOU}
FIGURES = {"precision": "precision", "recall": "recall", "f1": "f1-score", "gold": "support"}


def with_noise(sentences, seed):
    draw = random.Random(seed)
    tags = [*sorted({tag for sentence in sentences for tag in sentence}), *["O"] * 10]
    return [[draw.choice(tags) if draw.random() < 0.1 else tag for tag in s] for s in sentences]


def assert_agree(ours, report):
    tallies = {**ours["types"], "micro avg": ours}
    assert set(tallies) == set(report) - {"macro avg", "weighted avg"}
    for name, tally in tallies.items():
        assert [tally[key] for key in FIGURES] == pytest.approx(
            [report[name][key] for key in FIGURES.values()], abs=1e-12
        )


@pytest.mark.parametrize("scheme", ["iob1", *STRICT])
@pytest.mark.parametrize("name", sorted(path.name for path in CORPORA.iterdir()))
def test_scores_are_seqevals(name, scheme):
    gold = tm.charlm.Corpus.load(CORPORA / name).convert(scheme=scheme, repair=True).tags()[:1500]
    predicted = with_noise(gold, name + scheme)
    settings = {"output_dict": True, "zero_division": 0}
    if scheme != "bilou":  # seqeval's default mode knows no L or U.
        assert_agree(
            tm.charlm.score(gold, predicted), classification_report(gold, predicted, **settings)
        )
    if scheme in STRICT:
        assert_agree(
            tm.charlm.score(gold, predicted, rules="strict"),
            classification_report(
                gold, predicted, mode="strict", scheme=STRICT[scheme], **settings
            ),
        )


@pytest.mark.parametrize("name", ["bert-base-cased", "roberta-base", "t5"])
def test_subwords_are_those_of_the_running_text(name):
    corpus = tm.charlm.Corpus.load(CORPORA / "da_ddt-ud-dev.iob2.gz")
    reference = reference_of(f"{name}-tokenizer.json")
    tokenizer = tm.Tokenizer.load(path_of(f"{name}-tokenizer.json"))
    words, tags = corpus.words(), corpus.tags()
    encodings = reference.encode_batch([" ".join(sentence) for sentence in words])
    batcher = tm.charlm.Batcher(corpus, tokenizer=tokenizer, scheme="bio", max_length=64)
    too_long = [number for number, encoding in enumerate(encodings) if len(encoding) > 64]
    assert batcher.long_sentences == too_long != []

    predictions = tm.charlm.Predictions(batcher)
    for batch in batcher:
        for row, number in enumerate(batch["source_rows"]):
            encoding = encodings[number]
            assert batch["input_ids"][row, : len(encoding)].tolist() == encoding.ids
            starts = np.cumsum([0] + [len(word) + 1 for word in words[number][:-1]])
            labels = np.full(batch["labels"].shape[1], -100)
            for start, tag in zip(starts, tags[number], strict=True):
                labels[encoding.char_to_token(start)] = batcher.labels.index(tag)
            assert batch["labels"][row].tolist() == labels.tolist()
        predictions.add_subwords(batch, np.eye(len(batcher.labels))[batch["labels"].clip(0)])
    kept = [span for span in corpus.spans() if span.sentence not in too_long]
    assert predictions.corpus().spans() == kept
