"""textmill.ray on a real Ray, against what one process gives."""

import csv
import os
import pickle
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import ray
import tokenizers
from local_ray import start_ray

import textmill as tm
import textmill.ray as tmr
from textmill.ray._preprocessor import _to_arrow

SAMPLE = Path(__file__).resolve().parents[2] / "examples/data"
ROWS = 3000
TOKENIZER = tm.Tokenizer.load(SAMPLE / "vocab.txt")


@pytest.fixture(scope="module", autouse=True)
def local_ray():
    start_ray()
    yield
    ray.shutdown()


@pytest.fixture(scope="module")
def table():
    with open(SAMPLE / "news.csv", newline="", encoding="utf-8") as file:
        words = [word for record in csv.DictReader(file) for word in record["body"].split()]
    draw = random.Random(1)

    def texts():
        made = [" ".join(draw.choices(words, k=draw.randrange(30))) for _ in range(ROWS - 2)]
        return [None, "Café 羊毛 😀", *made]

    return pa.table(
        {
            "id": range(ROWS),
            "text": texts(),
            "second": texts(),
            # The last block alone has the class that sorts first.
            "topic": [*draw.choices(["10", "9", "100"], [6, 3, 1], k=ROWS - 7), *["2"] * 7],
            "tags": [draw.sample("abc", draw.randrange(3)) for _ in range(ROWS)],
            "score": [draw.gauss(0, 1) for _ in range(ROWS)],
        }
    )


