"""How well a model's outputs match the labels."""

import itertools
import json
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from textmill import _core
from textmill._arguments import model_output, refusal, to_json
from textmill._batch import Batch
from textmill._dataset import OnProgress, Source, dataset_handle, detached, progress_callback
from textmill._errors import Error
from textmill._loader import Loader
from textmill.options import EvaluateOptions, ScoreOptions


def _to_numbers(given: Any, name: str) -> NDArray[Any]:
    """An array, a list or a PyTorch tensor as a contiguous array of a type that the C ABI takes."""
    given = model_output(given)
    try:
        numbers = np.asarray(given)
    except ValueError:
        raise Error(f"{name} must be an array, but its rows differ in length") from None
    if numbers.dtype.kind not in "biuf":
        raise refusal(name, "an array of numbers", given)
    if numbers.dtype in (np.int32, np.float32):
        return np.ascontiguousarray(numbers)
    return np.ascontiguousarray(numbers, np.float64 if numbers.dtype.kind == "f" else np.int64)


def evaluate(
    model: Callable[[Batch], Any],
    loader: Loader,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[EvaluateOptions],
) -> dict[str, Any]:
    """Runs `model` on each batch of epoch 0, and returns "eval_loss", "eval_accuracy" and the rest.

    `model` gives logits as an array, a list, a PyTorch tensor, or an object or dict with `logits`;
    or a class id or a number for each row. What it raises ends the run and is raised here.
    """
    if not callable(model):
        raise refusal("model", "a function", model)
    if not isinstance(loader, Loader):
        raise refusal("loader", "a textmill.Loader", loader)
    handle = loader._handle_for_pass()
    batches = itertools.count()

    def answer(parts: _core.BatchParts) -> NDArray[Any]:
        return _to_numbers(model(Batch(*parts)), f"batch {next(batches)}: the logits")

    result: dict[str, Any] = json.loads(
        _core.evaluate(answer, handle, to_json(options), progress_callback(progress))
    )
    return result


def score(labels: Any, predictions: Any, **options: Unpack[EvaluateOptions]) -> dict[str, Any]:
    """The metrics of `evaluate`, for arrays of class ids or numbers and of what a model gave."""
    arrays = _to_numbers(labels, "labels"), _to_numbers(predictions, "predictions")
    result: dict[str, Any] = json.loads(_core.score(*arrays, to_json(options)))
    return result


def score_dataset(
    predictions: Source,
    *,
    gold: Source | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[ScoreOptions],
) -> dict[str, Any]:
    """As `score`, for files or a table. The labels are in `gold`, or beside the predictions."""
    gold = None if gold is None else detached(gold)
    datasets = dataset_handle(predictions), None if gold is None else dataset_handle(gold)
    result: dict[str, Any] = json.loads(
        _core.score_dataset(*datasets, to_json(options), progress_callback(progress))
    )
    return result
