import math
from types import SimpleNamespace

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import textmill as tm

ROWS = {"text": ["rain", "rain stops", "moon", "the moon", "play"], "y": list("abbba")}


@pytest.fixture
def loader(tok):
    return tm.Loader(ROWS, tok, label="y", batch_size=2)


def by_length(batch):
    long = batch["attention_mask"].sum(axis=1) > 3
    return np.stack([np.zeros(batch.rows), np.where(long, 1.0, -1.0)], axis=1)


@pytest.mark.parametrize(
    "wrap",
    [
        np.float16,
        np.float32,
        np.asfortranarray,
        np.ndarray.tolist,
        lambda x: SimpleNamespace(logits=x),
    ],
)
def test_a_model_gives_logits_in_any_form(loader, wrap):
    result = tm.evaluate(lambda batch: wrap(by_length(batch)), loader, task="mrpc")
    assert result["eval_loss"] == pytest.approx(math.log(1 + math.e) - 0.8)
    assert result["eval_confusion"] == [[2, 0], [1, 2]]
    assert result["eval_combined_score"] == pytest.approx(0.8)
    assert {"eval_runtime", "eval_samples_per_second", "eval_steps_per_second"} <= result.keys()


def test_a_model_may_keep_and_change_its_batches(loader):
    kept = []

    def model(batch):
        kept.append(batch)
        batch["labels"][:] = 0
        return by_length(batch)

    assert tm.evaluate(model, loader)["eval_accuracy"] == 0.8
    assert [row for batch in kept for row in batch["source_rows"]] == [0, 1, 2, 3, 4]


def test_a_streamed_table_can_be_evaluated_twice(tok, tmp_path):
    pq.write_table(pa.table(ROWS), tmp_path / "rows.parquet")
    loader = tm.Loader(tmp_path / "rows.parquet", tok, label="y", classes=["a", "b"])
    assert [tm.evaluate(by_length, loader)["eval_accuracy"] for _ in range(2)] == [0.8, 0.8]


@pytest.mark.parametrize("error", [ValueError("no device"), KeyboardInterrupt(), StopIteration()])
def test_what_the_model_raises_reaches_the_caller(loader, error):
    def model(_):
        raise error

    with pytest.raises(type(error)) as raised:
        tm.evaluate(model, loader)
    assert raised.value is error


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "batch 0: the logits must be an array of numbers, not None"),
        ([[1.0], [1.0, 2.0]], "batch 0: the logits must be an array, but its rows differ"),
        (np.zeros((2, 3)), r"batch 0: .* \[2, 3\], but logits need \[2, 2\]"),
        (np.full((2, 2), np.nan), "batch 0: row 0 .* NaN"),
    ],
)
def test_a_bad_answer_names_its_batch(loader, answer, message):
    with pytest.raises(tm.Error, match=message):
        tm.evaluate(lambda _: answer, loader)


def test_arrays_and_tables_score_alike():
    labels, logits = [1, 0, 1], [[0.0, 1.0], [0.5, 1.0], [2.0, 3.5]]
    result = tm.score(labels, logits)
    assert result["eval_f1"] == 0.8
    gold = pa.table({"label": labels})
    assert tm.score_dataset(pa.table({"logits": logits}), gold=gold) == result
    assert tm.score([1.0, 2.0, 4.0], [1, 3, 2])["eval_spearmanr"] == pytest.approx(0.5)


def test_labels_and_predictions_may_be_two_duckdb_relations():
    gold = duckdb.sql("select range % 2 as label from range(4)")
    predicted = duckdb.sql("select (range > 0)::int as prediction from range(4)")
    assert tm.score_dataset(predicted, gold=gold)["eval_accuracy"] == 0.75
