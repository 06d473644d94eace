"""Readers, the loader and prepare."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import inputs
import tables
from cases import CPP, PYTHON, Call, Case, Variant, flags, ours
from clean_works import STOPWORDS
from tokenizer_works import BERT

FORMATS = {
    "csv": "CSV",
    "tsv": "TSV",
    "jsonl": "JSON Lines",
    "json": "JSON",
    "txt": "Lines of text",
    "csv.gz": "CSV in gzip",
    "csv.zst": "CSV in zstd",
    "parquet": "Parquet",
    "arrow": "Arrow IPC",
}
COLUMNS = {"text": ["text"], "label": "label", "max_length": 128}
SHUFFLED = COLUMNS | {"batch_size": 32, "shuffle": True}


def pipeline(tokenizer: str, function: str) -> Call:
    name = f"polars + {tokenizer}"
    return Call(name, f"dataset_calls.{function}", ("polars", tokenizer))


def readers() -> Iterator[Case]:
    """A compressed file counts as the bytes that it holds."""
    arrow = ("pyarrow.parquet", "pyarrow.csv", "pyarrow.json", "pandas")
    for ending, name in FORMATS.items():
        plain = partial(tables.records_file, ending.split(".")[0])
        yield Case(
            name,
            "Reader",
            {"FILE": partial(tables.records_file, ending), "SIZE_OF": plain},
            ours("dataset_calls.textmill_reader", *arrow),
            ["clean", "--preset", "none", "FILE"],
            peers=[
                Call("polars", "dataset_calls.polars_reader", ("polars",)),
                Call("pyarrow", "dataset_calls.pyarrow_reader", arrow),
            ],
        )


def loading(name: str, options: Mapping[str, Any], preset: str = "") -> Case:
    settings = {"FILE": inputs.english_csv, "TOKENIZER": BERT.file, "OPTIONS": options}
    cleaning = {"CLEAN": {"preset": preset}, "STOPWORDS": STOPWORDS} if preset else {}
    given = flags({**options, "clean": preset} if preset else options)
    return Case(
        name,
        "FileToBatches",
        settings | cleaning,
        ours("dataset_calls.textmill_loader"),
        ["batches", "FILE", "--count", "0", "--json", "--tokenizer", "TOKENIZER", *given],
        peers=[pipeline("nanotoken", "nanotoken_loader")],
    )


def pair_epoch(layout: str, model: str, max_length: int) -> Case:
    options = {"preset": "bicleaner", "pair_layout": layout, "max_length": max_length}
    marked = layout == "concatenated"
    return Case(
        f"TSV to a shuffled epoch of pairs, {layout}",
        "FileToBatches",
        {
            "FILE": inputs.pairs,
            "TOKENIZER": partial(inputs.data, f"pairs/pairs-{model}-8k.model"),
            "TOKENIZER_OPTIONS": {"add_bos": marked, "add_eos": marked},
            "OPTIONS": options | {"shuffle": True, "batch_size": 1024},
        },
        ours("pair_calls.textmill_pairs"),
        peers=[
            Call(
                f"sentencepiece {version} + NumPy",
                "pair_calls.sentencepiece_and_numpy",
                ("sentencepiece",),
                environment,
            )
            for version, environment in (("0.2.3", "apart"), ("0.2.1", "venv"))
        ],
        lead=20,
    )


def preparing(name: str, file: inputs.Source, **more: Any) -> Case:
    case = loading(name, COLUMNS | more, "unicode")
    return replace(
        case,
        job="Prepare",
        settings={**case.settings, "FILE": file, "OUT": str(inputs.FOLDER / "prepared")},
        python=ours("dataset_calls.textmill_prepare"),
        command=["prepare", "FILE", "--out", "OUT", *case.command[5:]],
        peers=[pipeline("nanotoken", "nanotoken_prepare")],
    )


def jobs() -> Iterator[Case]:
    in_order = COLUMNS | {"batch_size": 1024}
    cleaned = [loading(f"CSV to cleaned ({p}) batches", in_order, p) for p in ("unicode", "ascii")]
    epoch = loading("CSV to a shuffled epoch, batches of 32", SHUFFLED)
    yield from (*cleaned, epoch)
    grouped = loading("The same, grouped by length", SHUFFLED | {"group_by_length": True})
    yield replace(grouped, peers=(), interfaces=[CPP])
    for name, case in (("shuffled", epoch), ("grouped by length", grouped)):
        yield Case(
            f"Padding in that epoch, {name}", case.job, case.settings, interfaces=[CPP],
            figures=["padding_percent"], unit="%", once=True,
        )  # fmt: skip
    yield pair_epoch("tuple", "tuple", 100)
    yield pair_epoch("concatenated", "concat", 200)
    yield preparing("prepare, English CSV", inputs.english_csv)
    case = preparing("prepare, 100 MB CSV, two threads", tables.text_csv, threads=2)
    one_thread = Variant("one thread", {"OPTIONS": COLUMNS})
    yield replace(case, cores=2, interfaces=[CPP], peers=(), variant=one_thread, lead=1.8)

    def beside(case: Case, peer: Call, lead: float) -> Case:
        name = f"{case.name}, beside {peer.name}"
        return replace(case, name=name, interfaces=[PYTHON], peers=[peer], lead=lead, slow=True)

    for case in cleaned:
        yield beside(case, pipeline("tokenizers", "tokenizers_loader"), 40)
    imports = ("datasets", "transformers")
    yield beside(epoch, Call("datasets", "training_calls.datasets_and_collator", imports), 30)
    yield Case(
        "A Ray step on two workers: label, clean and tokenize",
        "Ray",
        cleaned[1].settings,
        Call("textmill.ray", "ray_calls.textmill", (), "ray"),
        interfaces=[PYTHON],
        cores=2,
        peers=[Call("re + tokenizers", "ray_calls.tokenizers", (), "ray")],
        lead=10,
        slow=True,
    )


SECTIONS = {"Reading": readers, "The loader and prepare": jobs}
