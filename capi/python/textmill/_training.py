"""Training a tokenizer."""

import json
from typing import Unpack

from textmill._arguments import Path, to_json, to_path
from textmill._dataset import OnProgress, Source, dataset_handle, progress_callback
from textmill.options import TrainOptions


def train(
    dataset: Source,
    out: Path,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[TrainOptions],
) -> dict[str, int]:
    """Trains a SentencePiece model on a dataset's texts into the file `out`. Returns a summary.

    The file appears whole or not at all. It replaces an earlier model, and nothing else.
    """
    from textmill import _sentencepiece

    summary: dict[str, int] = json.loads(
        _sentencepiece.train(
            dataset_handle(dataset),
            to_path(out, "out"),
            to_json(options),
            progress_callback(progress),
        )
    )
    return summary
