"""Makes the files that the benchmarks read, once, under build/bench."""

import csv
import functools
import gzip
import itertools
import os
import random
import re
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import huggingface_hub
import tokenizers
import zstandard

from contenders import BUILD

FOLDER = BUILD / "bench"
QUERY_BYTES = 60
# The first and last lines of each script's runs in the multilingual text.
SCRIPTS = {
    "Accented Latin": [(27938, 39908)],
    "Cyrillic": [(13969, 17958), (42760, 44184)],
    "Arabic": [(7983, 11972), (41330, 42759)],
    "Indic": [(19955, 25942), (44185, 45611)],
    "Thai": [(25943, 27937), (45612, 47031)],
    "CJK": [(1, 7982), (39909, 41329)],
}

# Makes a file, if that was not done before, and gives its path.
Source = Callable[[], str]


def data(name: str) -> str:
    return str(Path(os.environ["TEXTMILL_DATA"], name).resolve())


def made(name: str, write: Callable[[Path], object]) -> str:
    path = FOLDER / name
    partial = FOLDER / f"{name}.partial"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        write(partial)
        partial.rename(path)
    return str(path)


@functools.cache
def rows(corpus: str) -> list[str]:
    with zstandard.open(data(f"text/{corpus}.txt.zst"), "rb") as packed:
        return list(packed.read().decode().split("\n")[:-1])


def lines_file(name: str, lines: Callable[[], Iterable[str]]) -> str:
    return made(
        name, lambda path: path.write_bytes("".join(f"{line}\n" for line in lines()).encode())
    )


def tagged_sentences(name: str, word: int, tag: int) -> list[list[tuple[str, str]]]:
    """From a corpus that has its words and tags in these columns."""
    content = gzip.decompress(Path(data(f"charlm/corpora/{name}.gz")).read_bytes()).decode()
    lines = (line.strip() for line in content.split("\n") if not line.startswith("# "))
    runs = (run for filled, run in itertools.groupby(lines, bool) if filled)
    return [[(row[word], row[tag]) for row in (line.split("\t") for line in run)] for run in runs]


def queries() -> list[str]:
    """The start of each English row that is long enough."""
    starts = (row[:QUERY_BYTES] for row in rows("english"))
    return [start for start in starts if len(start) == len(start.encode()) == QUERY_BYTES]


def documents() -> Iterator[str]:
    english = rows("english")
    ends = itertools.accumulate(len(row) + 1 for row in english)
    for _, run in itertools.groupby(zip(ends, english, strict=True), lambda end: end[0] // 10**6):
        yield " ".join(row for _, row in run)


def script(name: str) -> list[str]:
    return [row for first, last in SCRIPTS[name] for row in rows("multilingual")[first - 1 : last]]


def source_code() -> Iterator[str]:
    """Python's standard library and Abseil's headers, a line a row."""
    python = Path(sysconfig.get_path("stdlib")).glob("*.py")
    for path in sorted([*python, *Path("/usr/include/absl").rglob("*.h")]):
        yield from path.read_text(encoding="utf-8").splitlines()


def social_media() -> Iterator[str]:
    for name in ("wnut17train.conll", "emerging.dev.conll"):
        yield from (" ".join(word for word, _ in post) for post in tagged_sentences(name, 0, 1))


def banking() -> Iterator[str]:
    for split in ("train", "test"):
        with open(
            data(f"profile/real/banking77_{split}.csv"), encoding="utf-8", newline=""
        ) as file:
            yield from (" ".join(row["text"].split()) for row in csv.DictReader(file))


def mixed() -> list[str]:
    """Something for every step of the cleaner: news, posts, books and other scripts."""
    with gzip.open(data("classify/agnews-test.csv.gz"), "rt", encoding="utf-8") as file:
        news = [" ".join(row[1:]) for row in csv.reader(file)]
    return [*news, *social_media(), *rows("english")[::2], *rows("multilingual")[::2]]


DOMAINS: dict[str, Callable[[], Iterable[str]]] = {
    "Source code": source_code,
    "Social media": social_media,
    "Banking queries": banking,
}
TEXTS: dict[str, Callable[[], Iterable[str]]] = {
    "English": lambda: rows("english"),
    "multilingual": lambda: rows("multilingual"),
    "a third of English": lambda: rows("english")[::3],
    "English, even rows": lambda: (row.replace("\t", " ") for row in rows("english")[::2]),
    "English, odd rows": lambda: (row.replace("\t", " ") for row in rows("english")[1::2]),
    "queries": queries,
    "one query": lambda: queries()[:1],
    "documents": documents,
    "mixed": mixed,
    **{name: functools.partial(script, name) for name in SCRIPTS},
    **DOMAINS,
}


def text(name: str) -> str:
    """A file of one of TEXTS, with no row that is blank or repeated."""
    file = re.sub(r"\W+", "-", name.lower()) + ".txt"
    return lines_file(file, lambda: dict.fromkeys(filter(str.strip, TEXTS[name]())))


def lines_of(name: str) -> list[str]:
    return Path(text(name)).read_bytes().decode().split("\n")[:-1]


def pairs() -> str:
    """Each even English row, the next one and a label, with tabs between them."""

    def lines() -> Iterator[str]:
        both = zip(lines_of("English, even rows"), lines_of("English, odd rows"), strict=True)
        return (f"{first}\t{second}\t{at % 2}" for at, (first, second) in enumerate(both))

    return lines_file("english-pairs.tsv", lines)


def ids(name: str, tokenizer: Source) -> str:
    """A file of the reference's ids for one of TEXTS."""

    def lines() -> Iterator[str]:
        model = tokenizers.Tokenizer.from_file(tokenizer())
        for row in model.encode_batch_fast(lines_of(name), add_special_tokens=False):
            yield " ".join(map(str, row.ids))

    return lines_file(f"{Path(text(name)).stem}-{Path(tokenizer()).stem}.ids", lines)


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


@functools.cache
def xlm_roberta() -> str:
    return str(huggingface_hub.hf_hub_download("FacebookAI/xlm-roberta-base", "tokenizer.json"))
