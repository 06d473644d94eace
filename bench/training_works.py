"""A training epoch from a file, and the padding that grouping by length saves."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import inputs
from contenders import Contender, cpp, python

SHUFFLED = {"text": "text", "label": "label", "max_length": 128, "batch_size": 32, "shuffle": True}


def epoch_settings(options: object) -> dict[str, str]:
    return {
        "FILE": inputs.english_csv(),
        "TOKENIZER": inputs.data("tokenizers/bert-base-uncased-tokenizer.json"),
        "CLEAN": "",
        "OPTIONS": json.dumps(options),
    }


def with_loader_options(name: str, cores: int = 1, **options: object) -> Contender:
    settings = json.dumps(SHUFFLED | options)
    return cpp("BM_FileToBatches", f"textmill, C++, {name}", cores, OPTIONS=settings)


def training_works() -> list[tuple[str, Callable[[], dict[str, str]], list[Contender]]]:
    grouped = with_loader_options("grouped by length", group_by_length=True)
    speeds = [
        python("textmill, Python", "dataset_calls.textmill_file"),
        python("datasets.map + collator", "training_calls.datasets_and_collator").beaten(30),
        cpp("BM_FileToBatches"),
        grouped,
        with_loader_options("prefetching", 2, prefetch=16),
    ]
    paddings = [
        replace(contender, shown=("padding_percent",))
        for contender in (with_loader_options("shuffled"), grouped)
    ]
    settings = partial(epoch_settings, SHUFFLED)
    return [
        ("CSV to a shuffled training epoch, batches of 32", settings, speeds),
        ("Padding in a training epoch, batches of 32", settings, paddings),
    ]
