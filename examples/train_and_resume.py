"""Trains a small classifier from a loader, stops it mid-epoch, and resumes it from a checkpoint.

Run: examples/torch_environment.sh examples/train_and_resume.py
"""

import sys
import tempfile
from pathlib import Path

import torch

import textmill as tm
import textmill.torch

DATA = Path(__file__).resolve().parent / "data"
EPOCHS = 8


def train(checkpoint: Path, stop_after: int | None = None) -> torch.nn.Module:
    """Goes on from `checkpoint` if there is one, and writes it after `stop_after` steps."""
    tokenizer = tm.Tokenizer.load(DATA / "vocab.txt")
    loader = tm.Loader(
        DATA / "news.csv",
        tokenizer,
        text=["title", "body"],
        label="topic",
        batch_size=4,
        shuffle=True,
        group_by_length=True,
    )
    batches = textmill.torch.DataLoader(loader, num_workers=2)
    torch.manual_seed(0)
    model = torch.nn.Sequential(
        torch.nn.EmbeddingBag(tokenizer.vocab_size, 16, padding_idx=0),
        torch.nn.Linear(16, len(loader.classes)),
    )
    optimizer = torch.optim.Adam(model.parameters(), lr=0.05)
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
        loader.load_state_dict(saved["loader"])

    steps = 0
    for epoch in range(loader.next_epoch, EPOCHS):
        for batch in batches:
            loss = torch.nn.functional.cross_entropy(model(batch["input_ids"]), batch["labels"])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            steps += 1
            if steps == stop_after:
                states = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
                torch.save(states | {"loader": loader.state_dict()}, checkpoint)
                print(f"  stopped in epoch {epoch}, after {steps} steps")
                return model
        print(f"  epoch {epoch}: last loss {loss.item():.4f}")
    return model


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = Path(folder, "checkpoint.pt")
        print("Without a stop:")
        straight = train(checkpoint)
        print("With a stop:")
        train(checkpoint, stop_after=15)
        resumed = train(checkpoint)
    if not all(map(torch.equal, straight.parameters(), resumed.parameters(), strict=True)):
        sys.exit("The weights differ.")
    print("Both runs end with the same weights, bit for bit.")


if __name__ == "__main__":
    main()
