"""Profiles data that is full of markup, and reads the page as Chromium has parsed it.

Usage: check_page.py TEXTMILL
"""

import json
import subprocess
import sys
import tempfile
from html.parser import HTMLParser
from pathlib import Path

MARKUP = [
    "<script>document.title='ran'</script>",
    "<img src=missing.png onerror=alert(1)>",
    '"><iframe srcdoc=x></iframe>',
    "' onfocus='alert(1)' autofocus='",
    "</q></li></ul><a href=other.html>link</a>",
    "</style></title><svg onload=alert(1)>",
    "<!-- <plaintext>",
    "&lt;b&gt; &amp; &#60;",
]
FILE_NAME = '"><u onclick="x">&amp;.jsonl'
ELEMENTS = {
    *("html", "head", "meta", "title", "style", "body", "h1", "h2", "h3", "p", "b", "i", "q"),
    *("div", "span", "article", "header", "code", "dl", "dt", "dd", "figure", "figcaption"),
    *("details", "summary", "ul", "li", "small"),
}
ATTRIBUTES = {"lang", "charset", "name", "content", "http-equiv", "class", "style", "title", "open"}


class Page(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.elements: list[str] = []
        self.attributes: set[tuple[str, str | None]] = set()
        self.texts: list[tuple[str, str]] = []  # Each with the last element that opened.
        self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements.append(tag)
        self.attributes.update(attrs)

    def handle_data(self, data: str) -> None:
        self.texts.append((self.elements[-1] if self.elements else "", data))


def write_report(textmill: str, folder: Path) -> Path:
    """The markup is in the file's name, column names, nested names, texts, labels and classes."""
    names = {name: {name: name} for name in MARKUP}
    rows = [{"text": cell, "label": cell, **names} for cell in MARKUP]
    data = folder / FILE_NAME
    data.write_text("".join(json.dumps(row) + "\n" for row in rows * 2), encoding="utf-8")
    page = folder / "report.html"
    flags = ["--against", str(data), "--tokenizer", "examples/data/vocab.txt", "--max-length", "4"]
    subprocess.run([textmill, "profile", data, *flags, "--html", page], check=True)
    return page


def as_chromium_parses(page: Path) -> Page:
    command = [
        *("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run"),
        *("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"),
        f"--user-data-dir={page.parent / 'browser'}",
        *("--dump-dom", page.as_uri()),
    ]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    return Page(result.stdout)


def faults_of(page: Page) -> list[str]:
    faults = [f"the data made an element: {tag}" for tag in set(page.elements) - ELEMENTS]
    faults += [f"an attribute: {name}" for name, _ in page.attributes if name not in ATTRIBUTES]
    expected = [("h1", FILE_NAME), ("title", f"{FILE_NAME} · textmill profile")]
    for markup in MARKUP:
        expected += [("h3", markup), ("h3", f"{markup}.{markup}"), ("q", markup)]
    faults += [f"not shown as text: {each}" for each in expected if each not in page.texts]
    if not any(name == "title" and FILE_NAME in (value or "") for name, value in page.attributes):
        faults.append("no example names its file")
    style = "".join(text for tag, text in page.texts if tag == "style")
    return faults + [
        f"the style loads with {word}" for word in ("url(", "@import") if word in style
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        faults = faults_of(as_chromium_parses(write_report(sys.argv[1], Path(folder))))
    if faults:
        sys.exit("\n".join(faults))
    print("Markup stays text in Chromium.")


if __name__ == "__main__":
    main()
