"""What a row of the table is.

Each interface has one driver, and all take the same settings, as variables named BENCH_JOB,
BENCH_ROWS and so on. A driver loads what the job needs, times one pass and prints a JSON object:
"load_seconds", "seconds", and a "count" of what it made.

JOB                 Such as Encode, which is BM_Encode in C++.
ROWS, SECOND        Files with a row on each line: the texts, and the second texts of pairs.
BATCH_ROWS          The rows in a call; 1,024 by default.
FILE, AGAINST       Datasets.
PREDICTED           What is scored against ROWS or FILE.
TOKENIZER, OUT      A tokenizer's file, and the folder to write.
OPTIONS, CLEAN, TOKENIZER_OPTIONS    The job's, the cleaner's and the tokenizer's options, as JSON.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

CPP, C, COMMAND, PYTHON, RUST, GO = INTERFACES = ("C++", "C", "Command", "Python", "Rust", "Go")
# For a case that varies only the text, which costs each interface the same.
CPP_AND_PYTHON = (CPP, PYTHON)

# How far an interface may fall behind C++ on batches.
MOST_BEHIND = dict.fromkeys(INTERFACES[1:], 0.3)

Settings = dict[str, str]


@dataclass(frozen=True)
class Call:
    """A function of bench/peers, which a worker runs."""

    name: str
    function: str
    imports: tuple[str, ...]  # Done ahead, so that no one's time includes them.
    environment: str = "venv"  # One of contenders.ENVIRONMENTS.


@dataclass(frozen=True)
class Variant:
    """textmill's own C++ with other settings, in the place of a peer."""

    name: str
    settings: Mapping[str, Any]
    cores: int = 1


@dataclass(frozen=True)
class Case:
    name: str
    job: str
    # A value is text, options, or a function that makes a file and gives its path.
    settings: Mapping[str, Any]
    python: Call | None = None
    command: Sequence[str] = ()  # The arguments, in which a setting's name stands for its value.
    interfaces: Sequence[str] = INTERFACES
    cores: int = 1
    # The likely fastest come first, since a trial ends once it is clearly behind the best so far.
    peers: Sequence[Call] = ()
    variant: Variant | None = None

    figures: Sequence[str] = ("seconds",)  # Their sum is what the row shows.
    unit: str = "MB/s"  # One of report.UNITS.

    # The targets. Meeting either of `lead` and `at_most` is enough.
    lead: float | None = 1
    at_most: float | None = None  # In the row's unit.
    leader: str = PYTHON  # The interface that must meet them. If the case lacks it, the first.
    most_behind: Mapping[str, float] = field(default_factory=lambda: MOST_BEHIND)
    memory_lead: float | None = None  # The peer takes at least this many times Python's memory.

    slow: bool = False  # Runs only with --all.
    once: bool = False  # Measures no time, so one round is enough.
    repeats: int = 1  # Multiplies the rounds of a case that is quick and noisy.

    def has(self, interface: str) -> bool:
        lacking = {PYTHON: self.python is None, COMMAND: not self.command}
        return interface in self.interfaces and not lacking.get(interface, False)


def resolve(settings: Mapping[str, Any]) -> Settings:
    """The settings as text, with their files made."""
    values = {name: value() if callable(value) else value for name, value in settings.items()}
    return {name: v if isinstance(v, str) else json.dumps(v) for name, v in values.items()}


def ours(function: str, *imports: str) -> Call:
    return Call("textmill", function, ("textmill", *imports))


def flags(options: Mapping[str, Any]) -> list[str]:
    """Options as the command takes them."""
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif name == "replacements":
            words += [word for pair in value for word in (f"--{flag}", *pair)]
        else:
            words += [f"--{flag}", ",".join(value) if isinstance(value, list) else str(value)]
    return words
