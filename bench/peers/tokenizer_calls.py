"""Each tokenizer library by its fastest interface and input type."""

from typing import Any

import numpy as np

from peers.calls import Call, by_batch, masked_rows, options, ragged_rows, row_batches, setting


def is_padded() -> bool:
    return bool(options().get("padding", "longest") != "none")


def textmill_rows(batch: Any) -> Any:
    if "row_splits" in batch:
        return ragged_rows(batch["input_ids"], batch["row_splits"])
    return masked_rows(batch["input_ids"], batch["attention_mask"])


def textmill_list() -> Call:
    import textmill

    keywords = options()
    return Call(
        row_batches(),
        lambda: textmill.Tokenizer.load(setting("TOKENIZER")),
        by_batch(lambda model, rows: model.encode_batch(rows, **keywords)),
        textmill_rows,
    )


def textmill_arrow() -> Call:
    import pyarrow

    call = textmill_list()
    call.inputs = [pyarrow.array(rows) for rows in call.inputs]
    return call


def load_tokenizers() -> Any:
    import tokenizers

    model = tokenizers.Tokenizer.from_file(setting("TOKENIZER"))
    if is_padded():
        model.enable_truncation(options()["max_length"])
        model.enable_padding()
    return model


def padded_arrays(encodings: Any) -> list[Any]:
    fields = ("ids", "attention_mask", "type_ids")
    return [np.array([getattr(row, field) for row in encodings]) for field in fields]


def tokenizers() -> Call:
    import tokenizers  # noqa: F401  (so that the load time leaves the import out)

    if is_padded():
        run = by_batch(lambda model, rows: padded_arrays(model.encode_batch_fast(rows)))
        return Call(row_batches(), load_tokenizers, run, lambda out: masked_rows(*out[:2]))
    method = "encode_batch" if options().get("offsets") else "encode_batch_fast"
    run = by_batch(lambda model, rows: getattr(model, method)(rows, add_special_tokens=False))
    return Call(row_batches(), load_tokenizers, run, lambda out: (row.ids for row in out))


def tokenizers_1() -> Call:
    call = tokenizers()
    call.load = lambda: load_tokenizers().compile()
    call.run = by_batch(lambda model, rows: model.encode_batch(rows, add_special_tokens=False))
    return call


def tokenizers_by_query() -> Call:
    call = tokenizers()
    call.inputs = [row for rows in call.inputs for row in rows]
    call.run = by_batch(lambda model, row: model.encode(row))
    call.rows_of = lambda out: [out.ids]
    return call


def tokenizers_decode() -> Call:
    model = load_tokenizers()
    ids = [[row.ids for row in model.encode_batch_fast(rows)] for rows in row_batches()]
    return Call(ids, lambda: model, by_batch(lambda model, rows: model.decode_batch(rows)), iter)


def sentencepiece() -> Call:
    import sentencepiece

    return Call(
        row_batches(),
        lambda: sentencepiece.SentencePieceProcessor(setting("TOKENIZER"), num_threads=1),
        by_batch(lambda model, rows: model.encode(rows)),
        iter,
    )


def nanotoken() -> Call:
    import nanotoken

    call = Call(
        row_batches(),
        lambda: nanotoken.Tokenizer(setting("TOKENIZER")),
        by_batch(
            lambda model, rows: model.encode_batch(rows, add_special_tokens=False, parallel=False)
        ),
        lambda out: ragged_rows(out.ids, out.offsets),
    )
    if is_padded():
        limit = options()["max_length"]
        call.run = by_batch(
            lambda model, rows: model.encode_batch_padded(rows, max_length=limit, parallel=False)
        )
        call.rows_of = lambda out: masked_rows(out["input_ids"], out["attention_mask"])
    return call


def gigatoken() -> Call:
    import awkward
    import gigatoken

    return Call(
        [awkward.Array(rows) for rows in row_batches()],
        lambda: gigatoken.Tokenizer(setting("TOKENIZER")),
        by_batch(lambda model, rows: model.encode_batch(rows, parallel=False)),
        lambda out: out.tolist(),
    )


def tokie() -> Call:
    import tokie

    return Call(
        row_batches(),
        lambda: tokie.Tokenizer.from_json(setting("TOKENIZER")),
        by_batch(lambda model, rows: model.encode_batch_flat(rows, add_special_tokens=False)),
        lambda out: ragged_rows(out[0], np.cumsum([0, *out[1]])),
    )


def snaptokens() -> Call:
    import snaptokens

    return Call(
        row_batches(),
        lambda: snaptokens.Tokenizer.from_file(setting("TOKENIZER")),
        by_batch(lambda model, rows: model.encode_batch_flat(rows, add_special_tokens=False)),
        lambda out: ragged_rows(np.frombuffer(out[0], np.uint32), np.frombuffer(out[1], np.uint64)),
    )
