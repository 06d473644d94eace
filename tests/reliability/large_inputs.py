"""Checks more than 4 GB of text and more than 2^31 tokens.

Run it by hand, with the Python package and pyarrow. It takes 9 GB of memory, and 14 GB in TMPDIR.
"""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

import textmill as tm

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "a", "b", "c" * 99]
CLS, SEP, A, B = 2, 3, 4, 5
WORDS = 1000  # In each row but the last, which is "b".
ROWS = 2_200_000


def text_past_4_gb_in_one_call(tokenizer: tm.Tokenizer) -> None:
    row = np.frombuffer((PIECES[-1] + " ").encode() * 20, np.uint8)
    data = np.tile(row, ROWS + 1)
    offsets = np.arange(ROWS + 2, dtype=np.int64) * len(row)
    data[offsets[-2]], offsets[-1] = ord("b"), offsets[-2] + 1
    assert offsets[-2] > 1 << 32
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    texts = pa.Array.from_buffers(pa.large_utf8(), ROWS + 1, buffers)
    ids = tokenizer.encode_batch(texts, padding=None, dtype="int32")["input_ids"]
    assert len(ids) == 22 * ROWS + 3
    assert ids[-3:].tolist() == [CLS, B, SEP]


def tokens_past_2_to_the_31_in_one_call(tokenizer: tm.Tokenizer) -> None:
    # Windows that overlap, so that only the result is large.
    text = "a " * (ROWS + WORDS - 2) + "b"
    batch = tokenizer.encode_batch(
        [text], max_length=WORDS + 2, stride=WORDS - 1, padding=None, dtype="int32"
    )
    assert batch["row_splits"][-1] == len(batch["input_ids"]) == ROWS * (WORDS + 2) > 1 << 31
    assert batch["input_ids"][-3:].tolist() == [A, B, SEP]


def both_through_a_prepared_folder(tokenizer: tm.Tokenizer, folder: Path) -> None:
    source, tokens = folder / "rows.txt", ROWS * (WORDS + 2) + 3
    with source.open("w") as file:
        file.writelines(["a " * WORDS + "\n"] * ROWS + ["b\n"])
    assert source.stat().st_size > 1 << 32
    assert tm.prepare(source, tokenizer, folder / "prepared")["tokens"] == tokens > 1 << 31
    source.unlink()
    assert len(np.load(folder / "prepared/all/input_ids.npy", mmap_mode="r")) == tokens
    for shuffle in (False, True):
        total = 0
        for batch in tm.Loader(folder / "prepared", batch_size=1024, shuffle=shuffle):
            total += int(batch["input_ids"].sum())
            assert ((batch["input_ids"][:, 1] == B) == (batch["source_rows"] == ROWS)).all()
        assert total == ROWS * (CLS + WORDS * A + SEP) + CLS + B + SEP


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "vocab.txt").write_text("\n".join(PIECES))
        tokenizer = tm.Tokenizer.load(folder / "vocab.txt")
        text_past_4_gb_in_one_call(tokenizer)
        tokens_past_2_to_the_31_in_one_call(tokenizer)
        both_through_a_prepared_folder(tokenizer, folder)
    print("ok")


if __name__ == "__main__":
    main()
