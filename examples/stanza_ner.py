"""Trains Stanza's own NER model twice, on its loader's batches and on textmill's, and compares.

Usage: examples/stanza_environment.sh examples/stanza_ner.py [FILE.bio] [--charlm F] [--pretrain F]
"""

import argparse
import logging
import random
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stanza.models import ner_tagger
from stanza.models.common.doc import Document
from stanza.models.common.pretrain import Pretrain
from stanza.models.ner.data import DataLoader
from stanza.models.ner.model import NERTagger
from stanza.models.ner.trainer import unpack_batch
from stanza.utils.datasets.ner.prepare_ner_file import load_conll03

import textmill as tm

SEED = 1234
EPOCHS = 2
BATCH_SIZE = 32
BATCH_WORDS = 800


def stanza_settings(charlm: str | None, pretrain: Any) -> dict[str, Any]:
    """The trainer's own defaults, for a small model."""
    flags = ["--shorthand", "xx_example", "--hidden_dim", "16", "--char_hidden_dim", "16"]
    flags += ["--word_emb_dim", str(pretrain.emb.shape[1] if pretrain else 16)]
    if charlm:
        flags += ["--charlm", "--charlm_forward_file", charlm, "--charlm_backward_file", charlm]
    return dict(ner_tagger.parse_args(flags))


def train(make_model: Callable[[], Any], epochs: Iterable[Iterable[Any]]) -> list[list[float]]:
    """The loss of each step of each epoch."""
    torch.manual_seed(SEED)
    model = make_model()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)

    def step(batch: Any) -> float:
        inputs, _, word_order, char_order, *lengths, offsets = unpack_batch(batch, "cpu")
        words, wordchars, mask, chars, tags = inputs
        sentlens, wordlens, charlens = lengths
        word_inputs = (words, wordchars, mask, tags, word_order, sentlens, wordlens)
        loss, _, _ = model(*word_inputs, chars, offsets, charlens, char_order)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return float(loss.item())

    return [[step(batch) for batch in epoch] for epoch in epochs]


def stanza_epochs(loader: Any) -> Iterable[Iterable[Any]]:
    for _ in range(EPOCHS):
        yield loader
        loader.reshuffle()


def with_tensors(batch: tm.Batch) -> list[Any]:
    parts = tm.charlm.stanza_tuple(batch)
    return [torch.from_numpy(part) if isinstance(part, np.ndarray) else part for part in parts]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default=Path(__file__).parent / "data/entities.bio")
    parser.add_argument("--charlm", help="a character LM's .pt file, used in both directions")
    parser.add_argument("--pretrain", help="a pretrain's .pt file")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    logging.disable(logging.INFO)

    batcher = tm.charlm.Batcher(
        tm.charlm.Corpus.load(arguments.file),
        charlm=arguments.charlm,
        pretrain=arguments.pretrain,
        preset="stanza",
        batch_size=BATCH_SIZE,
        max_batch_tokens=BATCH_WORDS,
        shuffle=True,
        seed=SEED,
    )

    pretrain = Pretrain(arguments.pretrain) if arguments.pretrain else None
    settings = stanza_settings(arguments.charlm, pretrain)
    sentences = [
        [{"text": word, "ner": tag} for word, tag in zip(words, tags, strict=True)]
        for words, tags in load_conll03(arguments.file)
    ]
    random.seed(SEED)
    loader = DataLoader(
        Document(sentences), BATCH_SIZE, settings, pretrain, max_batch_words=BATCH_WORDS
    )

    def make_model() -> Any:
        return NERTagger(settings, loader.vocab, emb_matrix=pretrain.emb if pretrain else None)

    theirs = train(make_model, stanza_epochs(loader))
    ours = train(make_model, (map(with_tensors, batcher) for _ in range(EPOCHS)))
    for epoch, (first, second) in enumerate(zip(theirs, ours, strict=True)):
        print(
            f"epoch {epoch}, {len(first)} steps: mean loss {np.mean(first):.6f} with Stanza's "
            f"loader, {np.mean(second):.6f} with textmill's"
        )
    if ours != theirs:
        sys.exit("The losses differ.")
    print("Every step has the same loss.")


if __name__ == "__main__":
    main()
