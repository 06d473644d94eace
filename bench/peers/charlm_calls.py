"""From a tagged file to a tagger's loader, one shuffled epoch of it, and entity scores."""

import json
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from peers.calls import Work, options, setting


def outputs_of(batch: Any) -> Iterable[Any]:
    """Each of the outputs of Stanza's tuple as one row."""
    words, *numbers, offsets = batch
    yield " ".join(word for sentence in words for word in sentence)
    yield from (np.ravel(np.asarray(part)) for part in numbers)
    yield [offset for direction in offsets for sentence in direction for offset in sentence]


def textmill_loader() -> Callable[[], Any]:
    import textmill as tm

    return lambda: tm.charlm.Batcher(tm.charlm.Corpus.load(setting("FILE")), **options())


def textmill_outputs(batch: Any) -> Iterable[Any]:
    import textmill as tm

    return outputs_of(tm.charlm.stanza_tuple(batch))


def stanza_loader() -> Callable[[], Any]:
    from stanza.models.common.doc import Document
    from stanza.models.ner.data import DataLoader
    from stanza.utils.datasets.ner.prepare_ner_file import load_conll03

    path, ours = setting("FILE"), options()
    settings = {
        "shorthand": "xx_bench",
        "charlm": False,
        "emb_finetune_known_only": False,
        "lowercase": True,
        "scheme": "bioes",
    }

    def load() -> Any:
        if path.endswith(".json"):
            sentences = json.loads(Path(path).read_bytes())
        else:
            sentences = [
                [{"text": word, "ner": tag} for word, tag in zip(words, tags, strict=True)]
                for words, tags in load_conll03(path)
            ]
        random.seed(1234)
        return DataLoader(
            Document(sentences),
            ours["batch_size"],
            settings,
            max_batch_words=ours["max_batch_tokens"],
        )

    return load


def loading(load: Callable[[], Any], outputs: Callable[[Any], Iterable[Any]]) -> Work:
    return Work(
        [],
        lambda: None,
        lambda *_: [load()],
        lambda loader: (row for batch in loader for row in outputs(batch)),
    )


def textmill_load() -> Work:
    return loading(textmill_loader(), textmill_outputs)


def stanza_load() -> Work:
    return loading(stanza_loader(), outputs_of)


def textmill_epoch() -> Work:
    return Work([], textmill_loader(), lambda batcher, _: batcher.epoch(1), textmill_outputs)


def stanza_epoch() -> Work:
    def run(loader: Any, _: Any) -> Any:
        loader.reshuffle()
        return loader

    return Work([], stanza_loader(), run, outputs_of)


def tag_lists() -> list[list[list[str]]]:
    texts = (Path(setting(name)).read_bytes().decode() for name in ("FILE", "PREDICTED"))
    return [
        [[line.split("\t")[1] for line in block.split("\n")] for block in text.split("\n\n")[:-1]]
        for text in texts
    ]


def textmill_scoring(load: Callable[[], Any]) -> Work:
    import textmill as tm

    names = ("precision", "recall", "f1")
    return Work(
        [],
        load,
        lambda sides, _: [tm.charlm.score(*sides)],
        lambda scores: (
            [round(1e8 * tally[name]) for name in names] for tally in scores["types"].values()
        ),
    )


def textmill_score() -> Work:
    import textmill as tm

    return textmill_scoring(
        lambda: [tm.charlm.Corpus.load(setting(name)) for name in ("FILE", "PREDICTED")]
    )


def textmill_score_lists() -> Work:
    return textmill_scoring(tag_lists)


def seqeval_score() -> Work:
    from seqeval.metrics.sequence_labeling import precision_recall_fscore_support

    return Work(
        [],
        tag_lists,
        lambda sides, _: [precision_recall_fscore_support(*sides)],
        lambda scores: np.round(1e8 * np.transpose(scores[:3])),
    )
