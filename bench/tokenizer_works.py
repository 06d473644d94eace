"""Tokenizers. The cases vary one thing at a time around batches of 1,024 rows of English."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import inputs
from cases import (
    CPP,
    CPP_AND_PYTHON,
    GO,
    INTERFACES,
    MOST_BEHIND,
    PYTHON,
    RUST,
    C,
    Call,
    Case,
    Variant,
    flags,
    ours,
)
from inputs import Source

HEADLINES = "Tokenizers"
RAGGED = {"padding": "none", "add_special_tokens": False, "dtype": "int32"}
PADDED = {"max_length": 128}


def peer(name: str, *imports: str, environment: str = "venv") -> Call:
    return Call(name, f"tokenizer_calls.{name}", (name, *imports), environment)


NANOTOKEN, TOKIE, SNAPTOKENS = map(peer, ("nanotoken", "tokie", "snaptokens"))
GIGATOKEN = peer("gigatoken", "awkward")
SPLINTR, FASTOKENS, TUETOKEN, KITOKEN, TIKTOKEN, FLASH = (
    peer(name, environment="apart")
    for name in ("splintr", "fastokens", "tuetoken", "kitoken", "tiktoken", "flash_tokenizer")
)
IREE = Call("iree", "tokenizer_calls.iree", ("iree.tokenizer",), "apart")
TOKENIZERS = replace(peer("tokenizers"), name="tokenizers 0.23.3")
TOKENIZERS_1 = Call("tokenizers 1.0.1", "tokenizer_calls.tokenizers_1", ("tokenizers",), "apart")
SENTENCEPIECE_NEW = replace(peer("sentencepiece", environment="apart"), name="sentencepiece 0.2.3")
SENTENCEPIECE = replace(peer("sentencepiece"), name="sentencepiece 0.2.1")


@dataclass(frozen=True)
class Model:
    family: str
    name: str
    file: Source
    rivals: tuple[Call, ...]  # Tried in every case.
    others: tuple[Call, ...] = ()  # Far behind those, and tried only in the headline cases.
    reference: Call = TOKENIZERS

    def __str__(self) -> str:
        return f"{self.family} ({self.name})"


def shipped(name: str) -> Source:
    return partial(inputs.data, f"tokenizers/{name}")


BERT = Model(
    "WordPiece", "BERT", shipped("bert-base-uncased-tokenizer.json"),
    (NANOTOKEN, TOKIE, SPLINTR, TOKENIZERS_1), (IREE, KITOKEN, FLASH),
)  # fmt: skip
MULTILINGUAL_BERT = replace(BERT, name="mBERT", file=inputs.multilingual_bert)
T5 = Model(
    "Unigram", "T5", shipped("t5-tokenizer.json"), (SPLINTR, TOKIE, TOKENIZERS_1), (IREE, KITOKEN)
)
XLM_R = replace(T5, name="XLM-R", file=inputs.xlm_roberta)
T5_MODEL = Model(
    "Unigram", "T5 .model", shipped("t5-spiece.model"),
    (SENTENCEPIECE_NEW, SENTENCEPIECE), (KITOKEN,), SENTENCEPIECE,
)  # fmt: skip
MISTRAL = Model(
    "SentencePiece BPE", "Mistral", shipped("mistral-v1-tokenizer.json"),
    (SPLINTR, GIGATOKEN, TOKENIZERS_1, TUETOKEN, TOKIE), (IREE, KITOKEN),
)  # fmt: skip
MISTRAL_MODEL = replace(
    T5_MODEL,
    family=MISTRAL.family,
    name="Mistral .model",
    file=shipped("mistral-v1-tokenizer.model"),
)
GPT_2 = Model(
    "Byte-level BPE", "GPT-2", shipped("gpt2-tokenizer.json"),
    (SNAPTOKENS, FASTOKENS, GIGATOKEN, TOKENIZERS_1, TOKIE),
    (SPLINTR, TUETOKEN, IREE, KITOKEN, TIKTOKEN),
)  # fmt: skip

# A model of each family.
FOR_ENGLISH = (BERT, T5, MISTRAL, GPT_2)
FOR_OTHERS = (MULTILINGUAL_BERT, XLM_R, MISTRAL, GPT_2)
EACH_FAMILY = [*product(FOR_ENGLISH, ["English"]), *product(FOR_OTHERS, ["multilingual"])]


@functools.cache
def special_ids(model: Model) -> list[list[int]]:
    """Those before and those after a text, for the peers whose rows NumPy must pad."""
    import textmill

    tokenizer = textmill.Tokenizer.load(model.file())
    ids = tokenizer.encode("")
    return [ids[: tokenizer.prefix_tokens], ids[tokenizer.prefix_tokens :]]


def encoding(
    name: str, model: Model, text: str, options: Mapping[str, Any] = RAGGED, **settings: Any
) -> Case:
    """`text` is one of inputs.TEXTS. The command pads nothing."""
    shared = {key: value for key, value in options.items() if key not in ("padding", "dtype")}
    command = ["encode", "--tokenizer", "TOKENIZER", *flags(shared), "ROWS"]
    given = {"ROWS": partial(inputs.text, text), "TOKENIZER": model.file, "OPTIONS": options}
    return Case(
        f"{model}, {name}",
        "Encode",
        given | {"SPECIAL_IDS": partial(special_ids, model)} | settings,
        ours("tokenizer_calls.textmill"),
        command if "padding" in options else (),
        peers=model.rivals,
    )


def headlines() -> Iterator[Case]:
    for model, text in (*EACH_FAMILY, (XLM_R, "English"), (T5_MODEL, "English")):
        case = replace(encoding(text, model, text), peers=model.rivals + model.others, lead=2)
        close = {RUST: 0.1, GO: 0.1} if model is BERT else {}
        yield replace(case, most_behind=MOST_BEHIND | close)


def padded() -> Iterator[Case]:
    for model, text in EACH_FAMILY:
        options = PADDED | {"pad_id": 0}
        interfaces = INTERFACES if model is BERT else CPP_AND_PYTHON
        yield replace(encoding(text, model, text, options), lead=2, interfaces=interfaces)


def sizes() -> Iterator[Case]:
    for model in (BERT, GPT_2):
        query = encoding("one 60-byte query a call", model, "queries")
        yield replace(query, job="Query", command=(), most_behind={})
        yield replace(encoding("32 rows a call", model, "English", BATCH_ROWS="32"), command=())
    for model in FOR_ENGLISH:
        case = encoding("1 MB documents", model, "documents", BATCH_ROWS="1")
        yield replace(case, interfaces=INTERFACES if model is BERT else CPP_AND_PYTHON)
    arrow = ours("tokenizer_calls.textmill_arrow", "pyarrow", "pandas")
    case = encoding("English, from Arrow", BERT, "English")
    yield replace(case, python=arrow, interfaces=CPP_AND_PYTHON, most_behind={PYTHON: 0.1})
    for model in FOR_ENGLISH:
        case = encoding("English, a second pass", model, "English", SECOND_PASS="1")
        yield replace(
            case, figures=["second_seconds"], interfaces=CPP_AND_PYTHON, peers=(), most_behind={}
        )


def other_texts() -> Iterator[Case]:
    for text, model in (
        *product(inputs.SCRIPTS, FOR_OTHERS),
        *product(inputs.DOMAINS, FOR_ENGLISH),
    ):
        case = encoding(text, model, text)
        yield replace(case, name=f"{text}, {model.name}", interfaces=CPP_AND_PYTHON)


def offsets_pairs_and_decoding() -> Iterator[Case]:
    text = "a third of English"
    for model in FOR_ENGLISH:
        interfaces = INTERFACES if model in (BERT, GPT_2) else CPP_AND_PYTHON
        case = encoding("offsets", model, text, RAGGED | {"offsets": True})
        yield replace(case, peers=(IREE, TOKIE, TOKENIZERS), interfaces=interfaces)
        case = encoding("decoding", model, text, IDS=partial(inputs.ids, text, model.file))
        command = ["decode", "--tokenizer", "TOKENIZER", "IDS"]
        yield replace(
            case, job="Decode", command=command, peers=(*model.rivals, IREE), interfaces=interfaces
        )
    first, second = (partial(inputs.text, f"English, {half} rows") for half in ("even", "odd"))
    options = PADDED | {"padding": "none", "dtype": "int32"}
    case = encoding("pairs", BERT, "English", options, ROWS=first, SECOND=second, BOTH=inputs.pairs)
    command = [*case.command[:-1], "--pair", "2", "--format", "text", "BOTH"]
    yield replace(case, command=command, peers=(TOKENIZERS_1, TOKIE))
    yield Case(
        f"{BERT}, 1 MB documents into chunks",
        "Chunk",
        {"ROWS": partial(inputs.text, "documents"), "TOKENIZER": BERT.file, "BATCH_ROWS": "1"},
        ours("tokenizer_calls.textmill_chunks"),
        ["chunk", "--tokenizer", "TOKENIZER", "--lines", "ROWS"],
    )


def against_variant(case: Case, variant: Variant, lead: float, **changes: Any) -> Case:
    return replace(case, peers=(), interfaces=[CPP], variant=variant, lead=lead, **changes)


def two_threads() -> Iterator[Case]:
    one_thread = Variant("one thread", {"OPTIONS": RAGGED})
    for model, text, rows in (
        *((model, text, 1024) for model, text in EACH_FAMILY),
        *((BERT, "English", rows) for rows in (256, 128, 32, 8)),
    ):
        options = RAGGED | {"threads": 2}
        case = encoding(f"{text}, {rows:,} rows", model, text, options, BATCH_ROWS=str(rows))
        yield against_variant(case, one_thread, 1.8 if rows >= 256 else 1, cores=2, repeats=2)


def starting() -> Iterator[Case]:
    vocabulary = replace(BERT, name="BERT vocab.txt", file=shipped("bert-base-uncased-vocab.txt"))
    models = (
        BERT,
        vocabulary,
        MULTILINGUAL_BERT,
        T5,
        T5_MODEL,
        XLM_R,
        MISTRAL,
        MISTRAL_MODEL,
        GPT_2,
    )
    for model in models:
        yield replace(
            encoding("", model, "one query"),
            name=str(model),
            job="Query",
            interfaces=INTERFACES if model is BERT else CPP_AND_PYTHON,
            peers=[model.reference],
            figures=["load_seconds", "seconds"],
            unit="ms",
            lead=2,
            at_most=15,
            most_behind={},
        )


def memory() -> Iterator[Case]:
    for cores, threads in ((1, "one thread"), (2, "two threads")):
        case = replace(
            encoding(f"English, {threads}", BERT, "English", RAGGED | {"threads": cores}),
            interfaces=[CPP],
            cores=cores,
            peers=(),
            figures=["memory_bytes"],
            unit="MB",
            at_most=16 + 8 * cores,
            once=True,
        )
        yield case
    for gigabytes in (0.1, 10):
        settings = {**case.settings, "BYTES": str(int(gigabytes * 1e9))}
        name = f"{BERT}, {gigabytes} GB of ever-new words, {threads}"
        yield replace(case, name=name, job="NewWords", settings=settings, slow=gigabytes > 1)


def references() -> Iterator[Case]:
    def beside(case: Case, model: Model, lead: float, leader: str = CPP) -> Case:
        case = replace(case, peers=[model.reference], interfaces=[leader, PYTHON], most_behind={})
        return replace(case, lead=lead, leader=leader, slow=model is XLM_R)

    for model, text, lead in (
        (BERT, "English", 220),
        (MULTILINGUAL_BERT, "multilingual", 50),
        (T5_MODEL, "English", 25),
        (T5_MODEL, "multilingual", 8),
        (XLM_R, "English", 60),
        (XLM_R, "multilingual", 20),
    ):
        yield beside(encoding(text, model, text), model, lead)
    query = replace(encoding("one 60-byte query a call", BERT, "queries"), job="Query")
    yield beside(query, BERT, 40, C)


def extremes() -> Iterator[Case]:
    for model in FOR_ENGLISH:
        case = encoding("the cost of offsets", model, "English", RAGGED | {"offsets": True})
        yield against_variant(case, Variant("no offsets", {"OPTIONS": RAGGED}), 0.5, slow=True)
    # Ten times the text should take about ten times as long.
    models = (BERT, T5_MODEL, XLM_R, GPT_2, MISTRAL_MODEL)
    for model, kind in product(models, ("one letter", "spaces", "marks", "Chinese")):
        short, long = (partial(inputs.one_long_row, kind, size) for size in (10**6, 10**7))
        case = encoding(f"one 10 MB word of {kind}", model, "", ROWS=long)
        yield against_variant(case, Variant("1 MB", {"ROWS": short}), 1 / 20, unit="ms", slow=True)
    case = encoding("", BERT, "queries", BATCH_ROWS="1", TOKENIZER_2=GPT_2.file)
    name = "1,000 goroutines on BERT and GPT-2, the 99th percentile of a query"
    yield Case(
        name, "Serve", case.settings, interfaces=[GO], cores=2, figures=["p99_us"], unit="µs",
        slow=True,
    )  # fmt: skip


SECTIONS = {
    HEADLINES: headlines,
    "Padded to at most 128 tokens": padded,
    "Other sizes of call": sizes,
    "Scripts and domains": other_texts,
    "Offsets, pairs, decoding and chunks": offsets_pairs_and_decoding,
    "Beside the references": references,
    "Two threads": two_threads,
    "Loading and encoding one text": starting,
    "Peak memory": memory,
    "Extremes": extremes,
}
