"""textmill's cleaning as polars expressions, in the fastest forms that were found.

The HTML steps know only the commonest entities and tags, which favours polars: it has no entity
decoder, and builds its matcher anew for each batch.
"""

import html
import re
from collections.abc import Callable
from pathlib import Path

import polars as pl

from peers.calls import options, setting

ENTITIES = ["&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&nbsp;", "&#39;"]
INLINE_TAG = r"</?(?:a|b|i|u|em|strong|span|font)(?:\s[^<>]*)?>"
OTHER_TAG = r"</?(?:p|br|div|img|li|ul|table|tr|td)(?:\s[^<>]*)?/?>"
LINK = r"(?-u:\b)https?://\S*"
WORD = r"\pL\pN[\pM--[\uFE0E\uFE0F\u20E3]]"


def clean_expression() -> pl.Expr:
    """What the setting CLEAN asks of the column "text": a preset, or one step."""
    text, chosen = pl.col("text"), options("CLEAN")
    if chosen["preset"] == "ascii":
        # Those with an apostrophe go as their two halves, which are also listed.
        words = "|".join(re.escape(word) for word in _stopwords() if "'" not in word)
        text = text.str.to_lowercase().str.replace_all(r"http\S+", "")
        return _keep_only(text.str.replace_all(rf"\b(?:{words})\b ?", ""), "a-z0-9")
    if chosen["preset"] == "unicode":
        text = _strip_tags(_decode(text, ENTITIES).str.to_lowercase())
        return _keep_only(text.str.replace_all(LINK, " "), WORD)
    return STEPS[list(chosen)[1]](text)


def _stopwords() -> list[str]:
    return Path(setting("STOPWORDS")).read_text(encoding="utf-8").split()


def _decode(text: pl.Expr, entities: list[str], start: str = "&") -> pl.Expr:
    spelled = [start + entity[1:] for entity in entities]
    return text.str.replace_many(spelled, [html.unescape(entity) for entity in entities])


def _strip_tags(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(INLINE_TAG, "").str.replace_all(OTHER_TAG, " ")


def _drop_stopwords(text: pl.Expr) -> pl.Expr:
    words = "|".join(sorted(_stopwords(), key=len, reverse=True)).replace("'", "['’]")
    return text.str.replace_all(rf"(?-u:\b)(?i:{words})(?-u:\b) ?", "")


def _strip_accents(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFD").str.replace_all(r"[\u0300-\u036F]", "").str.normalize("NFC")


def _replacing(pattern: str, value: str) -> Callable[[pl.Expr], pl.Expr]:
    return lambda text: text.str.replace_all(pattern, value)


def _keep_only(text: pl.Expr, kept: str) -> pl.Expr:
    # Twice as fast as [^kept]+, since a lone space is left where it is.
    return text.str.replace_all(f"[^{kept}]{{2,}}|[^{kept} ]", " ").str.strip_chars(" ")


STEPS: dict[str, Callable[[pl.Expr], pl.Expr]] = {
    "html": lambda text: _decode(text, ENTITIES),
    "bare_entities": lambda text: _decode(text, [*ENTITIES, "&#36;", "&#151;", "&#146;"], " "),
    "strip_tags": _strip_tags,
    "strip_controls": _replacing(r"[[\p{Cc}\p{Cf}]--[\s\u200C\u200D]]", ""),
    "normalize": lambda text: text.str.normalize(options("CLEAN")["normalize"].upper()),
    "strip_accents": _strip_accents,
    "replacements": lambda text: text.str.replace_all(*options("CLEAN")["replacements"][0]),
    "links": _replacing(LINK, "[URL]"),
    "emails": _replacing(r"(?-u:[\w.+-]+@[\w-]+(?:\.[\w-]+)+)", "[EMAIL]"),
    "numbers": _replacing(r"(?-u:\b)[0-9]+(?:[.,][0-9]+)*(?-u:\b)", "[NUMBER]"),
    "strip_backslashes": lambda text: text.str.replace_many(
        ["\\$", "\\"], ["$", " "], leftmost=True
    ),
    "lowercase": lambda text: text.str.to_lowercase(),
    "stopwords": _drop_stopwords,
    "strip_punctuation": _replacing(rf"[^{WORD}\s]", " "),
    "ascii_only": _replacing(r"[^\x00-\x7F]", " "),
    "collapse_whitespace": lambda text: _replacing(r"\s{2,}|[\s--[ ]]", " ")(
        text
    ).str.strip_chars(),
}
