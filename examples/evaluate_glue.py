"""Evaluates a model on SST-2 or MRPC, and checks the result against transformers' own.

    examples/torch_environment.sh examples/evaluate_glue.py sst2 SST-2/dev.tsv
    examples/torch_environment.sh examples/evaluate_glue.py mrpc MRPC/dev.tsv [--model NAME]

The files are those of the GLUE benchmark. MRPC's default model ranks passages and never learned
paraphrases, so its scores are poor: it shows that pairs give equal logits.
"""

import argparse
import csv
import json
import sys
import tempfile
from typing import Any, NamedTuple

import torch
import transformers

import textmill as tm

BATCH_SIZE = 16
MAX_LENGTH = 512


class Task(NamedTuple):
    model: str
    texts: list[str]
    label: str


TASKS = {
    "sst2": Task(
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english", ["sentence"], "label"
    ),
    "mrpc": Task("cross-encoder/ms-marco-MiniLM-L6-v2", ["#1 String", "#2 String"], "Quality"),
}


def two_logits(logits: Any) -> Any:
    """A lone logit is that of the second class."""
    return torch.nn.functional.pad(logits, (2 - logits.shape[1], 0))


def with_textmill(model: Any, arguments: argparse.Namespace) -> tuple[dict[str, Any], Any]:
    task = TASKS[arguments.task]
    loader = tm.Loader(
        arguments.file,
        tm.Tokenizer.from_pretrained(model.name_or_path),
        text=task.texts[:1],
        pair=task.texts[1:],
        label=task.label,
        classes=["0", "1"],
        batch_size=BATCH_SIZE,
        max_length=MAX_LENGTH,
    )
    logits = []

    def run(batch: tm.Batch) -> Any:
        names = batch.keys() - {"labels", "source_rows"}
        with torch.inference_mode():
            output = model(**{name: torch.from_numpy(batch[name]) for name in names})
        logits.append(two_logits(output.logits))
        return logits[-1]

    return tm.evaluate(run, loader, task=arguments.task), torch.cat(logits)


def with_transformers(model: Any, arguments: argparse.Namespace) -> tuple[dict[str, Any], Any]:
    task = TASKS[arguments.task]
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.name_or_path)
    with open(arguments.file, encoding="utf-8-sig", newline="") as file:
        records = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    labels = torch.tensor([int(record[task.label]) for record in records])
    rows = [
        tokenizer(*(record[name] for name in task.texts), truncation=True, max_length=MAX_LENGTH)
        for record in records
    ]
    if model.config.num_labels == 2:  # Else the Trainer's loss is a regression's.
        rows = [{**row, "labels": int(label)} for row, label in zip(rows, labels, strict=True)]
    with tempfile.TemporaryDirectory() as folder:
        settings = transformers.TrainingArguments(
            folder, per_device_eval_batch_size=BATCH_SIZE, use_cpu=True, disable_tqdm=True
        )
        output = transformers.Trainer(model, settings, processing_class=tokenizer).predict(rows)
    logits = two_logits(torch.from_numpy(output.predictions))
    loss = torch.nn.functional.cross_entropy(logits, labels).item()
    return {
        "eval_loss": (output.metrics or {}).get("test_loss", loss),
        "eval_accuracy": int((logits.argmax(1) == labels).sum()) / len(labels),
    }, logits


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("file", help="the task's dev.tsv")
    parser.add_argument("--model", help="a name on huggingface.co, or a folder")
    arguments = parser.parse_args()
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        arguments.model or TASKS[arguments.task].model
    )

    result, logits = with_textmill(model, arguments)
    print(json.dumps(result, indent=2))
    expected, expected_logits = with_transformers(model, arguments)
    print("transformers:", json.dumps(expected))
    print("largest difference between logits:", (logits - expected_logits).abs().max().item())
    # transformers sums its loss in float32.
    if any(abs(result[key] - value) > 1e-6 * value for key, value in expected.items()):
        sys.exit("The results differ.")


if __name__ == "__main__":
    try:
        main()
    except tm.Error as error:
        sys.exit(str(error))
