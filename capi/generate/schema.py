"""The library's options as typed values, and the entry point that the generators share."""

import argparse
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

ValueType = Literal["bool", "int", "float", "string", "strings", "string_pairs"]
Value = bool | int | float | str | list[str] | list[list[str]] | None

CAPI = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Option:
    """One option. It has choices only if it is a string, and limits only if it is an int."""

    name: str
    type: ValueType
    optional: bool
    default: Value
    help: str
    choices: tuple[str, ...]
    limits: tuple[int, int] | None

    @property
    def description(self) -> str:
        """The help text, followed by the default if there is one."""
        if self.default in (None, "", []):
            return self.help
        return f"{self.help} Default: {json.dumps(self.default, ensure_ascii=False)}."


@dataclass(frozen=True)
class Kind:
    """The options that one constructor takes, such as "encode"."""

    name: str
    options: tuple[Option, ...]


def camel_case(name: str) -> str:
    """Turns max_length into MaxLength."""
    return "".join(word.capitalize() for word in name.split("_"))


def _option(item: dict[str, Any]) -> Option:
    return Option(
        name=item["name"],
        type=item["type"],
        optional=item["optional"],
        default=item["default"],
        help=item["help"],
        choices=tuple(item.get("choices", ())),
        limits=(item["min"], item["max"]) if "min" in item else None,
    )


def load(text: str) -> list[Kind]:
    """Reads what `textmill options` prints."""
    return [Kind(name, tuple(map(_option, items))) for name, items in json.loads(text).items()]


def choice_types(kinds: list[Kind]) -> dict[tuple[str, tuple[str, ...]], str]:
    """Names a type for each option's name and choices, so that kinds share their enums.

    If a later kind gives other choices to the same name, its type starts with the kind.
    """
    types: dict[tuple[str, tuple[str, ...]], str] = {}
    for kind in kinds:
        for option in kind.options:
            if option.choices:
                name = camel_case(option.name)
                prefix = camel_case(kind.name) if name in types.values() else ""
                types.setdefault((option.name, option.choices), prefix + name)
    return types


def main(render: Callable[[list[Kind]], dict[Path, str]]) -> None:
    """Writes the files that `render` gives, or with --check fails if they differ from it."""
    parser = argparse.ArgumentParser(
        description="Generates typed options from what `textmill options` pipes in."
    )
    parser.add_argument("--check", action="store_true", help="only say whether they are current")
    check = parser.parse_args().check
    for path, text in render(load(sys.stdin.read())).items():
        if not check:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is out of date. Run: textmill options | python3 {sys.argv[0]}")
