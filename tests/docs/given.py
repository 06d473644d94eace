"""The names that a page's Python snippets take as given: a function for each page that has any."""

from pathlib import Path

import transformers
from samples import NEWS

import textmill as tm

TOKENIZER_FOLDER = "bert"


def _bert(kind, **settings):
    """Untrained and tiny, with room for the ids of any BERT."""
    return kind(transformers.BertConfig(hidden_size=12, num_hidden_layers=1, **settings))


def diacritics():
    return {
        "train": lambda *arrays: None,
        "model": lambda batch: batch["labels"],
        "gold": Path("gold.txt").read_text("utf-8").splitlines(),
    }


def evaluation():
    return {
        "tokenizer": tm.Tokenizer.load(TOKENIZER_FOLDER),
        "network": _bert(transformers.BertForSequenceClassification),
        "labels": [0, 1],
        "logits": [[0.3, -1.2], [0.1, 0.2]],
    }


def ner():
    tags = dict(enumerate(["O", "B-PER", "I-PER"]))
    model = _bert(transformers.BertForTokenClassification, id2label=tags)
    # The page's first tagger, which reads characters, has the same name.
    model.update = lambda *arrays: None
    model.predict = lambda batch: batch["tags"]
    return {"model": model}


def training():
    return {
        "rank": 0,
        "world_size": 2,
        "checkpoint": None,
        "tokenizer": tm.Tokenizer.load(TOKENIZER_FOLDER),
        "model": _bert(transformers.BertForSequenceClassification),
        "rows": [{"sentence1": row["title"], "sentence2": row["body"], "label": 0} for row in NEWS],
    }
