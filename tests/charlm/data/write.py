"""Writes the .pt files here with PyTorch, in the layouts of Stanza's NER models."""

from collections import OrderedDict
from pathlib import Path
from typing import Any

import torch

HERE = Path(__file__).parent
RESERVED = ["<PAD>", "<UNK>", "<EMPTY>", "<ROOT>"]


def table(*units: str, **more: Any) -> dict[str, Any]:
    listed = [*RESERVED, *units]
    ids = {unit: number for number, unit in enumerate(listed)}
    return (
        OrderedDict(lang="xx", idx=0, cutoff=0, lower=False, _unit2id=ids, _id2unit=listed) | more
    )


def tagger(tags: dict[str, Any], kind: str) -> dict[str, Any]:
    vocab = OrderedDict(
        char=table("a", "é", " ", "\n"),
        delta=table("a", lower=True, ignore={"zz"}),
        tag=tags,
        word=table("a", "b", "b\xa0c"),
        _key2class=OrderedDict(
            char="CharVocab", delta="WordVocab", tag=kind, word="PretrainedWordVocab"
        ),
    )
    torch.manual_seed(0)
    config = {"lowercase": True, "char_lowercase": True, "lr": 0.1, "seed": -(2**40)}
    return {"model": torch.nn.Linear(2, 2).state_dict(), "vocab": vocab, "config": config}


layers = [table("O", "S-X"), table("S-Y", "O")]
composite = table(sep=None, keyed=False)
for key in ("_unit2id", "_id2unit"):
    composite[key] = {number: layer[key] for number, layer in enumerate(layers)}
model = tagger(composite, "CompositeVocab")
torch.save(model, HERE / "legacy.pt", _use_new_zipfile_serialization=False)
torch.save(model, HERE / "zip.pt")
torch.save(tagger(layers[0], "TagVocab"), HERE / "one_layer.pt", pickle_protocol=4)
