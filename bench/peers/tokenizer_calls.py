"""Each tokenizer library by its fastest interface and input type."""

import json
import tempfile
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from peers.calls import (
    Work,
    batches_of,
    by_batch,
    lines,
    masked_rows,
    options,
    ragged_rows,
    row_batches,
    setting,
)
from peers.tokenizer_work import (
    Flat,
    Library,
    decoding_input,
    flat_of_lists,
    ids_of,
    special_ids,
    work_of,
)


def textmill_rows(batch: Any) -> Iterable[Any]:
    if "row_splits" in batch:
        return ragged_rows(batch["input_ids"], batch["row_splits"])
    return masked_rows(batch["input_ids"], batch["attention_mask"])


def textmill_loading() -> Any:
    from textmill import Tokenizer

    return partial(Tokenizer.load, setting("TOKENIZER"), **options("TOKENIZER_OPTIONS"))


def textmill() -> Work:
    load, keywords = textmill_loading(), options()

    def queries(model: Any, texts: list[str]) -> list[Any]:
        return [model.encode(text, add_special_tokens=False) for text in texts]

    if setting("JOB") == "Query":
        return Work(row_batches(), load, by_batch(queries), iter)
    if setting("JOB") == "Decode":
        run = by_batch(lambda model, rows: [model.decode(ids) for ids in rows])
        return Work(decoding_input(as_arrays=True), load, run, iter)
    sides = [row_batches(), *([batches_of(lines("SECOND"))] if setting("SECOND") else [])]
    run = by_batch(lambda model, texts: model.encode_batch(*texts, **keywords))
    return Work(list(zip(*sides, strict=True)), load, run, textmill_rows)


def textmill_arrow() -> Work:
    import pyarrow

    work = textmill()
    work.inputs = [list(map(pyarrow.array, sides)) for sides in work.inputs]
    return work


def textmill_chunks() -> Work:
    run = by_batch(lambda model, texts: model.chunk_batch(texts))
    return Work(row_batches(), textmill_loading(), run, lambda batch: batch["text"])


def flat_of_buffers(output: Any) -> Flat:
    return np.frombuffer(output[0], np.uint32), np.frombuffer(output[1], np.uint64)


def flat_of_lengths(output: Any) -> Flat:
    return output[0], np.append(0, np.cumsum(output[1], dtype=np.int64))


def load_tokenizers(path: str) -> Any:
    import tokenizers

    if path.endswith(".txt"):
        return tokenizers.BertWordPieceTokenizer(path)
    model = tokenizers.Tokenizer.from_file(path)
    if "max_length" in options():
        model.enable_truncation(options()["max_length"])
        model.enable_padding()
    return model


def tokenizers_padded(model: Any, texts: list[str]) -> list[Any]:
    rows = model.encode_batch_fast(texts)
    fields = ("ids", "attention_mask", "type_ids")
    return [np.array([getattr(row, field) for row in rows]) for field in fields]


def tokenizers() -> Work:
    library = Library(
        load_tokenizers,
        lambda model, texts: model.encode_batch_fast(texts, add_special_tokens=False),
        lambda output: flat_of_lists(map(ids_of, output)),
        one=lambda model, text: model.encode(text, add_special_tokens=False),
        offsets=lambda model, texts: model.encode_batch(texts, add_special_tokens=False),
    )
    return work_of(library)


def tokenizers_1() -> Work:
    tokenizers = import_module("tokenizers")  # mypy would check it against version 0.23.

    def flat(output: Any) -> Flat:
        rows = [np.from_dlpack(row.ids_dlpack) for row in output]
        return np.concatenate(rows), np.cumsum([0, *map(len, rows)])

    limit = options().get("max_length")
    cut = tokenizers.Truncation(limit) if limit else None
    library = Library(
        lambda path: tokenizers.Tokenizer.from_file(path).compile(),
        lambda model, texts: model.encode_batch(texts, add_special_tokens=False, truncation=cut),
        flat,
        one=lambda model, text: model.encode(text, add_special_tokens=False),
        pairs=lambda model, pairs: model.encode_batch(pairs, truncation=cut),
        decode=lambda model, rows: [model.decode(ids) for ids in rows],
    )
    return work_of(library)


def sentencepiece() -> Work:
    from sentencepiece import SentencePieceProcessor

    method = "encode_as_numpy" if hasattr(SentencePieceProcessor, "encode_as_numpy") else "encode"
    library = Library(
        lambda path: SentencePieceProcessor(path, num_threads=1),
        lambda model, texts: getattr(model, method)(texts),
        one=lambda model, text: model.encode(text),
    )
    return work_of(library)


def nanotoken_padded(model: Any, texts: list[str], max_length: int) -> list[Any]:
    batch = model.encode_batch_padded(texts, max_length=max_length, parallel=False)
    return [batch["input_ids"], batch["attention_mask"]]


def nanotoken() -> Work:
    from nanotoken import Tokenizer

    library = Library(
        Tokenizer,
        lambda model, texts: model.encode_batch(texts, add_special_tokens=False, parallel=False),
        lambda output: (output.ids, output.offsets),
        one=lambda model, text: model.encode(text, add_special_tokens=False),
        padded=partial(nanotoken_padded, max_length=options().get("max_length", 0)),
        decode=lambda model, rows: model.decode_batch(rows, skip_special_tokens=True),
        column=lambda texts: [text.encode() for text in texts],
    )
    return work_of(library)


