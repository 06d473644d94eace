"""The metrics of an evaluation. Each call gives lines that are equal if its figures are."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars

from peers.calls import Work, by_batch, options, setting

Figures = list[Any]


def lines(figures: Figures) -> Iterable[str]:
    return (f"{figure:.5g}" for figure in np.concatenate([np.ravel(each) for each in figures]))


def read_arrays(path: str) -> tuple[Any, Any]:
    frame = polars.read_csv(path)
    return frame["label"].to_numpy(), frame.drop("label").to_numpy(order="c")


def on_arrays(figures: Callable[[Any, Any], Figures]) -> Work:
    labels, outputs = read_arrays(setting("FILE"))
    calls = len(labels) // int(setting("ROWS_A_CALL"))
    parts = zip(np.split(labels, calls), np.split(outputs.astype(np.float32), calls), strict=True)
    return Work(list(parts), lambda: None, by_batch(lambda _, part: figures(*part)), lines)


def textmill_figures(result: dict[str, Any]) -> Figures:
    if "eval_pearson" in result:
        return [result[f"eval_{key}"] for key in ("loss", "pearson", "spearmanr")]
    keys = ("loss", "accuracy", "matthews_correlation", "macro_f1", "confusion")
    by_class = [[row[key] for row in result["eval_classes"]] for key in ("precision", "recall")]
    return [*(result[f"eval_{key}"] for key in keys), by_class]


def scikit_learn_figures() -> Callable[[Any, Any], Figures]:
    from scipy import special, stats
    from sklearn import metrics

    def figures(labels: Any, outputs: Any) -> Figures:
        outputs = outputs.astype(np.float64, copy=False)
        if outputs.shape[1] == 1:
            pair = labels, outputs[:, 0]
            loss = np.mean((pair[0] - pair[1]) ** 2)
            return [loss, stats.pearsonr(*pair)[0], stats.spearmanr(*pair)[0]]
        pair = labels, outputs.argmax(axis=1)
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(*pair)
        confusion = metrics.confusion_matrix(*pair)
        loss = -special.log_softmax(outputs, axis=1)[np.arange(len(labels)), labels].mean()
        accuracy = confusion.trace() / len(labels)
        matthews = metrics.matthews_corrcoef(*pair)
        return [loss, accuracy, matthews, f1.mean(), confusion, [precision, recall]]

    return figures


def textmill_arrays() -> Work:
    import textmill

    return on_arrays(lambda labels, outputs: textmill_figures(textmill.score(labels, outputs)))


def scikit_learn_arrays() -> Work:
    return on_arrays(scikit_learn_figures())


def textmill_file() -> Work:
    import textmill

    def figures(_: None, path: str) -> Figures:
        return textmill_figures(textmill.score_dataset(path, **options()))

    return Work([setting("FILE")], lambda: None, by_batch(figures), lines)


def scikit_learn_file() -> Work:
    figures = scikit_learn_figures()
    run = by_batch(lambda _, path: figures(*read_arrays(path)))
    return Work([setting("FILE")], lambda: None, run, lines)
