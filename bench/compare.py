"""Runs textmill and its peers in turn on the same work, and prints a Markdown table."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from contenders import Contender, Figures
from works import Work, all_works

COLUMNS = [
    "",
    "MB/s",
    "Second pass",
    "Load, ms",
    "Memory, MB",
    "First row's lead",
    "Target",
    "Rows that differ",
]
# A peer that is wrong more often than this is listed, but is not the one to beat.
MOST_DIFFERING = 1 / 1000


def compare_rows(work: Work, settings: dict[str, str]) -> dict[str, tuple[int, int] | None]:
    """How many rows differ from textmill's, and of how many; None for a peer that fails."""
    results: dict[str, tuple[int, int] | None] = {}
    ours = None
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/digests.npy"
        for contender in filter(lambda contender: contender.gives_rows, work.contenders):
            is_ours = contender.name.startswith("textmill")
            if ours is None and not is_ours:
                break
            try:
                contender.run(settings, file)
            except subprocess.CalledProcessError as error:
                if is_ours:
                    raise
                print(
                    f"{work.name}: {contender.name}: {error.stderr.splitlines()[-1]}",
                    file=sys.stderr,
                )
                results[contender.name] = None
                continue
            digests = np.load(file)
            ours = digests if ours is None else ours
            results[contender.name] = (int(np.sum(digests != ours)), len(ours))
    return results


def verdict(contender: Contender, lead: float, exact: bool) -> str:
    if contender.at_least and exact:
        return (
            f"at least {contender.at_least:g}x: {'met' if lead >= contender.at_least else 'MISSED'}"
        )
    if contender.at_most:
        return (
            f"at most {contender.at_most:.3g}x: {'met' if lead <= contender.at_most else 'MISSED'}"
        )
    return ""


def memory_verdict(contender: Contender, pairs: list[tuple[Figures, Figures]]) -> str:
    if not contender.memory_times:
        return ""
    met = all(
        run["memory_bytes"] >= contender.memory_times * ours["memory_bytes"] for run, ours in pairs
    )
    return f"; 1/{contender.memory_times:g} of its memory: {'met' if met else 'MISSED'}"


def figure_cells(runs: list[Figures], megabytes: float) -> list[str]:
    def cell(name: str, scale: float, invert: bool = False) -> str:
        if any(name not in run for run in runs):
            return ""
        value = median(run[name] for run in runs)
        value = scale / value if invert else scale * value
        return f"{value:,.0f}" if value >= 20 else f"{value:.1f}"

    return [
        cell("seconds", megabytes, invert=True),
        cell("second_seconds", megabytes, invert=True),
        cell("load_seconds", 1e3),
        cell("memory_bytes", 1e-6),
    ]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells + [""] * (len(COLUMNS) - len(cells))) + " |", flush=True)


def run_work(work: Work, rounds: int) -> None:
    settings = work.settings()
    differing = compare_rows(work, settings)
    able = [each for each in work.contenders if differing.get(each.name, ()) is not None]
    runs: dict[str, list[Figures]] = {contender.name: [] for contender in able}
    for _ in range(rounds):
        for contender in able:
            runs[contender.name].append(contender.measure(settings))

    print_row([f"**{work.name}**"])
    first = runs[able[0].name]
    for contender in work.contenders:
        if contender.name not in runs:
            print_row([contender.name, "cannot load it"])
            continue
        if contender.shown:
            for name in contender.shown:
                value = median(run[name] for run in runs[contender.name])
                print_row([f"{contender.name}: {name} = {value:.3g}"])
            continue
        own = settings | contender.settings
        megabytes = Path(own.get("FILE") or own["ROWS"]).stat().st_size / 1e6
        cells = [contender.name, *figure_cells(runs[contender.name], megabytes)]
        if contender is not able[0]:
            pairs = list(zip(runs[contender.name], first, strict=True))
            if "ROWS" not in contender.settings and any(
                len({run.get("tokens"), ours.get("tokens")} - {None}) > 1 for run, ours in pairs
            ):
                sys.exit(f"{work.name}: {contender.name} gave another number of tokens")
            leads = sorted(run["seconds"] / ours["seconds"] for run, ours in pairs)
            wrong, rows = differing.get(contender.name) or (0, 0)
            cells += [
                f"{median(leads):.3g}x ({leads[0]:.3g} to {leads[-1]:.3g})",
                verdict(contender, median(leads), wrong <= rows * MOST_DIFFERING)
                + memory_verdict(contender, pairs),
                f"{wrong:,}" if rows else "",
            ]
        print_row(cells)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run.sh", description=__doc__)
    parser.add_argument(
        "filter", nargs="?", default="", help="a regex for the names of the works to run"
    )
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print_row(COLUMNS)
    print_row(["---"] + ["---:"] * 5 + ["---", "---:"])
    try:
        for work in all_works():
            if re.search(arguments.filter, work.name, re.IGNORECASE):
                run_work(work, arguments.rounds)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stderr}")


if __name__ == "__main__":
    main()
