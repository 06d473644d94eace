"""Text findings. A "row" of the output is one figure, so that the two sides are compared."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from peers.calls import BATCH_ROWS, Work, by_batch, options, setting

# The peer's patterns for HTML, mis-decoding and scripts are rougher than textmill's rules, so those
# counts are timed but not compared.
COMPARED = [
    *(
        prefix + name
        for prefix in ("", "exact_")
        for name in ("leakage", "duplicates", "label_conflicts")
    ),
    *("empty", "truncated_rows", "truncated_tokens", "unknown_tokens", "padding"),
]
PATTERNS = {
    "html": r"</?[a-zA-Z][^<>]*>|&#?\w+;",
    "misdecoded": r"[\x{80}-\x{9F}\x{FFFD}]|[ÂÃ][\x{A0}-\x{BF}]|â€",
    "other_scripts": r"[\p{L}--\p{Latin}]",
}


def figures(counts: dict[str, int]) -> Iterable[str]:
    return [f"{name} {counts.get(name)}" for name in COMPARED]


def textmill_profile() -> Work:
    import textmill

    def load() -> Any:
        return textmill.Tokenizer.load(setting("TOKENIZER")) if setting("TOKENIZER") else None

    def run(model: Any, path: str) -> dict[str, int]:
        report = textmill.profile(path, against=setting("AGAINST"), tokenizer=model, **options())
        found = report["findings"]
        return {name: found[name]["count"] for name in COMPARED if name in found}

    return Work([setting("FILE")], load, by_batch(run), figures)


def text_counts(frame: Any, other: Any) -> dict[str, int]:
    import polars

    text = polars.col("text")
    # Single spaces are left alone, which is several times faster than replacing every run.
    spaced = text.str.replace_all(r"\s{2,}|[\s--[ ]]", " ")
    folded = spaced.str.strip_chars().str.to_lowercase().alias("folded")
    counts = {name: frame.select(text.str.contains(p).sum()).item() for name, p in PATTERNS.items()}
    counts["classes"] = len(frame["label"].value_counts())
    filled = frame.with_columns(folded).filter(polars.col("folded") != "")
    other = other.with_columns(folded)
    counts["empty"] = len(frame) - len(filled)
    for prefix, key in (("", "folded"), ("exact_", "text")):
        label = polars.col("label")
        groups = filled.group_by(key).agg(polars.len(), mixed=label.min() != label.max())
        counts[f"{prefix}duplicates"] = len(filled) - len(groups)
        counts[f"{prefix}label_conflicts"] = groups.filter("mixed")["len"].sum()
        counts[f"{prefix}leakage"] = len(other.join(groups, on=key, how="semi"))
    return counts


def token_counts(model: Any, texts: Any) -> dict[str, int]:
    unknown_id = model.encode("[UNK]", add_special_tokens=False)[0]
    unknown = 0
    row_lengths = []
    for start in range(0, len(texts), BATCH_ROWS):
        rows = model.encode_batch(texts[start : start + BATCH_ROWS].to_list(), parallel=False)
        row_lengths.append(np.diff(rows.offsets))
        unknown += int(np.count_nonzero(rows.ids == unknown_id))
    lengths = np.concatenate(row_lengths).astype(np.int64)
    kept = np.minimum(lengths, options()["max_length"])
    starts = np.arange(0, len(kept), options()["batch_size"])
    cells = np.maximum.reduceat(kept, starts) @ np.diff(starts, append=len(kept))
    return {
        "median": int(np.percentile(lengths, [50, 90, 99])[0]),
        "truncated_rows": int(np.sum(lengths > kept)),
        "truncated_tokens": int(np.sum(lengths - kept)),
        "unknown_tokens": unknown,
        "padding": int(cells - kept.sum()),
    }


def polars_and_nanotoken() -> Work:
    import nanotoken
    import polars

    def load() -> Any:
        path = setting("TOKENIZER")
        return nanotoken.Tokenizer(path) if path else None

    def run(model: Any, path: str) -> dict[str, int]:
        frame, other = (
            polars.read_csv(file, empty_string_is_null=False) for file in (path, setting("AGAINST"))
        )
        return text_counts(frame, other) | (token_counts(model, frame["text"]) if model else {})

    return Work([setting("FILE")], load, by_batch(run), figures)
