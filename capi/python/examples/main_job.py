"""From a CSV file to padded batches. Usage: main_job.py TOKENIZER DATASET"""

import sys

import textmill as tm

tokenizer_path, dataset_path = sys.argv[1:]
loader = tm.Loader(
    dataset_path,
    tm.Tokenizer.load(tokenizer_path),
    cleaner=tm.Cleaner("ascii"),
    text=["title", "body"],
    label="topic",
    keep_text=True,
)
for batch in loader:
    for row in range(batch.rows):
        ids = batch["input_ids"][row][batch["attention_mask"][row] == 1]
        print(batch["labels"][row], batch["text"][row], " ".join(map(str, ids)), sep="\t")
