"""Named entities: from tagged files to a tagger's batches, and from its output back to entities."""

from textmill.charlm._batcher import Batcher, Predictions, stanza_tuple, unsort
from textmill.charlm._corpus import Corpus, Span, merge, score
from textmill.charlm._vocabulary import Vocabulary

__all__ = [
    "Batcher",
    "Corpus",
    "Predictions",
    "Span",
    "Vocabulary",
    "merge",
    "score",
    "stanza_tuple",
    "unsort",
]
