"""Runs the programs that are timed. Each run is a new process, pinned to its cores."""

import functools
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cases import COMMAND, CPP, GO, PYTHON, RUST, C, Call, Case, Settings

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
RAY_TESTS = BENCH.parent / "tests/ray"

DRIVERS = {C: "bin/textmill_bench_c", RUST: "rust/release/examples/bench", GO: "bench/go"}
# How each worker's Python is started.
ENVIRONMENTS: dict[str, list[str | Path]] = {
    "venv": [sys.executable],
    "apart": ["env", f"PYTHONPATH={BUILD / 'peers'}", sys.executable],
    "torch": [BUILD / "torch/bin/python"],
    "ray": ["env", f"PYTHONPATH={RAY_TESTS}", RAY_TESTS / "isolated.sh", sys.executable],
}
ONE_THREAD = {
    **dict.fromkeys(("RAYON_NUM_THREADS", "POLARS_MAX_THREADS", "OMP_NUM_THREADS"), "1"),
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}

Figures = dict[str, float]


class RunError(Exception):
    """A contender failed."""


def last_cores(count: int) -> list[int]:
    return sorted(os.sched_getaffinity(0))[-count:]


def pinned(command: Sequence[str | Path], cores: int) -> list[str | Path]:
    return ["taskset", "--cpu-list", ",".join(map(str, last_cores(cores))), *command]


def variables(settings: Settings) -> dict[str, str]:
    return {f"BENCH_{name}": value for name, value in settings.items()}


def run(
    command: Sequence[str | Path], settings: Settings, cores: int, output: int = subprocess.PIPE
) -> str:
    environment = os.environ | variables(settings)
    done = subprocess.run(
        pinned(command, cores), env=environment, stdout=output, stderr=subprocess.PIPE, text=True
    )
    if done.returncode != 0:
        raise RunError(f"{' '.join(map(str, command))}: {done.stderr}")
    return done.stdout


def run_cpp(settings: Settings, cores: int) -> Figures:
    flags = [f"filter=^BM_{settings['JOB']}(/|$)", "format=json", "min_time=0.000001"]
    command = [str(BUILD / "bin/textmill_bench"), *(f"--benchmark_{flag}" for flag in flags)]
    figures = json.loads(run(command, settings, cores))["benchmarks"][0]
    numbers = {name: value for name, value in figures.items() if isinstance(value, float)}
    return numbers | {"seconds": figures["real_time"] / 1000}


def run_command(case: Case, settings: Settings) -> Figures:
    """The time to start and load any tokenizer is that of another run, on no input."""

    def seconds_of(arguments: Sequence[str]) -> float:
        command = [str(BUILD / "bin/textmill"), *(settings.get(word, word) for word in arguments)]
        start = time.perf_counter()
        run(command, {}, case.cores, subprocess.DEVNULL)
        return time.perf_counter() - start

    loads = "TOKENIZER" in settings
    idle = ["encode", "--tokenizer", "TOKENIZER"] if loads else ["clean"]
    start = min(seconds_of([*idle, os.devnull]) for _ in range(2))
    return {"load_seconds": start if loads else 0, "seconds": seconds_of(case.command) - start}


@functools.cache
def worker(environment: str, imports: tuple[str, ...]) -> subprocess.Popen[str]:
    """It ends with this process, when its input is closed."""
    return subprocess.Popen(
        pinned([*ENVIRONMENTS[environment], BENCH / "worker.py", *imports], 1),
        env=os.environ | ONE_THREAD,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def run_call(call: Call, settings: Settings, cores: int, **trial: Any) -> Figures:
    """With `trial`, the arguments of that function in worker.py, it runs one instead of timing."""
    process = worker(call.environment, call.imports)
    assert process.stdin and process.stdout
    request = {"variables": variables(settings), "cores": last_cores(cores), "trial": trial}
    print(json.dumps(request | {"function": call.function}), file=process.stdin, flush=True)
    answer = json.loads(process.stdout.readline())
    if "OUT" in settings:
        shutil.rmtree(settings["OUT"], ignore_errors=True)
    if "error" in answer:
        raise RunError(f"{call.name}: {answer['error']}")
    return dict(answer)


def run_interface(interface: str, case: Case, settings: Settings) -> Figures:
    if interface == PYTHON and case.python:
        return run_call(case.python, settings, case.cores)
    if interface == CPP:
        figures = run_cpp(settings, case.cores)
    elif interface == COMMAND:
        figures = run_command(case, settings)
    else:
        figures = json.loads(run([BUILD / DRIVERS[interface]], settings, case.cores))
    if "OUT" in settings:
        shutil.rmtree(settings["OUT"])
    return figures
