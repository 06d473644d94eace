"""NER: loading a corpus, serving an epoch and scoring, against Stanza and seqeval."""

import functools
import itertools
import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import inputs
from cases import CPP, PYTHON, Call, Case, flags, ours
from contenders import BENCH, BUILD

Sentences = list[list[tuple[str, str]]]

# WNUT-17 and the Danish DDT, each with the columns of its words and tags.
CORPORA = [("wnut17train.conll", 0, 1), ("da_ddt-ud-train.iob2", 1, 2)]
OPTIONS = {"preset": "stanza", "shuffle": True, "batch_size": 32, "max_batch_tokens": 800}
LARGE_TOKENS = 10_000_000


def real_sentences() -> Sentences:
    return [each for corpus in CORPORA for each in inputs.tagged_sentences(*corpus)]


def columns_file(
    name: str, sentences: Callable[[], Sentences | Iterator[list[tuple[str, str]]]]
) -> str:
    return inputs.lines_file(
        name, lambda: ("".join(f"{word}\t{tag}\n" for word, tag in each) for each in sentences())
    )


def gold_file() -> str:
    return columns_file("ner.bio", real_sentences)


def json_file() -> str:
    """As Stanza's own converter writes it."""

    def write(path: Path) -> None:
        tokens = [[{"text": word, "ner": tag} for word, tag in each] for each in real_sentences()]
        path.write_text(json.dumps(tokens, indent=1), encoding="utf-8")

    return inputs.made("ner.json", write)


def noisy_sentences() -> Sentences:
    sentences, draw = real_sentences(), random.Random(1)
    tags = [tag for sentence in sentences for _, tag in sentence]
    return [[(w, draw.choice(tags) if draw.random() < 0.2 else t) for w, t in s] for s in sentences]


def large_sentences() -> Iterator[list[tuple[str, str]]]:
    """Real rows, whose capitalised words are made new in each round, as names keep coming."""
    rows = [row.split() for name in ("english", "multilingual") for row in inputs.rows(name)]
    tokens = 0
    for number, words in ((number, row) for number in itertools.count() for row in rows):
        yield [(f"{w}{number}", "B-X") if w[0].isupper() else (w, "O") for w in words[:60]]
        tokens += len(words[:60])
        if tokens >= LARGE_TOKENS:
            return


@functools.cache
def install_stanza() -> str:
    """Only the cases that need PyTorch wait for it."""
    if not any(BUILD.glob("torch/lib/python*/site-packages/stanza")):
        script = BENCH.parent / "examples/stanza_environment.sh"
        subprocess.run([script], check=True, stdout=sys.stderr)
    return "installed"


def beside_stanza(name: str, job: str, call: str, file: inputs.Source) -> Case:
    imports = ("stanza.models.ner.data", "stanza.utils.datasets.ner.prepare_ner_file")
    return Case(
        name,
        job,
        {"FILE": file, "OPTIONS": OPTIONS, "STANZA": install_stanza},
        ours(f"charlm_calls.textmill_{call}"),
        peers=[Call("Stanza", f"charlm_calls.stanza_{call}", imports, "torch")],
        lead=100,
    )


def cases() -> Iterator[Case]:
    # The command's first batch shows that the batcher is ready.
    first_batch = ["ner", "batches", "--json", *flags(OPTIONS), "FILE"]
    for name, file in (("columns", gold_file), ("JSON", json_file)):
        case = beside_stanza(f"Loading from {name}", "NerLoad", "load", file)
        yield replace(case, command=first_batch)
    epoch = beside_stanza("A shuffled epoch", "NerEpoch", "epoch", gold_file)
    yield epoch
    with_loading = ["load_seconds", "seconds"]
    command = [*first_batch, "--count", "0", "--epoch", "1"]
    yield replace(
        epoch, name="Loading and an epoch", command=command, figures=with_loading, peers=()
    )

    predicted = functools.partial(columns_file, "ner-noisy.bio", noisy_sentences)
    scoring = Case(
        "Scoring",
        "NerScore",
        {"FILE": gold_file, "PREDICTED": predicted},
        ours("charlm_calls.textmill_score"),
        peers=[Call("seqeval", "charlm_calls.seqeval_score", ("seqeval.metrics",))],
        lead=50,
    )
    yield scoring
    from_lists = ours("charlm_calls.textmill_score_lists")
    yield replace(scoring, name="Scoring lists", python=from_lists, interfaces=[PYTHON], lead=1)
    command = ["ner", "score", "FILE", "PREDICTED"]
    yield replace(scoring, name="Scoring two files", command=command, figures=with_loading, lead=1)
    yield Case(
        "Memory a token, at 10 million",
        "NerMemory",
        {"FILE": functools.partial(columns_file, "ner-large.bio", large_sentences)},
        interfaces=[CPP],
        figures=["bytes_a_token"],
        unit="bytes",
        at_most=40,
        slow=True,
        once=True,
    )


SECTIONS = {"NER": cases}
