"""The files that the snippets name."""

import csv
import gzip
import io
import json
import random
import shutil
import string

import pyarrow as pa
import pyarrow.parquet as pq
import torch
from snippets import ROOT

import textmill as tm

DATA = ROOT / "examples/data"
with open(DATA / "news.csv", newline="", encoding="utf-8") as file:
    NEWS = list(csv.DictReader(file))
TOPICS = sorted({row["topic"] for row in NEWS})

# A diacritizer that marks nothing: the windows have "labels" already.
MODEL = "#!/bin/sh\nexec cat\n"


def _table(rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def _texts():
    draw = random.Random(1)
    words = ["".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(9000)]
    made_up = [" ".join(draw.choices(words, k=20)) for _ in range(1500)]  # For 8,000 pieces.
    bodies = "".join(row["body"] + "\n" for row in NEWS)
    judged = [{"sentence": row["body"], "label": int(row["topic"] == "sport")} for row in NEWS]
    arabic, tagged = ((DATA / name).read_text("utf-8") for name in ("arabic.txt", "entities.bio"))
    return {
        "news.csv": _table(NEWS),
        "news.csv.gz": _table(NEWS),
        "news/1.csv.gz": _table([row | {"topic": TOPICS.index(row["topic"])} for row in NEWS]),
        "train.csv": _table(NEWS[:18]),
        "test.csv": _table(NEWS[18:]),
        "articles.jsonl": _json_lines(NEWS),
        "part-0.jsonl": _json_lines(NEWS[:12]),
        "part-1.jsonl": _json_lines(NEWS[12:]),
        **dict.fromkeys(["raw.txt", "notes.txt", "manual.md"], bodies),
        "corpus.txt": "\n".join(made_up),
        "corpus.csv": _table([{"title": "", "body": line} for line in made_up]),
        "train.tsv": "".join(f"{row['title']}\t{row['body']}\t1\t0.5\n" for row in NEWS),
        "crawl.tsv.gz": "".join(f"a.html\tb.html\t{row['title']}\t{row['body']}\n" for row in NEWS),
        "dev.tsv": _table(judged, "\t"),
        "predictions.csv": _table([{"label": row["topic"], "prediction": "sport"} for row in NEWS]),
        "logits.jsonl": _json_lines({"prediction": [0.3, -1.2]} for _ in NEWS),
        **dict.fromkeys(["train.txt", "gold.txt"], arabic),
        **{
            f"{name}.conll": tagged
            for name in ["train", "dev", "gold", "predicted", "best", "second"]
        },
        "model": MODEL,
    }


def write(folder):
    for name in ("bert", "data", "news"):
        (folder / name).mkdir()
    for name, text in _texts().items():
        content = text.encode()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    (folder / "model").chmod(0o755)
    for name in ("build", "examples"):
        (folder / name).symlink_to(ROOT / name)
    shutil.copy(ROOT / "examples/main_job.c", folder)
    shutil.copy(DATA / "vocab.txt", folder / "bert")
    (folder / "xlm-r").symlink_to("bert")
    pq.write_table(pa.Table.from_pylist(NEWS), folder / "data/news.parquet")

    tokenizer = tm.Tokenizer.load(folder / "bert")
    news = folder / "news.csv"
    tm.prepare(news, tokenizer, folder / "prepared", text="body", label="topic", test_size=0.2)
    tm.train(news, folder / "char.model", text="body", model_type="char")
    units = ["<PAD>", "<UNK>", "<EMPTY>", "<ROOT>", "the", "mill"]
    vocab = {"_id2unit": units, "_unit2id": {unit: id for id, unit in enumerate(units)}}
    torch.save({"vocab": vocab | {"lower": False}, "emb": torch.zeros(6, 2)}, folder / "en.pt")
