"""The fenced blocks of the README and the docs."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)

# Lines that build or install, and so take minutes, with the step of .ci/run that does the same.
RUN_ELSEWHERE = {
    "examples/quickstart.sh": "examples/quickstart.sh",
    "tests/run.sh": "tests/run.sh",
    "cmake --preset release && cmake --build build": "tests/embed/run.sh",
    "sudo cmake --install build": "tests/embed/run.sh",
    "cpack --config build/CPackConfig.cmake -B dist": "tests/embed/run.sh",
    "include(FetchContent)": "tests/embed/run.sh",
    "FetchContent_Declare(textmill GIT_REPOSITORY URL_OF_THIS_REPOSITORY GIT_TAG COMMIT)": (
        "tests/embed/run.sh"
    ),
    "FetchContent_MakeAvailable(textmill)": "tests/embed/run.sh",
    "cmake/install_packages.sh build": "capi/python/run_tests.sh",
    "python3 -m venv .venv && .venv/bin/pip install '.[hub,parquet]'": "capi/python/run_tests.sh",
    "cargo add textmill --git URL_OF_THIS_REPOSITORY": "capi/rust/check.sh",
    "go mod edit -require textmill@v0.0.0 -replace textmill=PATH_OF_THE_CHECKOUT/capi/go": (
        "capi/go/check.sh"
    ),
}


class Snippet(NamedTuple):
    page: Path
    line: int
    language: str
    text: str

    def commands(self):
        return [line.partition(" #")[0].strip() for line in self.text.splitlines()]

    def code(self):
        """The text, with a blank for each line that is run elsewhere."""
        lines = zip(self.text.splitlines(), self.commands(), strict=True)
        return "".join(("" if bare in RUN_ELSEWHERE else line) + "\n" for line, bare in lines)


def _snippets_of(page):
    text = page.read_text(encoding="utf-8")
    blocks = list(FENCED.finditer(text))
    assert text.count("```") == 2 * len(blocks), f"{page} has a block that was not understood"
    return [Snippet(page, text.count("\n", 0, at.start(3)) + 1, at[2], at[3]) for at in blocks]


SNIPPETS = [snippet for page in PAGES for snippet in _snippets_of(page)]


def written_in(*languages):
    return [snippet for snippet in SNIPPETS if snippet.language in languages]
