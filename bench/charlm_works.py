"""NER: loading a corpus, serving an epoch and scoring, against Stanza and seqeval."""

import functools
import gzip
import itertools
import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import inputs
from contenders import BENCH, BUILD, Contender, cpp, python

Sentences = list[list[tuple[str, str]]]
Settings = dict[str, str]

# Each file, and the columns of its words and tags.
CORPORA = {"WNUT-17": ("wnut17train.conll", 0, 1), "Danish DDT": ("da_ddt-ud-train.iob2", 1, 2)}
OPTIONS = {"preset": "stanza", "shuffle": True, "batch_size": 32, "max_batch_tokens": 800}
LARGE_TOKENS = 10_000_000


def sentences_of(corpus: str) -> Sentences:
    name, word, tag = CORPORA[corpus]
    text = gzip.decompress(Path(inputs.data(f"charlm/corpora/{name}.gz")).read_bytes()).decode()
    lines = (line.strip() for line in text.split("\n") if not line.startswith("# "))
    runs = (run for filled, run in itertools.groupby(lines, bool) if filled)
    return [[(row[word], row[tag]) for row in (line.split("\t") for line in run)] for run in runs]


def columns_file(
    name: str, sentences: Callable[[], Sentences | Iterator[list[tuple[str, str]]]]
) -> str:
    return inputs.lines_file(
        name, lambda: ("".join(f"{word}\t{tag}\n" for word, tag in each) for each in sentences())
    )


def gold_file(corpus: str) -> str:
    return columns_file(f"{CORPORA[corpus][0]}.bio", lambda: sentences_of(corpus))


def json_file(corpus: str) -> str:
    """As Stanza's own converter writes it."""

    def write(path: Path) -> None:
        tokens = [
            [{"text": word, "ner": tag} for word, tag in each] for each in sentences_of(corpus)
        ]
        path.write_text(json.dumps(tokens, indent=1), encoding="utf-8")

    return inputs.made(f"{CORPORA[corpus][0]}.json", write)


def noisy_sentences(corpus: str) -> Sentences:
    sentences, draw = sentences_of(corpus), random.Random(1)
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
def install_stanza() -> None:
    """Only the works that need PyTorch wait for it."""
    script = BENCH.parent / "examples/stanza_environment.sh"
    subprocess.run([script], check=True, stdout=sys.stderr)


def batch_settings(file: Callable[[str], str], corpus: str) -> Settings:
    install_stanza()
    return {"FILE": file(corpus), "OPTIONS": json.dumps(OPTIONS)}


def score_settings(corpus: str) -> Settings:
    predicted = columns_file(f"{CORPORA[corpus][0]}.noisy.bio", lambda: noisy_sentences(corpus))
    return {"FILE": gold_file(corpus), "PREDICTED": predicted}


def stanza(call: str) -> Contender:
    contender = python("Stanza", f"charlm_calls.{call}")
    command = [str(BUILD / "torch/bin/python"), *contender.command[1:]]
    return replace(contender, command=command).beaten(100)


def charlm_works() -> Iterator[tuple[str, Callable[[], Settings], list[Contender]]]:
    for corpus in CORPORA:
        columns, as_json = (
            functools.partial(batch_settings, file, corpus) for file in (gold_file, json_file)
        )
        scoring = functools.partial(score_settings, corpus)
        seqeval = python("seqeval", "charlm_calls.seqeval_score").beaten(50)
        from_lists = python("textmill, Python, from lists", "charlm_calls.textmill_score_lists")
        for job, settings, benchmark, call, peers in (
            ("load from columns", columns, "BM_NerLoad", "load", [stanza("stanza_load")]),
            ("load from JSON", as_json, "BM_NerLoad", "load", [stanza("stanza_load")]),
            ("epoch", columns, "BM_NerEpoch", "epoch", [stanza("stanza_epoch")]),
            ("scoring", scoring, "BM_NerScore", "score", [from_lists, seqeval]),
        ):
            # The target holds for both, so each comes first once.
            ours = python("textmill, Python", f"charlm_calls.textmill_{call}")
            yield f"NER {job}, {corpus}, C++", settings, [cpp(benchmark), peers[-1]]
            yield f"NER {job}, {corpus}, Python", settings, [ours, *peers]
    memory = cpp("BM_NerMemory", "textmill, C++ (target: under 40)")
    yield (
        "NER memory, 10 million tokens",
        lambda: {"FILE": columns_file("ner-large.bio", large_sentences)},
        [replace(memory, shown=("bytes_a_token",))],
    )
