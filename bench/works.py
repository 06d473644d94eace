"""What is compared, and the targets."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product, starmap

import inputs
from charlm_works import charlm_works
from contenders import BUILD, Contender, cpp, program, python
from diacritics_works import diacritics_works
from evaluate_works import evaluate_works
from findings_works import findings_works
from pair_works import pair_works
from profile_works import profile_works
from training_works import training_works

RAGGED = {"padding": "none", "add_special_tokens": False, "dtype": "int32"}
PADDED = {"max_length": 128}

FROM_ARROW = python("textmill, Python, Arrow", "tokenizer_calls.textmill_arrow")
FROM_LIST = python("textmill, Python, list", "tokenizer_calls.textmill_list")
TOKENIZERS = python("tokenizers 0.23.3", "tokenizer_calls.tokenizers")
TOKENIZERS_1 = python(
    "tokenizers 1.0.1", "tokenizer_calls.tokenizers_1", PYTHONPATH=str(BUILD / "tokenizers-1")
)
SENTENCEPIECE, NANOTOKEN, GIGATOKEN, TOKIE, SNAPTOKENS = (
    python(name, f"tokenizer_calls.{name}")
    for name in ("sentencepiece", "nanotoken", "gigatoken", "tokie", "snaptokens")
)

GOROUTINE_FIGURES = ("p99_us", "rss_early_mb", "rss_late_mb", "os_threads")

Source = Callable[[], str]


@dataclass(frozen=True)
class Work:
    """The first contender is the one that the others are held against."""

    name: str
    settings: Callable[[], dict[str, str]]
    contenders: list[Contender]


def model(name: str) -> Source:
    return partial(inputs.data, f"tokenizers/{name}")


BERT = model("bert-base-uncased-tokenizer.json")


def text_settings(rows: Source, tokenizer: Source, options: object) -> dict[str, str]:
    return {"ROWS": rows(), "TOKENIZER": tokenizer(), "OPTIONS": json.dumps(options)}


def encoding(
    name: str, tokenizer: Source, corpus: str, *others: Contender, options: object = RAGGED
) -> Work:
    settings = partial(text_settings, partial(inputs.corpus, corpus), tokenizer, options)
    return Work(f"{name}, {corpus.title()}", settings, [cpp("BM_Encode"), *others])


def with_options(name: str, cores: int = 1, **options: object) -> Contender:
    return cpp("BM_Encode", f"textmill, C++, {name}", cores, OPTIONS=json.dumps(RAGGED | options))


def tokenizer_works() -> Iterator[Work]:
    ours = [
        with_options("2 threads", 2, threads=2),
        with_options("offsets", offsets=True).within(0.5),
    ]
    bindings = [
        program("textmill, Rust", "rust/release/examples/bench").within(0.1),
        program("textmill, Go", "bench/go").within(0.1),
        FROM_ARROW.within(0.1),
        FROM_LIST.within(0.3),
    ]
    yield encoding(
        "WordPiece (BERT)", BERT, "english",
        *ours, *bindings, TOKENIZERS.beaten(150), NANOTOKEN.beaten(), TOKENIZERS_1, TOKIE,
    )  # fmt: skip
    yield encoding(
        "WordPiece (BERT), padded",
        BERT,
        "english",
        FROM_LIST,
        TOKENIZERS,
        NANOTOKEN.beaten(),
        options=PADDED,
    )
    yield encoding(
        "WordPiece (multilingual BERT)", inputs.multilingual_bert, "multilingual",
        *ours, FROM_LIST, TOKENIZERS.beaten(50), NANOTOKEN, TOKENIZERS_1, TOKIE,
    )  # fmt: skip
    for corpus, over_t5, over_xlm in (("english", 25, 60), ("multilingual", 8, 20)):
        yield encoding(
            "Unigram (T5 .model)", model("t5-spiece.model"), corpus,
            *ours, FROM_LIST, SENTENCEPIECE.beaten(over_t5),
        )  # fmt: skip
        yield encoding(
            "Unigram (XLM-R)", inputs.xlm_roberta, corpus,
            *ours, FROM_LIST, TOKENIZERS.beaten(over_xlm), TOKENIZERS_1, TOKIE,
        )  # fmt: skip
        rivals = [
            peer.beaten() if corpus == "english" else peer
            for peer in (GIGATOKEN, TOKIE, SNAPTOKENS)
        ]
        for name, file in (("GPT-2", "gpt2"), ("Mistral", "mistral-v1")):
            yield encoding(
                f"BPE ({name})", model(f"{file}-tokenizer.json"), corpus,
                *ours, FROM_LIST, TOKENIZERS, TOKENIZERS_1, *rivals,
            )  # fmt: skip
    yield Work(
        "One 60-byte query a call (BERT)",
        partial(text_settings, inputs.queries, BERT, {"padding": "none"}),
        [
            cpp("BM_Query", "textmill, C"),
            python(TOKENIZERS.name, "tokenizer_calls.tokenizers_by_query").beaten(40),
        ],
    )
    yield Work(
        "Decoding (BERT), English",
        partial(text_settings, partial(inputs.corpus, "english"), BERT, RAGGED),
        [cpp("BM_Decode"), python(TOKENIZERS.name, "tokenizer_calls.tokenizers_decode")],
    )


def long_row_works() -> Iterator[Work]:
    """Ten times the text should take about ten times as long, so a row's lead is near 10."""
    models = {"BERT": BERT, "T5 .model": model("t5-spiece.model"), "XLM-R": inputs.xlm_roberta}
    models |= {
        "GPT-2": model("gpt2-tokenizer.json"),
        "Mistral .model": model("mistral-v1-tokenizer.model"),
    }

    def settings(kind: str, tokenizer: Source) -> dict[str, str]:
        inputs.one_long_row(kind, 10**7)
        return text_settings(partial(inputs.one_long_row, kind, 10**6), tokenizer, RAGGED)

    for (name, tokenizer), kind in product(
        models.items(), ("one letter", "spaces", "marks", "Chinese")
    ):
        large = cpp("BM_Encode", "textmill, 10 MB", ROWS=str(inputs.FOLDER / f"{kind}-{10**7}.txt"))
        contenders = [cpp("BM_Encode", "textmill, 1 MB"), replace(large, at_most=20)]
        yield Work(f"One long row ({name}), {kind}", partial(settings, kind, tokenizer), contenders)


