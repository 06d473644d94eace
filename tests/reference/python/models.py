"""The tokenizers that are compared: published ones, and their vocabularies under other steps."""

import json
import os

import huggingface_hub
import tokenizers

from texts import DATA

FOLDER = DATA / "tokenizers"
HUB = [
    "FacebookAI/xlm-roberta-base",
    "sentence-transformers/all-mpnet-base-v2",
    "google/flan-t5-small",
    *os.environ.get("TEXTMILL_MORE_MODELS", "").split(),
]
PUBLISHED = [
    path.name for path in sorted(FOLDER.iterdir()) if path.suffix in (".txt", ".json")
] + HUB
SENTENCEPIECE = sorted([*FOLDER.glob("*.model"), *(DATA / "pairs").glob("*.model")])


def path_of(name):
    return (
        huggingface_hub.hf_hub_download(name, "tokenizer.json")
        if "/" in name
        else str(FOLDER / name)
    )


def reference_of(name):
    if name.endswith(".txt"):
        bert = tokenizers.BertWordPieceTokenizer(path_of(name), lowercase="uncased" in name)
        return tokenizers.Tokenizer.from_str(bert.to_str())
    reference = tokenizers.Tokenizer.from_file(path_of(name))
    reference.no_padding()
    reference.no_truncation()
    return reference


def step(kind, **fields):
    return {"type": kind, **fields}


def normalizers(*steps):
    return {
        "normalizer": step(
            "Sequence", normalizers=[step(s) if isinstance(s, str) else s for s in steps]
        )
    }


def pre_tokenizers(*steps):
    return {
        "pre_tokenizer": step(
            "Sequence", pretokenizers=[step(s) if isinstance(s, str) else s for s in steps]
        )
    }


def replace(content, **pattern):
    return step("Replace", pattern=pattern, content=content)


def split(behavior="Isolated", invert=False, **pattern):
    return step("Split", pattern=pattern, behavior=behavior, invert=invert)


def metaspace(scheme="always", split=True):
    return step("Metaspace", replacement="▁", prepend_scheme=scheme, split=split)


def byte_level(prefix=False, regex=True):
    return step("ByteLevel", add_prefix_space=prefix, trim_offsets=True, use_regex=regex)


def added(*contents, **flags):
    defaults = dict.fromkeys(("single_word", "lstrip", "rstrip", "special"), False) | {
        "normalized": True
    }
    return [{"id": 0, "content": content, **defaults, **flags} for content in contents]


def file_of(name):
    return json.loads((FOLDER / f"{name}-tokenizer.json").read_bytes())


TABLE = file_of("t5")["normalizer"]
SQUEEZE = replace(" ", Regex=" {2,}")
WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|"
REST = r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
CASED_WORDS = (
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+"
    r"(?i:'s|'t|'ll)?|\p{Lu}+|\d{1,3}"
)
BYTES = byte_level(regex=False)

# Each is a published file, with the steps of another family of models.
VARIANTS = {
    "albert": (
        "t5",
        normalizers(
            replace('"', String="``"),
            replace('"', String="''"),
            "NFKD",
            "StripAccents",
            "Lowercase",
            TABLE,
        ),
    ),
    "xlnet": (
        "t5",
        normalizers(replace('"', String="``"), "NFKD", "StripAccents", TABLE, SQUEEZE)
        | pre_tokenizers(metaspace()),
    ),
    "deberta": (
        "t5",
        normalizers(step("Strip", strip_left=True, strip_right=True), TABLE, SQUEEZE)
        | pre_tokenizers(metaspace()),
    ),
    "t5-first": (
        "t5",
        normalizers(
            TABLE, step("Strip", strip_left=False, strip_right=True), replace("▁", Regex=" {2,}")
        )
        | pre_tokenizers(metaspace("first")),
    ),
    "trained-unigram": (
        "t5",
        normalizers("Nmt", "NFKC", SQUEEZE) | pre_tokenizers(metaspace(split=False)),
    ),
    "llama-2": (
        "mistral-v1",
        normalizers(step("Prepend", prepend="▁"), replace("▁", String=" "))
        | {"pre_tokenizer": None},
    ),
    "llama-2-normalized": (
        "mistral-v1",
        normalizers(step("Prepend", prepend="▁"), replace("▁", String=" "))
        | {"pre_tokenizer": None, "added_tokens": added("<s>", "mill")},
    ),
    "llama-3": (
        "gpt2",
        pre_tokenizers(split(Regex=WORDS + r"\p{N}{1,3}" + REST), BYTES)
        | {"model": {"ignore_merges": True}},
    ),
    "qwen": (
        "gpt2",
        normalizers("NFC") | pre_tokenizers(split(Regex=WORDS + r"\p{N}" + REST), BYTES),
    ),
    "smollm": ("gpt2", pre_tokenizers(step("Digits", individual_digits=True), byte_level())),
    "modernbert": (
        "gpt2",
        normalizers("NFC")
        | {
            "added_tokens": added("  ", "   ", "|||x|||")
            + added("[MASK]", lstrip=True, normalized=False, special=True)
        },
    ),
    "prefix-space": ("roberta-base", pre_tokenizers(byte_level(prefix=True))),
    "other-regex": ("gpt2", pre_tokenizers(split(Regex=CASED_WORDS + REST), BYTES)),
    "added-tokens": (
        "bert-base-uncased",
        {
            "added_tokens": added("Mill", "the the")
            + added("don", single_word=True)
            + added("</s>", rstrip=True, normalized=False)
        },
    ),
    "whitespace": (
        "bert-base-cased",
        normalizers("NFD") | pre_tokenizers("Whitespace", step("Digits", individual_digits=False)),
    ),
    "marks-then-split": (
        "bert-base-cased",
        normalizers("NFC") | pre_tokenizers(metaspace(split=False), "BertPreTokenizer"),
    ),
    "replace-then-split": (
        "bert-base-cased",
        normalizers(replace("▁", String=" ")) | pre_tokenizers("WhitespaceSplit"),
    ),
    "composed": ("bert-base-cased", normalizers("NFC")),
    "first-after-split": (
        "t5",
        normalizers("NFKC", step("Strip", strip_left=True, strip_right=False))
        | pre_tokenizers("BertPreTokenizer", metaspace("first")),
    ),
    "delimiters": (
        "bert-base-cased",
        pre_tokenizers(
            split("MergedWithNext", String=" "),
            step("Punctuation", behavior="Contiguous"),
            split("MergedWithPrevious", True, Regex=r"\d"),
            step("CharDelimiterSplit", delimiter=" "),
        ),
    ),
}


def variant(name):
    base, changes = VARIANTS[name]
    file = file_of(base)
    return json.dumps(file | changes | {"model": file["model"] | changes.get("model", {})})
