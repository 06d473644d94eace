"""A shuffled epoch from a file, the way that the Hugging Face course teaches."""

import tempfile
from collections.abc import Iterable
from typing import Any

import numpy as np

from peers.calls import Work, masked_rows, options, setting


def datasets_and_collator() -> Work:
    import datasets
    import transformers

    datasets.disable_progress_bars()
    size = options()["batch_size"]

    def load() -> Any:
        tokenizer: Any = transformers.PreTrainedTokenizerFast
        return tokenizer(
            tokenizer_file=setting("TOKENIZER"),
            pad_token="[PAD]",
            model_input_names=["input_ids", "token_type_ids", "attention_mask"],
        )

    def run(tokenizer: Any, _: Any) -> Iterable[Any]:
        def encode(rows: dict[str, list[str]]) -> dict[str, Any]:
            ids = tokenizer(rows["text"], truncation=True, max_length=options()["max_length"])
            return {**ids, "label": ["abcd".index(name) for name in rows["label"]]}

        with tempfile.TemporaryDirectory() as cache:
            rows = datasets.Dataset.from_csv(
                setting("FILE"), cache_dir=cache, keep_in_memory=True, na_filter=False
            ).map(encode, batched=True, remove_columns=["text"], keep_in_memory=True)
        collator = transformers.DataCollatorWithPadding(tokenizer, return_tensors="np")
        order = np.random.RandomState(1234).permutation(len(rows)).tolist()
        for start in range(0, len(rows), size):
            # Slices of columns spare it the rows that a DataLoader would make.
            yield collator(rows[order[start : start + size]])

    return Work([], load, run, lambda out: masked_rows(out["input_ids"], out["attention_mask"]))