def goroutines() -> Work:
    go = program("textmill, Go", "bench/go")
    return Work(
        "1,000 goroutines on BERT and GPT-2, 60-byte queries",
        lambda: (
            text_settings(inputs.queries, BERT, RAGGED)
            | {"TOKENIZER_2": model("gpt2-tokenizer.json")()}
        ),
        [
            replace(
                go, command=[*go.command, "-goroutines", "1000"], cores=2, shown=GOROUTINE_FIGURES
            )
        ],
    )


def clean_settings(preset: str) -> dict[str, str]:
    return {
        "CLEAN": json.dumps({"preset": preset}),
        "STOPWORDS": inputs.data("classify/stopwords.txt"),
    }


def cleaning(preset: str, corpus: str) -> Work:
    polars = python("polars", "dataset_calls.polars_clean")
    return Work(
        f"Cleaning ({preset}), {corpus.title()}",
        lambda: clean_settings(preset) | {"ROWS": inputs.corpus(corpus)},
        [
            cpp("BM_Clean"),
            python(FROM_ARROW.name, "dataset_calls.textmill_clean"),
            polars.beaten(8) if corpus == "english" else polars,
        ],
    )


def job_options(**more: object) -> str:
    return json.dumps({"text": "text", "label": "label", **PADDED, **more})


def job_settings(file: Source, preset: str) -> dict[str, str]:
    return clean_settings(preset) | {"FILE": file(), "TOKENIZER": BERT(), "OPTIONS": job_options()}


def dataset_works() -> Iterator[Work]:
    for preset in ("ascii", "unicode"):
        yield cleaning(preset, "english")
        yield cleaning(preset, "multilingual")
        yield Work(
            f"CSV to cleaned ({preset}), padded batches",
            partial(job_settings, inputs.english_csv, preset),
            [
                cpp("BM_FileToBatches"),
                python("textmill, Python", "dataset_calls.textmill_file"),
                python("polars + tokenizers", "dataset_calls.polars_and_tokenizers").beaten(40),
            ],
        )
    large = partial(inputs.recombined_csv, 400_000_000)
    yield Work(
        "Reading a 400 MB CSV",
        lambda: {"FILE": large(), "TEXT": "text"},
        [cpp("BM_Read"), python("polars", "dataset_calls.polars_read")],
    )
    yield Work(
        "prepare, 400 MB CSV",
        partial(job_settings, large, "unicode"),
        [
            cpp("BM_Prepare", "textmill, 2 threads", 2, OPTIONS=job_options(threads=2)),
            cpp("BM_Prepare", "textmill, 1 thread", OPTIONS=job_options(threads=1)).beaten(1.7),
        ],
    )
    yield Work(
        "prepare with a split, 2 GB CSV",
        partial(job_settings, partial(inputs.recombined_csv, 2_000_000_000), "unicode"),
        [
            cpp(
                "BM_Prepare",
                "textmill, 2 threads",
                2,
                OPTIONS=job_options(threads=2, test_size=0.2),
            )
        ],
    )


def all_works() -> list[Work]:
    return [
        *tokenizer_works(),
        *long_row_works(),
        goroutines(),
        *dataset_works(),
        *starmap(Work, pair_works()),
        *starmap(Work, training_works()),
        *starmap(Work, diacritics_works()),
        *starmap(Work, profile_works()),
        *starmap(Work, findings_works()),
        *starmap(Work, evaluate_works()),
        *starmap(Work, charlm_works()),
    ]
