"""Writes character_tables.inc: what Hugging Face tokenizers makes of each code point.

The reference mixes the tables of several Unicode versions, so they are found by asking it. Run:
PYTHONPATH=src/unicode/tables python src/tokenize/tables/make_character_tables.py
"""

import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

import regex
import tokenizers
from tokenizers import AddedToken, Regex, models, normalizers, pre_tokenizers

import table_writer

CHARACTERS = [chr(c) for c in range(table_writer.CODE_POINTS) if not 0xD800 <= c <= 0xDFFF]
HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)

# These follow the order of the enums in characters.h.
CATEGORIES = (
    "Cn Cc Cf Co Ll Lm Lo Lt Lu Mc Me Mn Nd Nl No Pc Pd Pe Pf Pi Po Ps Sc Sk Sm So Zl Zp Zs"
)
GRAPHEME_CLASSES = [
    r"\p{Any}",
    r"[\p{GCB=Control}\r\n]",
    r"\p{GCB=Extend}",
    r"\p{GCB=ZWJ}",
    r"\p{GCB=SpacingMark}",
    r"\p{GCB=Prepend}",
    r"\p{GCB=Regional_Indicator}",
    r"\p{GCB=L}",
    r"\p{GCB=V}",
    r"\p{GCB=T}",
    r"\p{GCB=LV}",
    r"\p{GCB=LVT}",
    r"\p{Extended_Pictographic}",
    r"\p{InCB=Consonant}",
]
CATEGORY_SHIFT = 22
GRAPHEME_SHIFT = 27


def where(test: Callable[[str], object]) -> set[str]:
    return set(filter(test, CHARACTERS))


def changed_by(normalizer: normalizers.Normalizer) -> dict[str, str]:
    results = ((c, normalizer.normalize_str(c)) for c in CHARACTERS)
    return {c: result for c, result in results if result != c}


def bert_normalizer(**steps: bool) -> normalizers.Normalizer:
    names = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
    return normalizers.BertNormalizer(**{name: steps.get(name, False) for name in names})


def matching(pattern: str) -> set[str]:
    """By the regex engine of the reference."""
    others = normalizers.Replace(Regex(f"[^{pattern}]+"), "")
    return set(others.normalize_str("".join(CHARACTERS)))


def splitting(splitter: pre_tokenizers.PreTokenizer) -> set[str]:
    return where(lambda c: len(splitter.pre_tokenize_str(f"a{c}a")) > 1)


def word_characters() -> set[str]:
    """Those beside which a single_word token does not match."""
    tokenizer = tokenizers.Tokenizer(models.WordLevel({"unknown": 0}, "unknown"))
    tokenizer.add_tokens([AddedToken("word", single_word=True)])
    encodings = tokenizer.encode_batch_fast([f"word{c}" for c in CHARACTERS])
    return {c for c, encoding in zip(CHARACTERS, encodings, strict=True) if encoding.ids[0] == 0}


def combining_classes(decomposed: dict[str, str]) -> dict[str, int]:
    """A mark that the reference knows is reordered against one of the lowest or highest class."""
    nfd = normalizers.NFD().normalize_str
    marks = (c for c in CHARACTERS if unicodedata.combining(c) and c not in decomposed)
    return {
        c: unicodedata.combining(c)
        for c in marks
        if any(nfd(text) != text for text in (c + "\u0334", "\u0345" + c))
    }


def compositions(decomposed: dict[str, str]) -> list[tuple[int, int, int]]:
    nfc = normalizers.NFC().normalize_str
    pairs = {c: unicodedata.decomposition(c).split() for c in decomposed}
    triples = [(int(p[0], 16), int(p[1], 16), ord(c)) for c, p in pairs.items() if len(p) == 2]
    return sorted((a, b, c) for a, b, c in triples if nfc(chr(a) + chr(b)) == chr(c))


def by_code_point(values: dict[str, int]) -> list[int]:
    return [values.get(chr(c), 0) for c in range(table_writer.CODE_POINTS)]


def mappings(tables: dict[str, dict[str, str]]) -> Iterable[str]:
    """Each table gives an index into kMapped, which holds a length and then the code points."""
    pool = [0]
    starts: dict[str, int] = {}
    for name, table in tables.items():
        indices = {}
        for c, result in table.items():
            if ord(c) in HANGUL_SYLLABLES:
                continue
            if result not in starts:
                starts[result] = len(pool)
                pool += [len(result), *map(ord, result)]
            indices[c] = starts[result]
        yield table_writer.two_level("uint16_t", name, by_code_point(indices))
    yield table_writer.array("char32_t", "kMapped", pool)


def main() -> None:
    lower = changed_by(normalizers.Lowercase())
    canonical = changed_by(normalizers.NFD())
    compatible = changed_by(normalizers.NFKD())
    classes = combining_classes(canonical)
    composed = compositions(canonical)
    cleaned = changed_by(bert_normalizer(clean_text=True))
    accents = changed_by(bert_normalizer(strip_accents=True))
    spaces = splitting(pre_tokenizers.WhitespaceSplit())
    assert spaces == matching(r"\s")
    jamo = [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]

    flags: list[Iterable[str]] = [
        CHARACTERS,
        spaces,
        splitting(pre_tokenizers.Punctuation()),
        splitting(pre_tokenizers.Digits()),
        word_characters(),
        (c for c, result in cleaned.items() if not result),
        cleaned,
        changed_by(bert_normalizer(handle_chinese_chars=True)),
        (c for c, result in accents.items() if not result and c not in canonical),
        changed_by(normalizers.StripAccents()),
        lower,
        canonical,
        compatible,
        classes,
        {chr(c) for c in jamo + [second for _, second, _ in composed]},
        (c for c in canonical if normalizers.NFC().normalize_str(c) != c),
        where(regex.compile(r"\p{InCB=Linker}").match),
        where(regex.compile(r"\p{InCB=Extend}").match),
    ]
    traits = dict.fromkeys(CHARACTERS, 0)
    for bit, members in enumerate(flags):
        for c in members:
            traits[c] |= 1 << bit
    for number, category in enumerate(CATEGORIES.split()):
        for c in matching(rf"\p{{{category}}}"):
            traits[c] |= number << CATEGORY_SHIFT
    for number, pattern in list(enumerate(GRAPHEME_CLASSES))[1:]:
        for c in where(regex.compile(pattern).match):
            assert traits[c] >> GRAPHEME_SHIFT == 0
            traits[c] |= number << GRAPHEME_SHIFT

    palette = {value: index for index, value in enumerate(dict.fromkeys(by_code_point(traits)))}
    indices = [palette[value] for value in by_code_point(traits)]
    definitions = [
        table_writer.array("uint32_t", "kTraitSets", palette),
        table_writer.array("uint32_t", "kAsciiTraits", by_code_point(traits)[:128]),
        table_writer.two_level("uint8_t", "kTraitSetOf", indices),
        table_writer.two_level("uint8_t", "kCombiningClassOf", by_code_point(classes)),
        table_writer.array(
            "Composition", "kCompositions", (f"{{{a},{b},{c}}}" for a, b, c in composed)
        ),
        *mappings({"kLowerOf": lower, "kCanonicalOf": canonical, "kCompatibleOf": compatible}),
    ]
    source = f"tokenizers {tokenizers.__version__} and regex {regex.__version__}"
    table_writer.write(
        Path(__file__).with_name("character_tables.inc"), __file__, source, definitions
    )


if __name__ == "__main__":
    main()
