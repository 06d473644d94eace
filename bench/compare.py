"""Runs textmill and its peers in turn on the same work, and prints a Markdown table."""

import argparse
import re
import sys
import time
from pathlib import Path

from cases import INTERFACES, Case, Settings, resolve
from contenders import Figures, RunError, run_call, run_cpp, run_interface
from report import markdown
from results import Result, load_results, save_result
from trials import finalists, hold_trials
from works import all_cases


def input_bytes(settings: Settings) -> int:
    files = [settings["SIZE_OF"]] if "SIZE_OF" in settings else []
    files = files or [settings[name] for name in ("ROWS", "SECOND", "FILE") if name in settings]
    return sum(Path(file).stat().st_size for file in files)


def measure(case: Case, rounds: int) -> Result:
    settings = resolve({"JOB": case.job, **case.settings})
    trials = hold_trials(case, settings)
    ours: dict[str, list[Figures]] = {name: [] for name in INTERFACES if case.has(name)}
    peers: dict[str, list[Figures]] = {}
    for _ in range(min(rounds, 1) if case.once else rounds * case.repeats):
        for interface, runs in ours.items():
            runs.append(run_interface(interface, case, settings))
        for peer in (trial.peer for trial in finalists(trials)):
            peers.setdefault(peer.name, []).append(run_call(peer, settings, case.cores))
        if other := case.variant:
            figures = run_cpp(settings | resolve(other.settings), other.cores)
            peers.setdefault(other.name, []).append(figures)
    counts = {name: run["count"] for name, runs in ours.items() for run in runs if "count" in run}
    if len(set(counts.values())) > 1:
        raise RunError(f"the interfaces did not do the same work: {counts}")
    return Result(
        input_bytes(settings),
        ours,
        peers,
        {trial.peer.name: trial.differing for trial in trials if not trial.exact},
        {trial.peer.name: trial.outcome() for trial in trials},
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run.sh", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help='a regex for "section: case"')
    parser.add_argument("--rounds", type=int, default=3, help="0 only compares the outputs")
    parser.add_argument("--all", action="store_true", help="include the cases that take long")
    arguments = parser.parse_args()
    chosen = {
        key: case
        for key, case in all_cases().items()
        if re.search(arguments.filter, key, re.IGNORECASE) and (arguments.all or not case.slow)
    }
    if not chosen:
        parser.error("no case matches the filter")
    failed = []
    for key, case in chosen.items():
        start = time.monotonic()
        try:
            result = measure(case, arguments.rounds)
        except RunError as error:
            failed.append(f"{key}: {error}")
            continue
        if arguments.rounds:
            save_result(key, result)
        print(f"{time.monotonic() - start:5.1f} s  {key}", file=sys.stderr)
    print(markdown(chosen, load_results()))
    sys.exit("\n".join(failed) or None)


if __name__ == "__main__":
    main()
