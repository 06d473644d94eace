import gc
import os
import pickle
import shutil
import weakref

import numpy as np
import pyarrow as pa
import pytest
import textmill as tm


def assert_same(batch, encodings):
    """Compares each field of a padded batch with the reference's encodings."""
    fields = {
        "input_ids": lambda row: row.ids,
        "attention_mask": lambda row: row.attention_mask,
        "token_type_ids": lambda row: row.type_ids,
        "offset_mapping": lambda row: list(map(list, row.offsets)),
        "word_ids": lambda row: [-1 if word is None else word for word in row.word_ids],
    }
    assert batch.rows == len(encodings)
    for name, expected in fields.items():
        assert batch[name].tolist() == list(map(expected, encodings)), name


def test_one_text(tok, reference, texts):
    for text in [*texts, "é mill " * 5000]:
        assert tok.encode(text) == reference.encode(text).ids
    reference.enable_truncation(4)
    assert tok.encode(texts[0], max_length=4) == reference.encode(texts[0]).ids


def test_a_text_with_more_tokens_than_bytes(bpe_reference):
    source = bpe_reference.to_str().replace('"normalizer":null', '"normalizer":{"type":"NFKC"}')
    text = "ﷺ" * 500
    expected = type(bpe_reference).from_str(source).encode(text).ids
    assert len(expected) > 2 * len(text.encode())
    assert tm.Tokenizer.from_bytes(source.encode()).encode(text) == expected


def test_pairs_with_offsets_in_characters(tok, reference, texts):
    reference.enable_padding()
    reference.enable_truncation(24)
    batch = tok.encode_batch(texts, texts[::-1], max_length=24, offsets=True)
    assert_same(batch, reference.encode_batch(list(zip(texts, texts[::-1], strict=True))))


def test_offsets_in_bytes_on_request(tok):
    batch = tok.encode_batch(["é mill"], offsets=True, offset_unit="bytes")
    assert batch["offset_mapping"][0, -2].tolist() == [3, 7]


@pytest.mark.parametrize("container", [list, pa.array])
def test_words(tok, reference, texts, container):
    words = [text.split() for text in texts]
    reference.enable_padding()
    expected = reference.encode_batch(
        list(zip(words, words[::-1], strict=True)), is_pretokenized=True
    )
    batch = tok.encode_batch(
        container(words), container(words[::-1]), is_split_into_words=True, offsets=True
    )
    assert_same(batch, expected)


def test_windows(tok, reference, texts):
    windows, sources = [], []
    for row, text in enumerate(texts):
        encoding = reference.encode(text, add_special_tokens=False)
        encoding.truncate(6, stride=2)
        for window in [encoding, *encoding.overflowing]:
            windows += [reference.token_to_id("[CLS]"), *window.ids, reference.token_to_id("[SEP]")]
            sources.append(row)
    batch = tok.encode_batch(texts, max_length=8, stride=2, padding=None)
    assert batch["input_ids"].tolist() == windows
    assert batch["source_rows"].tolist() == sources


def test_counts(tok, reference, texts):
    lengths = [len(row) for row in reference.encode_batch(texts)]
    assert tok.count_tokens(texts, max_length=8).tolist() == lengths
    assert np.diff(tok.encode_batch(texts, padding=None)["row_splits"]).tolist() == lengths
    counters = tok.encode_batch(texts, max_length=8).counters
    assert counters["rows_cut"] == sum(length > 8 for length in lengths)


def test_sampling_follows_epoch_and_row_number(bpe, texts):
    def draw(rows, **details):
        batch = bpe.encode_batch(rows, sampling=0.5, padding=None, **details)
        return [ids.tolist() for ids in np.split(batch["input_ids"], batch["row_splits"][1:-1])]

    drawn = draw(texts, epoch=1)
    assert draw(texts[5:8], epoch=1, row_numbers=range(5, 8)) == drawn[5:8]
    assert draw(texts, epoch=2) != drawn
    assert [bpe.decode(ids) for ids in drawn] == texts


def test_offsets_through_a_cleaner_point_into_the_raw_text(tok, reference):
    text = "<b>é</b> The MILL"
    batch = tok.encode_batch([text], cleaner=tm.Cleaner(), offsets=True)
    assert batch["input_ids"][0].tolist() == reference.encode("é the mill").ids
    assert text[slice(*batch["offset_mapping"][0, -2])] == "MILL"
    assert tok.encode(text, cleaner=tm.Cleaner()) == reference.encode("é the mill").ids


