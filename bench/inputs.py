"""Makes the files that the benchmarks read, once, under build/bench."""

import csv
import functools
import itertools
import os
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import huggingface_hub
import tokenizers
import zstandard

from contenders import BUILD

FOLDER = BUILD / "bench"
QUERY_BYTES = 60


def data(name: str) -> str:
    return str(Path(os.environ["TEXTMILL_DATA"], name).resolve())


def made(name: str, write: Callable[[Path], object]) -> str:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        write(path.with_suffix(".partial"))
        path.with_suffix(".partial").rename(path)
    return str(path)


@functools.cache
def rows(corpus: str) -> list[str]:
    with zstandard.open(data(f"text/{corpus}.txt.zst"), "rb") as packed:
        return list(packed.read().decode().split("\n")[:-1])


def lines_file(name: str, lines: Callable[[], Iterable[str]]) -> str:
    return made(
        name, lambda path: path.write_bytes("".join(f"{line}\n" for line in lines()).encode())
    )


def corpus(name: str) -> str:
    return lines_file(f"{name}.txt", lambda: rows(name))


def queries() -> str:
    """The start of each English row that is long enough, each once."""
    starts = (row[:QUERY_BYTES] for row in rows("english"))
    fitting = (start for start in starts if len(start) == len(start.encode()) == QUERY_BYTES)
    return lines_file("queries.txt", lambda: dict.fromkeys(fitting))


def one_long_row(kind: str, size: int) -> str:
    """A row of `size` bytes that is one word to most tokenizers."""

    def text() -> list[str]:
        if kind == "Chinese":
            letters = [
                c for row in rows("multilingual")[:1997] for c in row if "\u4e00" <= c <= "\u9fff"
            ]
            return ["".join(random.Random(1).choices(letters, k=size // 3))]
        unit = {"one letter": "a", "spaces": " ", "marks": "\u0301\u0323"}[kind]
        return [unit * (size // len(unit.encode()))]

    return lines_file(f"{kind}-{size}.txt", text)


def csv_file(name: str, texts: Iterable[str]) -> str:
    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["label", "text"])
            writer.writerows(zip(itertools.cycle("abcd"), texts))

    return made(name, write)


def english_csv() -> str:
    return csv_file("english.csv", rows("english"))


def recombined_csv(size: int) -> str:
    """About `size` bytes, each row made of halves of two English ones. Not for tokenizer speed."""

    def texts() -> Iterator[str]:
        draw = random.Random(1).choices
        left = size
        while left > 0:
            first, second = draw(rows("english"), k=2)
            text = f"{first[: len(first) // 2]} {second[len(second) // 2 :]}"
            left -= len(text)
            yield text

    return csv_file(f"recombined-{size}.csv", texts())


def multilingual_bert() -> str:
    """As a tokenizer.json, which the peers need."""
    vocabulary = data("tokenizers/bert-base-multilingual-cased-vocab.txt")
    return made(
        "multilingual-bert.json",
        lambda path: tokenizers.BertWordPieceTokenizer(vocabulary, lowercase=False).save(str(path)),
    )


def xlm_roberta() -> str:
    return str(huggingface_hub.hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json"))
