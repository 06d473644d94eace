"""Compares each peer's output with textmill's, and picks the peers to time.

A peer's trial is kept until its version, the settings or bench/peers change. textmill's, and one
that failed, is run each time.
"""

import hashlib
import json
import math
import sys
import tempfile
from dataclasses import dataclass
from typing import Any

import numpy as np

from cases import Call, Case, Settings
from contenders import BENCH, BUILD, RunError, run_call

FOLDER = BUILD / "bench/trials"
PINS = [*sorted(BENCH.glob("requirements*.txt")), BENCH.parent / "capi/python/requirements.txt"]
# A peer that is wrong more often than this is listed, but is not the one to beat.
MOST_DIFFERING = 1 / 1000
# A peer that takes this many times as long as the fastest exact one is out of the race.
CLEARLY_BEHIND = 1.4


@dataclass(frozen=True)
class Trial:
    peer: Call
    seconds: float = math.inf
    differing: float = 0  # The share of rows.
    error: str = ""

    @property
    def exact(self) -> bool:
        return self.differing <= MOST_DIFFERING

    def outcome(self) -> str:
        if self.seconds == math.inf:
            return self.error or "out of the race"
        return f"{self.seconds:.3g} s, differs on {self.differing:.2%} of rows"


def key_of(peer: Call, settings: Settings) -> str:
    packages = [module.split(".")[0].replace("_", "-") for module in peer.imports]
    pins = (pin for file in PINS for pin in file.read_text(encoding="utf-8").lower().splitlines())
    versions = [pin for pin in pins if pin.startswith(tuple(packages))]
    calls = [file.read_text(encoding="utf-8") for file in sorted(BENCH.glob("peers/*.py"))]
    text = json.dumps([peer.function, peer.environment, versions, calls, settings], sort_keys=True)
    return hashlib.sha256(text.replace(str(BUILD), "").encode()).hexdigest()[:16]


def try_peer(peer: Call, case: Case, settings: Settings, ours: Any, most_seconds: float) -> Trial:
    digests = FOLDER / f"{key_of(peer, settings)}.npy"
    record = digests.with_suffix(".json")
    if not record.exists():
        try:
            found = run_call(
                peer, settings, case.cores, digests=str(digests), most_seconds=most_seconds
            )
            record.write_text(json.dumps(found), encoding="utf-8")
        except RunError as error:
            print(f"left out: {error}", file=sys.stderr)
            return Trial(peer, error=str(error))
    saved = json.loads(record.read_text(encoding="utf-8"))
    if not digests.exists():
        return Trial(peer, **saved)
    theirs = np.load(digests)
    return Trial(peer, saved["seconds"], np.mean(ours != theirs) if len(ours) == len(theirs) else 1)


def hold_trials(case: Case, settings: Settings) -> list[Trial]:
    if not case.peers or not case.python:
        return []
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(suffix=".npy") as digests:
        run_call(case.python, settings, case.cores, digests=digests.name)
        ours = np.load(digests.name)
    trials: list[Trial] = []
    for peer in case.peers:
        best = min((trial.seconds for trial in trials if trial.exact), default=math.inf)
        trials.append(try_peer(peer, case, settings, ours, CLEARLY_BEHIND * best))
    if all(trial.error for trial in trials):
        raise RunError("; ".join(trial.error for trial in trials))
    return trials


def finalists(trials: list[Trial]) -> list[Trial]:
    """The exact peers that may be the fastest, or if none is exact, such others."""
    finished = [trial for trial in trials if trial.seconds < math.inf]
    running = [trial for trial in finished if trial.exact] or finished
    best = min((trial.seconds for trial in running), default=0)
    return [trial for trial in running if trial.seconds <= CLEARLY_BEHIND * best]
