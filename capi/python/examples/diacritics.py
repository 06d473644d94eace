"""Trains a simple diacritizer on most of a corpus, restores the rest, and scores it.

Usage: diacritics.py CORPUS, a text file of Arabic lines with their marks.
"""

import sys

import numpy as np
import textmill as tm
from numpy.typing import NDArray

encoder = tm.diacritics.Encoder(max_words=10, stride=5, outputs=["char_ids", "labels"])
LETTERS, CLASSES = 40, 15


def contexts(batch: tm.Batch) -> tuple[NDArray[np.int64], ...]:
    """The id of each letter, and those of its neighbours in the word."""
    ids = np.pad(batch["char_ids"], [(0, 0), (0, 0), (1, 1)])
    return ids[..., :-2], ids[..., 1:-1], ids[..., 2:]


lines = [line for rows in tm.Reader(sys.argv[1]) for line in rows["text"]]
held_out = max(3, len(lines) // 10)
train, gold = lines[:-held_out], lines[-held_out:]

# The model counts the classes that it sees in each context.
counts = np.zeros((LETTERS, LETTERS, LETTERS, CLASSES), np.float32)
corpus = tm.Dataset.from_bytes("\n".join(train).encode(), "train.txt")
for batch in tm.diacritics.Loader(corpus, encoder, batch_size=64, shuffle=True):
    known = batch["labels"] >= 0
    np.add.at(counts, tuple(ids[known] for ids in (*contexts(batch), batch["labels"])), 1)

bare = tm.diacritics.strip(gold)
logits = counts[contexts(encoder.encode_batch(bare))]
predicted = encoder.restore(bare, logits)

scores = tm.diacritics.score(gold, predicted)
print(predicted[0])
print(f"DER {scores['der'][0]}%, WER {scores['wer'][0]}%")