def test_decoding(tok, reference, texts):
    ids = reference.encode(texts[0]).ids
    arrays = [np.array(ids, dtype) for dtype in ("int32", "int64", "uint16", ">i4")]
    for given in (ids, tuple(ids), list(arrays[0]), *arrays, np.repeat(ids, 2)[::2]):
        assert tok.decode(given) == reference.decode(ids)
    assert tok.decode(ids, skip_special_tokens=False) == reference.decode(ids, False)
    assert tok.decode([]) == ""


def test_streamed_decoding_waits_for_whole_characters(bpe, bpe_reference):
    ids = bpe_reference.encode("😀").ids
    decoder = bpe.decoder()
    assert [decoder.push(id) for id in ids] == ["", "", "", "😀"]
    assert (decoder.push(ids[:2]), decoder.finish()) == ("", "\ufffd")


def test_chunks_fit_and_their_ranges_count_characters(tok, reference, texts):
    document = "é " + " ".join(texts[:20])
    batch = tok.chunk_batch(["", document], max_length=20)
    assert batch["text"] == [document[start:end] for start, end in batch["ranges"]]
    assert batch["text"] == tok.chunk(document, max_length=20)
    assert "".join(batch["text"]).replace(" ", "") == document.replace(" ", "")
    assert max(len(reference.encode(chunk)) for chunk in batch["text"]) <= 20
    assert set(batch["source_rows"]) == {1}


def test_vocabulary(tok, reference):
    assert tok.vocab_size == reference.get_vocab_size()
    assert (tok.pad_id, tok.prefix_tokens) == (reference.token_to_id("[PAD]"), 1)
    assert tok.id_to_token(tok.token_to_id("mill")) == "mill"
    assert (tok.token_to_id("no such token"), tok.id_to_token(-1)) == (None, None)


def test_pickles_with_its_content_and_options(vocab, tmp_path):
    copy = shutil.copy(vocab, tmp_path)
    tok = tm.Tokenizer.load(copy, added_tokens=["<new>"])
    pickled = pickle.dumps(tok)
    os.remove(copy)
    again = pickle.loads(pickled)
    assert again.fingerprint == tok.fingerprint
    assert again.encode("<new>", add_special_tokens=False) == [tok.vocab_size - 1]


def test_an_equal_value_of_another_type_is_not_served_from_the_cache(tok):
    assert len(tok.encode("the mill", max_length=np.int64(3))) == 3
    assert len(tok.encode("the mill", max_length=3)) == 3
    with pytest.raises(tm.Error, match="max_length"):
        tok.encode("the mill", max_length=3.0)


def test_from_pretrained_reads_a_folder_or_the_cache(tok, vocab, tmp_path):
    model, commit = tmp_path / "models--some--model", "0" * 40
    (model / "snapshots" / commit).mkdir(parents=True)
    shutil.copy(vocab, model / "snapshots" / commit)
    offline = {"revision": commit, "cache_dir": tmp_path, "local_files_only": True}
    assert tm.Tokenizer.from_pretrained("some/model", **offline).fingerprint == tok.fingerprint
    local = tm.Tokenizer.from_pretrained(str(model / "snapshots" / commit))
    assert local.fingerprint == tok.fingerprint
    with pytest.raises(tm.Error, match="other/model"):
        tm.Tokenizer.from_pretrained("other/model", **offline)


@pytest.mark.skipif("TEXTMILL_DATA" not in os.environ, reason="downloads, as reference checks may")
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_from_pretrained_fetches_only_the_tokenizer(reference, texts, tmp_path):
    tok = tm.Tokenizer.from_pretrained("distilbert/distilbert-base-uncased", cache_dir=tmp_path)
    files = {path.name: path for path in tmp_path.glob("*/snapshots/*/*")}
    assert set(files) == {"config.json", "tokenizer.json", "tokenizer_config.json", "vocab.txt"}
    expected = type(reference).from_file(str(files["tokenizer.json"]))
    assert [tok.encode(text) for text in texts] == [expected.encode(text).ids for text in texts]


def test_an_option_that_changes_is_read_again(tok):
    class Length:
        value = 3

        def tolist(self):
            return self.value

    length = Length()
    assert len(tok.encode("a b c d e f", max_length=length)) == 3
    length.value = 5
    assert len(tok.encode("a b c d e f", max_length=length)) == 5


def test_a_cleaner_that_refers_to_its_tokenizer_is_collected(tok):
    class Owner(tm.Cleaner):
        pass

    cleaner = Owner("unicode")
    cleaner.tokenizer = tm.Tokenizer.from_bytes(tok.to_bytes())
    cleaner.tokenizer.encode("a", cleaner=cleaner)
    alive = weakref.ref(cleaner)
    del cleaner
    gc.collect()
    assert alive() is None
