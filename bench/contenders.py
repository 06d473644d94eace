"""The programs that are timed. Each run is a new process, pinned to its cores."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"

Figures = dict[str, float]


@dataclass(frozen=True)
class Contender:
    name: str
    command: list[str]
    settings: dict[str, str] = field(default_factory=dict)  # Override the work's.
    environment: dict[str, str] = field(default_factory=dict)
    cores: int = 1
    gives_rows: bool = False
    shown: tuple[str, ...] = ()  # Figures of its own, in place of the usual ones.
    # The work's first contender must be at least, or at most, this many times as fast.
    at_least: float | None = None
    at_most: float | None = None
    # It must take at least this many times the first contender's memory.
    memory_times: float | None = None

    def beaten(self, times: float = 1) -> Self:
        return replace(self, at_least=times)

    def with_memory_times(self, times: float) -> Self:
        return replace(self, memory_times=times)

    def within(self, share: float) -> Self:
        return replace(self, at_most=1 / (1 - share))

    def run(self, settings: dict[str, str], *arguments: str) -> str:
        """Raises CalledProcessError if the program fails."""
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[-self.cores :]))
        environment = {
            **os.environ,
            **dict.fromkeys(("RAYON_NUM_THREADS", "POLARS_MAX_THREADS", "OMP_NUM_THREADS"), "1"),
            "TOKENIZERS_PARALLELISM": "false",
            **{f"BENCH_{name}": value for name, value in (settings | self.settings).items()},
            **self.environment,
        }
        command = ["taskset", "--cpu-list", cores, *self.command, *arguments]
        return subprocess.run(
            command, env=environment, capture_output=True, text=True, check=True
        ).stdout

    def measure(self, settings: dict[str, str]) -> Figures:
        figures = json.loads(self.run(settings))
        if "benchmarks" in figures:
            figures = figures["benchmarks"][0]
            figures["seconds"] = figures["real_time"] / 1000
        return dict(figures)


def cpp(benchmark: str, name: str = "textmill, C++", cores: int = 1, **settings: str) -> Contender:
    """Google Benchmark may repeat only those benchmarks that keep no cache."""
    flags = [f"--benchmark_filter=^{benchmark}(/|$)", "--benchmark_format=json"]
    return Contender(name, [str(BUILD / "bin/textmill_bench"), *flags], settings, cores=cores)


def python(name: str, call: str, **environment: str) -> Contender:
    command = [sys.executable, str(BENCH / "worker.py"), call]
    return Contender(name, command, environment=environment, gives_rows=True)


def program(name: str, path: str) -> Contender:
    return Contender(name, [str(BUILD / path)])
