import csv
from pathlib import Path

import pytest
import torch
import transformers
from torch.utils.data._utils.pin_memory import pin_memory

import textmill as tm
import textmill.torch

DATA = Path(__file__).resolve().parents[2] / "examples/data"
TOKENIZER = tm.Tokenizer.load(DATA / "vocab.txt")
ROWS = list(csv.DictReader((DATA / "news.csv").read_text(encoding="utf-8").splitlines()))
WORKERS = [
    {},
    {"num_workers": 2, "multiprocessing_context": "fork"},
    {"num_workers": 2, "persistent_workers": True},
]


def news(**options):
    return tm.Loader(DATA / "news.csv", TOKENIZER, text="title", label="topic", **options)


def contents(batches):
    return [({name: field.tolist() for name, field in b.items()}, b.counters) for b in batches]


@pytest.mark.parametrize("workers", WORKERS)
def test_workers_give_the_loaders_epochs_and_resume(workers):
    options = {"shuffle": True, "max_batch_tokens": 40}
    plain = news(**options)
    epochs = [contents(plain) for _ in range(3)]
    loader = textmill.torch.DataLoader(news(**options), **workers)
    assert contents(loader) == epochs[0]
    assert loader.state_dict()["epoch"] == 1
    for step, batch in enumerate(loader, 1):
        assert isinstance(batch["input_ids"], torch.Tensor)
        if step == 3:
            state = loader.state_dict()
    loader.load_state_dict(state)
    assert [contents(loader), contents(loader)] == [epochs[1][3:], epochs[2]]


def test_workers_share_a_loader_that_would_stream():
    loader = textmill.torch.DataLoader(news(batch_size=5), num_workers=2)
    assert len(loader) == 5
    assert contents(loader) == contents(news(batch_size=5))
    with pytest.raises(tm.Error, match="give shuffle to the loader"):
        textmill.torch.DataLoader(news(), shuffle=True)


@pytest.mark.parametrize("option", [{"in_order": False}, {"collate_fn": list}, {"sampler": []}])
def test_options_that_would_spoil_the_order_are_refused(option):
    with pytest.raises(tm.Error, match=next(iter(option))):
        textmill.torch.DataLoader(news(), **option)


def test_pinning_keeps_the_counters(monkeypatch):
    # Pinning needs a GPU, so negation stands for it.
    monkeypatch.setattr(torch.Tensor, "pin_memory", torch.Tensor.neg)
    loader = textmill.torch.DataLoader(news())
    loader.collate_fn = pin_memory
    pinned, plain = next(iter(loader)), next(iter(news()))
    assert (pinned.rows, pinned.counters) == (plain.rows, plain.counters)
    assert pinned["input_ids"].tolist() == (-plain["input_ids"]).tolist()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_logits_are_taken_as_a_model_gives_them(dtype):
    logits = torch.eye(15, dtype=dtype, requires_grad=True)[[1, 3]]
    restored = tm.diacritics.Encoder().restore(["\u0643\u062a"], logits[None, None])
    assert restored == ["\u0643\u064e\u062a\u0650"]
    assert tm.score([1, 4], {"logits": logits})["eval_accuracy"] == 0.5


def test_a_trainer_gets_the_loss_that_its_own_collator_gives(tmp_path):
    classes = sorted({row["topic"] for row in ROWS})
    theirs = transformers.BertTokenizer(str(DATA / "vocab.txt"))
    encoded = [{**theirs(r["title"], r["body"]), "label": classes.index(r["topic"])} for r in ROWS]
    config = transformers.BertConfig(
        vocab_size=len(theirs), hidden_size=12, num_hidden_layers=1, num_labels=len(classes)
    )

    def loss(rows, collator, **more):
        arguments = transformers.TrainingArguments(tmp_path, save_strategy="no", **more)
        torch.manual_seed(0)
        model = transformers.BertForSequenceClassification(config)
        trainer = transformers.Trainer(model, arguments, collator, rows)
        return trainer.train().training_loss

    ours = textmill.torch.Collator(
        TOKENIZER, text="title", pair="body", label="topic", classes=classes
    )
    expected = loss(encoded, transformers.DataCollatorWithPadding(theirs))
    assert loss(ROWS, ours, remove_unused_columns=False) == expected
    with pytest.raises(tm.Error, match="remove_unused_columns=False"):
        loss(ROWS, ours)


def test_a_collator_takes_numbers_or_known_names_as_labels():
    collator = textmill.torch.Collator(TOKENIZER)
    assert "labels" not in collator([{"text": "rain"}])
    assert collator([{"text": "rain", "label": 0.5}])["labels"].dtype == torch.float32
    with pytest.raises(tm.Error, match='give "classes"'):
        collator([{"text": "rain", "label": "wet"}])
    with pytest.raises(tm.Error, match="differ in length"):
        collator([{"text": "rain", "label": [0]}, {"text": "sun", "label": [0, 1]}])


def test_a_collator_takes_a_loaders_classes():
    rows = {"text": ["rain", "sun"], "label": [5, 2]}
    classes = tm.Loader(rows, TOKENIZER, label="label").classes
    collator = textmill.torch.Collator(TOKENIZER, classes=classes)
    assert collator([{"text": "rain", "label": 5}])["labels"].tolist() == [1]
    with pytest.raises(tm.Error, match="twice"):
        textmill.torch.Collator(TOKENIZER, classes=["wet", "dry", "wet"])
