"""textmill against Hugging Face tokenizers."""

import functools
import itertools
import random

import numpy as np
import pytest
import tokenizers

import confirmed
import models
import textmill as tm
import texts


def flat(rows):
    return np.fromiter(itertools.chain.from_iterable(rows), np.int64)


def assert_same(batch, field, expected, inputs):
    """`expected` has a list for each row. A failure shows the first row that differs."""
    values, splits = batch[field], batch["row_splits"]
    wanted = flat(itertools.chain.from_iterable(expected) if values.ndim == 2 else expected)
    if np.array_equal(np.diff(splits), list(map(len, expected))) and np.array_equal(
        values.ravel(), wanted
    ):
        return
    for row in sorted(range(len(expected)), key=lambda row: len(expected[row])):
        got = values[splits[row] : splits[row + 1]].ravel().tolist()
        assert got == np.ravel(expected[row]).tolist(), f"{field} of {inputs[row]!a:.300}"


def with_true_offsets(reference, rows):
    """The reference shifts its offsets after deleted controls, and bytes that have no token."""
    if '"Precompiled"' not in reference.to_str():
        if reference.token_to_id("Ġ") is None:
            return rows
        spell = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
        lacking = {c for c in spell.alphabet() if reference.token_to_id(c) is None}
        spelled = ("".join(part for part, _ in spell.pre_tokenize_str(row)) for row in rows)
        return [row for row, text in zip(rows, spelled, strict=True) if lacking.isdisjoint(text)]
    deleted = {c for c in map(chr, range(0xA0)) if not reference.normalizer.normalize_str(c)}
    return [row for row in rows if deleted.isdisjoint(row)]


def batches_of(ours, inputs, offsets):
    """Without offsets, and then with them if they are wanted."""
    choices = (False, True) if offsets else (False,)
    return [ours.encode_batch(inputs, padding=None, offsets=choice) for choice in choices]


def compare_batches(batches, reference, inputs):
    offsets = len(batches) == 2
    encodings = (reference.encode_batch if offsets else reference.encode_batch_fast)(inputs)
    ids = [encoding.ids for encoding in encodings]
    assert_same(batches[0], "input_ids", ids, inputs)
    if offsets:
        batch = batches[1]
        assert_same(batch, "input_ids", ids, inputs)
        assert_same(batch, "offset_mapping", [encoding.offsets for encoding in encodings], inputs)
        words = [
            [-1 if word is None else word for word in encoding.word_ids] for encoding in encodings
        ]
        assert_same(batch, "word_ids", words, inputs)
    return ids


@functools.lru_cache(maxsize=1)
def identity_of(reference):
    return confirmed.digest_of(tokenizers.__version__, reference.to_str())


def compare(ours, reference, inputs, offsets=True):
    batches = batches_of(ours, inputs, offsets)
    confirmed.confirm(
        lambda: compare_batches(batches, reference, inputs), identity_of(reference), inputs, batches
    )


def compare_on_random_text(ours, reference):
    rows = texts.random_rows()
    ids = compare_batches(batches_of(ours, rows, offsets=False), reference, rows)
    compare(ours, reference, with_true_offsets(reference, rows))
    draw = random.Random(5)
    ids += [draw.choices(range(draw.choice([300, 20000])), k=6) for _ in range(2000)]
    for skip in (True, False):
        expected = reference.decode_batch(ids, skip_special_tokens=skip)
        for row, text in zip(ids, expected, strict=True):
            assert ours.decode(row, skip_special_tokens=skip) == text, row


@pytest.fixture(scope="module", params=models.PUBLISHED)
def pair(request):
    return tm.Tokenizer.load(models.path_of(request.param)), models.reference_of(request.param)


def test_rows(pair):
    rows = texts.rows()
    for start in range(0, len(rows), 20000):
        compare(*pair, rows[start : start + 20000])


def test_documents(pair):
    documents = texts.documents()
    compare(*pair, documents, offsets=False)
    compare(*pair, documents[3::9])


def test_random_text(pair):
    compare_on_random_text(*pair)


@pytest.mark.parametrize("name", models.VARIANTS)
def test_other_steps(name):
    file = models.variant(name)
    ours, reference = tm.Tokenizer.from_bytes(file.encode()), tokenizers.Tokenizer.from_str(file)
    compare_on_random_text(ours, reference)
    compare(ours, reference, texts.rows()[::40])


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("bert-base-uncased-vocab.txt", "a{}a"),
        ("bert-base-multilingual-cased-vocab.txt", "{} a{}a"),
        ("gpt2-tokenizer.json", "a{}1{}"),
        # Whether a mark survives shows where grapheme clusters end.
        ("t5-tokenizer.json", "ª\u0301{}ª\u0301"),
    ],
)
def test_every_code_point(name, pattern):
    ours = tm.Tokenizer.load(models.path_of(name))
    compare(ours, models.reference_of(name), texts.every_code_point(pattern), offsets=False)


@pytest.mark.parametrize(
    "name", ["bert-base-uncased-tokenizer.json", "roberta-base-tokenizer.json"]
)
@pytest.mark.parametrize("side", ["left", "right"])
class TestTruncation:
    firsts = texts.rows()[::150]
    seconds = firsts[::-1]

    def compare(self, name, side, inputs, strategy, max_length, stride=None):
        reference = models.reference_of(name)
        reference.enable_truncation(
            max_length, stride=stride or 0, strategy=strategy, direction=side
        )
        encodings = reference.encode_batch(inputs)
        if stride is not None:
            encodings = [window for first in encodings for window in (first, *first.overflowing)]
        batch = tm.Tokenizer.load(models.path_of(name)).encode_batch(
            *zip(*inputs, strict=True),
            max_length=max_length,
            truncation=strategy,
            truncation_side=side,
            stride=stride,
            padding=None,
            offsets=True,
        )
        names = range(len(encodings))
        assert_same(batch, "input_ids", [encoding.ids for encoding in encodings], names)
        assert_same(batch, "offset_mapping", [encoding.offsets for encoding in encodings], names)
        if "token_type_ids" in batch:
            assert_same(
                batch, "token_type_ids", [encoding.type_ids for encoding in encodings], names
            )

    @pytest.mark.parametrize("max_length", [40, 41])
    def test_longest_first(self, name, side, max_length):
        self.compare(
            name,
            side,
            list(zip(self.firsts, self.seconds, strict=True)),
            "longest_first",
            max_length,
        )

    def test_windows(self, name, side):
        self.compare(
            name, side, [("Who?", text) for text in self.firsts], "only_second", 40, stride=7
        )
        self.compare(
            name, side, [(text, "Who?") for text in self.firsts], "only_first", 40, stride=0
        )


def test_input_split_into_words(pair):
    ours, reference = pair
    rows = [row.split() for row in texts.rows()[::200]]
    encodings = reference.encode_batch(rows, is_pretokenized=True)
    batch = ours.encode_batch(rows, is_split_into_words=True, padding=None, offsets=True)
    assert_same(batch, "input_ids", [encoding.ids for encoding in encodings], rows)
    assert_same(batch, "offset_mapping", [encoding.offsets for encoding in encodings], rows)
