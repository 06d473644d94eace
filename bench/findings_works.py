"""Text findings, with and without a tokenizer."""

import json
from collections.abc import Callable, Iterator
from functools import partial

import inputs
from contenders import Contender, cpp, python

BERT = "tokenizers/bert-base-uncased-tokenizer.json"


def findings_settings(file: Callable[[], str], with_tokenizer: bool) -> dict[str, str]:
    options = {"max_length": 128, "batch_size": 32} if with_tokenizer else {}
    other_split = (row.upper() for row in inputs.rows("english")[::20])
    return {
        "FILE": file(),
        "AGAINST": inputs.csv_file("english-other-split.csv", other_split),
        "TOKENIZER": inputs.data(BERT) if with_tokenizer else "",
        "OPTIONS": json.dumps(options),
    }


def findings_works() -> Iterator[tuple[str, Callable[[], dict[str, str]], list[Contender]]]:
    ours = [
        cpp("BM_Findings"),
        python("textmill, Python, with column statistics", "findings_calls.textmill_profile"),
    ]
    yield (
        "Text findings with BERT, English CSV",
        partial(findings_settings, inputs.english_csv, True),
        [*ours, python("polars + tokenizers", "findings_calls.polars_and_tokenizers")],
    )
    yield (
        "Text findings with no tokenizer, 100 MB CSV",
        partial(findings_settings, partial(inputs.recombined_csv, 100_000_000), False),
        [*ours, python("polars", "findings_calls.polars_and_tokenizers")],
    )
