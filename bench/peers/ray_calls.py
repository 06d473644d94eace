"""One step of Ray Data, from blocks in the object store to blocks in it.

Loading starts Ray and runs the step on a few other rows, so that both workers have their imports.
"""

import functools
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.csv
import ray
from local_ray import start_ray

from peers.calls import BATCH_ROWS, Work, setting

CLASSES = ["a", "b", "c", "d"]
MAX_LENGTH = 128
BLOCKS = 2


def on_ray(step: Callable[[Any], Any]) -> Work:
    def hold_worker(block: Any) -> Any:
        time.sleep(1)
        return block

    def load() -> Any:
        start_ray()
        ray.data.DataContext.get_current().execution_options.preserve_order = True
        few = ray.data.from_arrow([pyarrow.table({"label": ["a"], "text": ["Warm up"]})] * 4)
        step(few).map_batches(hold_worker, batch_size=None, batch_format="pyarrow").materialize()
        layout = pyarrow.csv.ParseOptions(newlines_in_values=True)
        rows = pyarrow.csv.read_csv(setting("FILE"), parse_options=layout).combine_chunks()
        size = -(-len(rows) // BLOCKS)
        return ray.data.from_arrow([rows.slice(at, size) for at in range(0, len(rows), size)])

    def rows_of(dataset: Any) -> Iterable[list[int]]:
        for block in ray.get(dataset.to_arrow_refs()):
            yield from ([row["labels"], *row["input_ids"]] for row in block.to_pylist())

    return Work([], load, lambda dataset, _: [step(dataset).materialize()], rows_of)


def textmill() -> Work:
    import textmill.ray

    preprocessor = textmill.ray.Preprocessor(
        textmill.Tokenizer.load(setting("TOKENIZER")),
        cleaner=textmill.Cleaner("ascii"),
        label="label",
        classes=CLASSES,
        max_length=MAX_LENGTH,
    )
    return on_ray(preprocessor.transform)


@functools.cache
def worker_tools() -> tuple[Any, Callable[[str], str]]:
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(setting("TOKENIZER"))
    tokenizer.enable_truncation(MAX_LENGTH)
    words = Path(setting("STOPWORDS")).read_text(encoding="utf-8").split()
    links = re.compile(r"http\S+")
    stopwords = re.compile(rf"\b(?:{'|'.join(words)})\b\s*")
    others = re.compile("[^a-z0-9]+")

    def clean(text: str) -> str:
        return others.sub(" ", stopwords.sub("", links.sub("", text.lower()))).strip()

    return tokenizer, clean


def re_and_tokenizers(block: Any) -> Any:
    tokenizer, clean = worker_tools()
    encodings = tokenizer.encode_batch_fast([clean(text) for text in block["text"].to_pylist()])
    ids = pyarrow.array([row.ids for row in encodings], pyarrow.large_list(pyarrow.int32()))
    labels = [CLASSES.index(label) for label in block["label"].to_pylist()]
    return pyarrow.table({"input_ids": ids, "labels": labels})


def tokenizers() -> Work:
    return on_ray(
        lambda dataset: dataset.map_batches(
            re_and_tokenizers, batch_size=BATCH_ROWS, batch_format="pyarrow", zero_copy_batch=True
        )
    )
