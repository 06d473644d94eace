import pickle

import numpy as np
import pytest
import textmill as tm
from textmill.charlm import Batcher, Corpus, Predictions, Span, Vocabulary

WORDS = [["ab", "c"], ["abcdef"], ["c", "a"]]
TAGS = [["B-X", "I-X"], ["O"], ["O", "B-Y"]]


def test_a_batch_has_stanzas_twelve_outputs():
    [batch] = Batcher(Corpus(WORDS, TAGS), preset="stanza")
    words, wordchars, mask, chars, tags, *lists = tm.charlm.stanza_tuple(batch)
    assert words == [["c", "a"], ["ab", "c"], ["abcdef"]]
    assert mask.dtype == np.bool_ and (mask == (wordchars == 0)).all()
    assert chars[:, 1].tolist() == [[1, 5, 6, 1, 4, 1, 1, 1], [1, 4, 1, 6, 5, 1, 1, 1]]
    assert tags.shape == (3, 2, 1)
    assert lists[:3] == [[2, 0, 1], [4, 2, 3, 1, 0], [2, 1, 0]]
    assert lists[-1] == [[[7], [3, 5], [2, 4]], [[7], [5, 2], [4, 2]]]
    assert tm.charlm.unsort(words, batch["orig_idx"]) == WORDS
    assert tm.charlm.unsort(batch["sentlens"], batch["orig_idx"]).tolist() == [2, 1, 2]


def test_words_may_hold_spaces_and_outlive_their_batcher():
    words = [["San Remo", " ", "羊毛"]]
    [batch] = Batcher(Corpus(words))
    assert pickle.loads(pickle.dumps(batch))["words"] == batch["words"] == words


@pytest.mark.parametrize(
    "output",
    [
        lambda batch: batch["tags"][..., 0],
        lambda batch: np.eye(8)[batch["tags"][..., 0]],
        lambda batch: [
            row[:size, 0].tolist()
            for row, size in zip(batch["tags"], batch["sentlens"], strict=True)
        ],
    ],
)
def test_ids_logits_and_lists_lead_back_to_the_entities(output):
    gold = Corpus(WORDS, TAGS)
    batcher = Batcher(gold, shuffle=True, batch_size=2)
    predictions = Predictions(batcher)
    for batch in batcher:
        predictions.add(batch, output(batch))
    assert predictions.corpus().spans() == [Span(0, 0, 1, "X", "ab c"), Span(2, 1, 1, "Y", "a")]
    assert tm.charlm.score(gold, predictions.corpus())["f1"] == 1


@pytest.mark.parametrize(
    "output",
    [
        lambda batch: batch["tags"][..., 0].T,
        lambda batch: np.eye(8)[batch["tags"][..., 0].T],
        lambda batch: [[4] * len(words) for words in WORDS],
    ],
)
def test_transposed_or_unsorted_output_is_refused(output):
    batcher = Batcher(Corpus(WORDS, TAGS))
    [batch] = batcher
    with pytest.raises(tm.Error, match=r"the batch has rows of \[2, 2, 1\]"):
        Predictions(batcher).add(batch, output(batch))


def test_output_without_the_special_tokens_is_refused(tok):
    batcher = Batcher(Corpus([["win"]]), tokenizer=tok, labels=["O", "B-X"])
    [batch] = batcher
    with pytest.raises(tm.Error, match="the output has rows of"):
        Predictions(batcher).add_subwords(batch, np.zeros_like(batch["input_ids"])[:, 1:])


def test_spans_of_raw_text_count_characters(tok):
    text = "羊毛 é, win"
    batcher = Batcher(Corpus.from_texts([text]), tokenizer=tok, labels=["O", "B-X"])
    [batch] = pickle.loads(pickle.dumps(batcher))
    labels = np.zeros_like(batch["input_ids"])
    labels[0, batch["first_pieces"][0, -1]] = 1
    predictions = Predictions(batcher)
    predictions.add_subwords(batch, labels)
    [span] = pickle.loads(pickle.dumps(predictions.corpus())).spans()
    assert text[span.start : span.end] == span.text == "win"


def test_files_vocabularies_and_pickles(tmp_path):
    layered = Corpus([["a", "b"]], [[("B-X", None), ("O", "B-Y")]])
    (tmp_path / "a.json").write_text(layered.to_text(format="json"))
    corpus = pickle.loads(pickle.dumps(Corpus.load(tmp_path / "*.json")))
    assert (len(corpus), corpus.words(), corpus.tags(1)) == (1, [["a", "b"]], [["_", "B-Y"]])
    Batcher(corpus, preset="stanza").vocabulary.save(tmp_path / "vocab")
    vocabulary = pickle.loads(pickle.dumps(Vocabulary.load(tmp_path / "vocab")))
    assert [table[4:] for table in vocabulary.tags] == [["S-X", "O"], ["S-Y"]]
    assert (vocabulary.characters[4:], vocabulary.delta[4:]) == (["b", "a"], ["a", "b"])
    with pytest.warns(UserWarning, match="lacks space or newline"):
        Batcher(corpus, tmp_path / "vocab")


def test_tags_are_checked_merged_and_scored():
    flawed = Corpus.from_bytes(b"a B-X\nb O\nc I-X\n", "a.bio")
    assert flawed.validate()["problems"][0]["place"] == "a.bio:3"
    merged = tm.charlm.merge([flawed, Corpus(tags=[["O", "U-Y", "O"]])], repair=True)
    assert merged.tags() == [["B-X", "B-Y", "B-X"]]
    scores = tm.charlm.score(merged.convert(scheme="bioes"), [["B-X", "O", "O"]])
    assert (scores["precision"], scores["recall"], scores["f1"]) == (1, 1 / 3, 0.5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Corpus(["a b"]), "not strings"),
        (lambda: Corpus([["a"], ["b", "c"]], [["O", "O"], ["O"]]), "sentence 0"),
        (lambda: Corpus([["a", "b"]], [[["O"], ["O", "O", "O"]]]), "layers"),
        (lambda: Corpus([["a"]], [[3]]), "must be lists"),
        (lambda: Corpus([["a", ""]]), "sentence 0, token 1"),
        (lambda: Corpus([["a"]]).tags(), "no layer 0"),
        (lambda: Batcher("train.bio"), "Corpus"),
        (lambda: tm.charlm.unsort("ab", [0]), "2 items"),
    ],
)
def test_bad_arguments_are_errors(call, message):
    with pytest.raises(tm.Error, match=message):
        call()