def gigatoken() -> Work:
    import awkward
    from gigatoken import BytesSource, Tokenizer

    prefix, suffix = special_ids()
    limit = options().get("max_length")

    def padded(model: Any, texts: Any) -> list[Any]:
        ids, lengths = model.encode_batch_padded(
            texts, 0, limit, truncate=True, prefix=prefix, suffix=suffix, parallel=False
        )
        mask = np.arange(ids.shape[1]) < lengths[:, np.newaxis]
        return [ids.astype(np.int64), mask.astype(np.int64)]

    library = Library(
        Tokenizer,
        lambda model, texts: model.encode_batch(texts, parallel=False),
        lambda output: flat_of_lengths([np.asarray(awkward.flatten(output)), awkward.num(output)]),
        one=lambda model, text: model.encode(text),
        padded=padded,
        decode=lambda model, rows: [model.decode(ids.view(np.uint32)).decode() for ids in rows],
        column=lambda texts: BytesSource("\n".join(texts).encode(), b"\n"),
        decodes_arrays=True,
    )
    return work_of(library)


def tokie() -> Work:
    from tokie import Tokenizer

    def load(path: str) -> Any:
        model = Tokenizer.from_json(path)
        if setting("SECOND"):
            model.enable_truncation(options()["max_length"])
        return model

    library = Library(
        load,
        lambda model, texts: model.encode_batch_flat(texts, False),
        flat_of_lengths,
        one=lambda model, text: model.encode(text, False),
        offsets=lambda model, texts: [model.encode_with_offsets(text, False) for text in texts],
        pairs=lambda model, pairs: [model.encode_pair(*pair) for pair in pairs],
        decode=lambda model, rows: model.decode_batch(rows),
    )
    return work_of(library)


def with_flat_buffers(load: Any) -> Work:
    library = Library(
        load,
        lambda model, texts: model.encode_batch_flat(texts),
        flat_of_buffers,
        one=lambda model, text: model.encode(text),
        decode=lambda model, rows: model.decode_batch(rows, skip_special_tokens=True),
    )
    return work_of(library)


def snaptokens() -> Work:
    from snaptokens import Tokenizer

    return with_flat_buffers(Tokenizer.from_file)


def fastokens() -> Work:
    from fastokens import Tokenizer

    return with_flat_buffers(Tokenizer.from_file)


def splintr() -> Work:
    from splintr import from_json

    library = Library(
        from_json,
        lambda model, texts: model.encode_batch_flat(texts),
        flat_of_buffers,
        one=lambda model, text: model.encode_raw(text),
        decode=lambda model, rows: model.decode_batch(rows),
        adds_special_ids=True,
    )
    return work_of(library)


def tuetoken() -> Work:
    from tuetoken import Tokenizer

    library = Library(
        Tokenizer,
        lambda model, texts: model.encode_ordinary_to_buffer(texts, 1),
        lambda output: (output["data"], output["offsets"]),
        decode=lambda model, rows: model.decode_batch(rows, 1),
    )
    return work_of(library)


def iree() -> Work:
    from iree.tokenizer import Tokenizer

    library = Library(
        Tokenizer.from_file,
        lambda model, texts: model.encode_batch_to_array(texts),
        flat_of_lengths,
        offsets=lambda model, texts: [model.encode_rich(text) for text in texts],
        decode=lambda model, rows: model.decode_batch(rows, skip_special_tokens=True),
    )
    return work_of(library)


def kitoken() -> Work:
    from kitoken import Kitoken

    return work_of(Library(Kitoken.from_file, lambda model, texts: model.encode_all(texts, True)))


def vocabulary_in(path: str) -> dict[str, int]:
    return dict(json.loads(Path(path).read_bytes())["model"]["vocab"])


def flash_tokenizer() -> Work:
    from flash_tokenizer import BertTokenizerFlash

    def load(path: str) -> Any:
        pieces = vocabulary_in(path)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            print(*sorted(pieces, key=pieces.__getitem__), sep="\n", file=file, flush=True)
            return BertTokenizerFlash(file.name, do_lower_case="A" not in pieces).tokenizer

    def batch(model: Any, texts: list[str]) -> Any:
        return model.batch_encode(texts, "longest", -1, False)

    return work_of(Library(load, batch, adds_special_ids=True))


def tiktoken() -> Work:
    from tiktoken import Encoding
    from tiktoken_ext.openai_public import r50k_pat_str

    def load(path: str) -> Any:
        # GPT-2's vocabulary starts with the characters that stand for the 256 bytes, in this order.
        order = sorted(range(256), key=lambda byte: byte == 32 or not chr(byte).isprintable())
        pieces = vocabulary_in(path)
        byte_of = {piece: order[rank] for piece, rank in pieces.items() if rank < 256}
        ranks = {bytes(map(byte_of.__getitem__, piece)): rank for piece, rank in pieces.items()}
        return Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})

    return work_of(Library(load, lambda model, texts: list(map(model.encode_to_numpy, texts))))