def blocks_of(table, count=6):
    size = -(-len(table) // count)
    return ray.data.from_arrow([table.slice(at, size) for at in range(0, len(table), size)])


def collect(dataset):
    return pa.concat_tables(ray.get(dataset.to_arrow_refs()))


def assert_equal_batches(rows, collate, loader):
    start = 0
    for batch in loader:
        got = collate.arrays(rows.slice(start, batch.rows))
        np.testing.assert_array_equal(got.pop("id"), batch["source_rows"])
        assert got.keys() == batch.keys() - {"source_rows"}
        for name, array in got.items():
            np.testing.assert_array_equal(array, batch[name], name, strict=True)
        start += batch.rows
    assert start == len(rows)


@pytest.mark.parametrize(
    ("options", "padding"),
    [
        ({"label": "topic", "cleaner": tm.Cleaner("unicode"), "max_length": 12}, {}),
        ({"pair": "second", "label": "score", "label_type": "float", "max_length": 25}, {}),
        (
            {"pair": "second", "pair_layout": "tuple", "label": "tags", "label_type": "class_list"},
            {"padding_side": "left", "pad_to_multiple_of": 8},
        ),
    ],
)
def test_rows_collate_into_the_batches_of_a_loader(table, options, padding):
    preprocessor = tmr.Preprocessor(TOKENIZER, carry="id", **options)
    rows = collect(preprocessor.fit_transform(blocks_of(table))).sort_by("id")
    loader = tm.Loader(table, TOKENIZER, batch_size=70, **options, **padding)
    assert preprocessor.classes == loader.classes
    assert_equal_batches(rows, tmr.Collate(TOKENIZER, **padding), loader)


@pytest.mark.parametrize("step", ["map", "map_batches"])
def test_rows_collate_after_a_step_on_numpy_or_on_rows(table, step):
    few, options = table[:40], {"label": "tags", "label_type": "class_list"}
    dataset = tmr.Preprocessor(TOKENIZER, **options).fit_transform(blocks_of(few, 1))
    got = tmr.Collate(TOKENIZER).arrays(collect(getattr(dataset, step)(lambda same: same)))
    (expected,) = tm.Loader(few, TOKENIZER, batch_size=40, **options)
    for name in ("input_ids", "attention_mask", "labels"):
        np.testing.assert_array_equal(got[name], expected[name])


def test_kept_columns_may_be_named_like_fields():
    kept = {"old_source_rows": [7], "count_of_input_ids": [8]}
    step = tmr.Preprocessor(TOKENIZER, keep_int=list(kept))
    assert step.transform_batch(pa.table({"text": ["a"], **kept})).select(kept).to_pydict() == kept


def test_a_fitted_preprocessor_pickles_and_gives_the_ids_of_tokenizers(table):
    fitted = tmr.Preprocessor(TOKENIZER, label="topic", keep_text=True).fit(blocks_of(table))
    assert fitted.classes == ["2", "9", "10", "100"]
    few = table.slice(1, 50)
    rows = pickle.loads(pickle.dumps(fitted)).transform_batch(few).to_pydict()
    reference = tokenizers.BertWordPieceTokenizer(str(SAMPLE / "vocab.txt"))
    assert rows["text"] == few["text"].to_pylist()
    assert rows["input_ids"] == [row.ids for row in reference.encode_batch(rows["text"])]
    assert [fitted.classes[id] for id in rows["labels"]] == few["topic"].to_pylist()


def test_columns_are_not_copied(table):
    batch = TOKENIZER.encode_batch(table["text"], padding="none")
    *_, splits, _, ids = _to_arrow(batch)["input_ids"].chunk(0).buffers()
    assert splits.address == batch["row_splits"].ctypes.data
    assert ids.address == batch["input_ids"].ctypes.data
    rows = tmr.Preprocessor(TOKENIZER, carry="second").transform_batch(table)
    carried, given = (each["second"].chunk(0).buffers()[2] for each in (rows, table))
    assert carried.address == given.address


def test_an_empty_batch_keeps_its_columns(table):
    preprocessor = tmr.Preprocessor(TOKENIZER, label="topic", classes=[2, 9, 10, 100], carry="id")
    assert preprocessor.transform_batch(table[:0]) == preprocessor.transform_batch(table)[:0]


def test_bad_input_is_named(table):
    with pytest.raises(tm.Error, match='"shuffle" does not apply'):
        tmr.Preprocessor(TOKENIZER, shuffle=True)
    with pytest.raises(ray.data.preprocessor.PreprocessorNotFittedException):
        tmr.Preprocessor(TOKENIZER, label="topic").transform_batch(table)
    with pytest.raises(ray.exceptions.RayTaskError, match='"2" is not one of the classes'):
        preprocessor = tmr.Preprocessor(TOKENIZER, label="topic", classes=[9, 10, 100])
        preprocessor.transform(blocks_of(table)).materialize()
    with pytest.raises(tm.Error, match="a row has no label"):
        tmr.stratified_split(blocks_of(table, 1), "text")
    rows = tmr.Preprocessor(TOKENIZER, carry="topic").transform_batch(table)
    with pytest.raises(tm.Error, match='"topic" holds string'):
        tmr.Collate(TOKENIZER).arrays(rows)
    with pytest.raises(tm.Error, match="over the width 4"):
        tmr.Collate(TOKENIZER, width=4).arrays(rows)


def test_torch_batches_are_tensors(table):
    rows = tmr.Preprocessor(TOKENIZER, label="topic").fit_transform(blocks_of(table, 1))
    batch = next(iter(rows.iter_torch_batches(batch_size=32, collate_fn=tmr.Collate(TOKENIZER))))
    expected = next(iter(tm.Loader(table, TOKENIZER, label="topic")))
    for name in ("input_ids", "attention_mask", "labels"):
        np.testing.assert_array_equal(batch[name].numpy(), expected[name], strict=True)


@pytest.mark.parametrize(("blocks", "options"), [(1, {}), (7, {"test_size": 0.55, "seed": 5})])
def test_the_split_picks_the_rows_of_one_process(table, blocks, options):
    def first_is_slow(block):
        time.sleep(0.5 if block["id"][0].as_py() == 0 else 0)
        return block

    dataset = blocks_of(table, blocks).map_batches(
        first_is_slow, batch_format="pyarrow", batch_size=None
    )
    train, test = tmr.stratified_split(dataset, "topic", **options)
    expected = tm.stratified_split(table["topic"].cast(pa.int64()), **options)
    assert collect(train) == table.take(np.sort(expected["train"]))
    assert collect(test) == table.take(np.sort(expected["test"]))
    assert train.num_blocks() == blocks
    assert not dataset.context.execution_options.preserve_order


def test_the_split_takes_blocks_of_pandas_among_those_of_arrow(table):
    few = table.select(["id", "topic"])[:100]
    mixed = ray.data.from_arrow(few[:50]).union(ray.data.from_pandas(few[50:].to_pandas()))
    _, test = tmr.stratified_split(mixed, "topic")
    expected = tm.stratified_split(few["topic"].cast(pa.int64()))["test"]
    assert [row["id"] for row in test.take_all()] == sorted(expected)


def test_a_small_class_keeps_a_row_in_train(table):
    with pytest.warns(UserWarning, match=r"1 class.* \['2'\]"):
        train, _ = tmr.stratified_split(blocks_of(table, 2), "topic", test_size=10)
    assert collect(train)["topic"].to_pylist().count("2") == 1


@pytest.mark.parametrize(("blocks", "options"), [(40, {}), (3, {"memory_budget": 0})])
def test_the_merged_profile_is_that_of_one_process(table, blocks, options):
    merged = tmr.profile(blocks_of(table, blocks), **options)
    assert merged.report() == tm.profile(table, **options)


def with_a_worker_killed(job, folder):
    """Runs `job(stall)`. The worker whose `stall` first gets row 1,750 is killed there."""
    note, draft = folder / "pid", folder / "draft"

    def stall(batch):
        if 1750 in batch["id"].to_pylist() and not note.exists():
            draft.write_text(str(os.getpid()))
            draft.rename(note)
            time.sleep(60)
            raise TimeoutError("this worker was not killed")
        return batch

    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(job, stall)
        while not note.exists():
            assert not result.done(), result.result()
            time.sleep(0.02)
        os.kill(int(note.read_text()), signal.SIGKILL)
        return result.result()


def test_ids_survive_a_killed_worker(table, tmp_path):
    def job(stall):
        preprocessor = tmr.Preprocessor(TOKENIZER, label="topic", carry="id")
        rows = preprocessor.fit_transform(blocks_of(table), transform_batch_size=100)
        return collect(rows.map_batches(stall, batch_format="pyarrow", batch_size=100))

    rows = with_a_worker_killed(job, tmp_path).sort_by("id")
    assert_equal_batches(rows, tmr.Collate(TOKENIZER), tm.Loader(table, TOKENIZER, label="topic"))


def test_the_profile_survives_a_killed_worker(table, tmp_path):
    def job(stall):
        rows = blocks_of(table).map_batches(stall, batch_format="pyarrow", batch_size=100)
        return tmr.profile(rows).report()

    assert with_a_worker_killed(job, tmp_path) == tm.profile(table)
