"""The raw figures of every case, saved as they come. A run replaces only those of its own cases."""

import json
from dataclasses import asdict, dataclass

from contenders import BUILD, Figures

FILE = BUILD / "bench/results.json"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Result:
    input_bytes: int
    ours: dict[str, list[Figures]]  # By interface, for each round.
    peers: dict[str, list[Figures]]
    inexact: dict[str, float]  # The share of rows on which such a peer differs.
    trials: dict[str, str]  # How each peer that was tried fared.


def load_results() -> dict[str, Result]:
    if not FILE.exists():
        return {}
    saved = json.loads(FILE.read_bytes())
    if saved["format_version"] != FORMAT_VERSION:
        raise SystemExit(f"{FILE} has format version {saved['format_version']}; remove it")
    return {key: Result(**result) for key, result in saved["cases"].items()}


def save_result(key: str, result: Result) -> None:
    cases = {name: asdict(each) for name, each in (load_results() | {key: result}).items()}
    partial = FILE.with_suffix(".partial")
    partial.write_text(json.dumps({"format_version": FORMAT_VERSION, "cases": cases}), "utf-8")
    partial.replace(FILE)
