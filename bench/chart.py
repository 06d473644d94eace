"""Prints the chart of docs/speed.svg from the saved figures: Python beside the fastest peer."""

from html import escape

from cases import PYTHON
from report import Row, number
from results import load_results
from tokenizer_works import HEADLINES
from works import all_cases

WIDTH, LEFT, LONGEST_BAR = 820, 270, 390
TOP, BAR, STEP = 62, 15, 44
COLOURS = ("#1f6feb", "#9aa4af")


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def speeds_of(row: Row) -> dict[str, float]:
    peers = {row.peer: row.value(row.result.peers[row.peer])} if row.peer else {}
    return {"textmill": row.value(row.result.ours[PYTHON]), **peers}


def chart(groups: dict[str, dict[str, float]]) -> str:
    height = TOP + STEP * len(groups)
    scale = LONGEST_BAR / max(speed for speeds in groups.values() for speed in speeds.values())
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(16, 24, "textmill and the fastest exact peer, in MB/s", ' font-size="16"'),
        text(16, 42, "From Python, on one thread, in one pass over unseen text"),
    ]
    for place, (name, speeds) in enumerate(groups.items()):
        top = TOP + STEP * place
        parts.append(text(LEFT - 10, top + BAR + 4, name, ' text-anchor="end"'))
        for line, (library, speed) in enumerate(speeds.items()):
            y, length = top + line * (BAR + 1), speed * scale
            parts += [
                f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="{BAR}" '
                f'fill="{COLOURS[line]}"/>',
                text(LEFT + length + 6, y + BAR - 3, f"{number(speed)} {library}"),
            ]
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    results = load_results()
    cases = {key: case for key, case in all_cases().items() if key.startswith(f"{HEADLINES}: ")}
    rows = [Row(case, results[key]) for key, case in cases.items() if key in results]
    if not rows:
        raise SystemExit(f"run bench/run.sh '{HEADLINES}' first")
    print(chart({row.case.name: speeds_of(row) for row in rows}))


if __name__ == "__main__":
    main()
