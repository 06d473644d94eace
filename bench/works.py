"""Every case, in the order of the table."""

import charlm_works
import clean_works
import diacritics_works
import evaluate_works
import loader_works
import profile_works
import tokenizer_works
from cases import Case

MODULES = (
    tokenizer_works,
    clean_works,
    loader_works,
    profile_works,
    diacritics_works,
    charlm_works,
    evaluate_works,
)


def all_cases() -> dict[str, Case]:
    """By "section: name"."""
    return {
        f"{section}: {case.name}": case
        for module in MODULES
        for section, cases in module.SECTIONS.items()
        for case in cases()
    }
