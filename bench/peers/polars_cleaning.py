"""textmill's cleaning presets as polars expressions, in the fastest forms that were found.

The HTML steps know only the commonest entities and tags, which favours polars: it has no entity
decoder, and builds its matcher anew for each batch.
"""

import html
import re

import polars as pl

ENTITIES = ["&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&nbsp;", "&#39;"]
INLINE_TAG = r"</?(?:a|b|i|u|em|strong|span|font)(?:\s[^<>]*)?>"
OTHER_TAG = r"</?(?:p|br|div|img|li|ul|table|tr|td)(?:\s[^<>]*)?/?>"


def clean_expression(text: pl.Expr, preset: str, stopwords: list[str]) -> pl.Expr:
    """The steps of the preset `ascii` or `unicode`. Only `ascii` drops `stopwords`."""
    if preset == "ascii":
        # Those with an apostrophe go as their two halves, which are also listed.
        words = "|".join(re.escape(word) for word in stopwords if "'" not in word)
        text = text.str.to_lowercase().str.replace_all(r"http\S+", "")
        return _keep_only(text.str.replace_all(rf"\b(?:{words})\b ?", ""), "a-z0-9")
    if preset == "unicode":
        text = text.str.replace_many(ENTITIES, [html.unescape(entity) for entity in ENTITIES])
        text = text.str.to_lowercase()
        text = text.str.replace_all(INLINE_TAG, "").str.replace_all(OTHER_TAG, " ")
        return _keep_only(text.str.replace_all(r"(?-u:\b)https?://\S*", " "), r"\pL\pM\pN")
    raise ValueError(f"no polars form of the preset {preset!r}")


def _keep_only(text: pl.Expr, kept: str) -> pl.Expr:
    # Twice as fast as [^kept]+, since a lone space is left where it is.
    return text.str.replace_all(f"[^{kept}]{{2,}}|[^{kept} ]", " ").str.strip_chars(" ")
