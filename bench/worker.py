"""Runs the calls of bench/peers. Usage: worker.py [MODULE...]

It imports the modules once, and then answers each line of JSON on its input with one on its output.
Each call runs in a forked process, which has never loaded a tokenizer or seen any text.
"""

import gc
import importlib
import json
import math
import os
import sys
import time
import zlib
from collections import deque
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from peers.calls import Work, setting


def peak_bytes() -> int:
    status = Path("/proc/self/status").read_text(encoding="ascii")
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def digest(row: Any) -> int:
    return zlib.crc32(row.encode() if isinstance(row, str) else np.array(row, np.int32).tobytes())


def time_pass(work: Work, model: Any) -> float:
    start = time.perf_counter()
    deque(work.run(model, work.inputs), maxlen=0)
    return time.perf_counter() - start


def measure(work: Work) -> dict[str, float]:
    Path("/proc/self/clear_refs").write_text("5", encoding="ascii")  # Resets the peak.
    memory_before = peak_bytes()
    start = time.perf_counter()
    model = work.load()
    figures = {"load_seconds": time.perf_counter() - start, "seconds": time_pass(work, model)}
    figures["memory_bytes"] = peak_bytes() - memory_before
    if setting("SECOND_PASS"):
        figures["second_seconds"] = time_pass(work, model)
    return figures


def trial(work: Work, digests: str, most_seconds: float = math.inf) -> dict[str, float]:
    """Saves a checksum of each row in the file `digests`, unless the pass takes too long."""
    model = work.load()
    found: list[int] = []
    seconds, start = 0.0, time.process_time()
    for output in work.run(model, work.inputs):
        seconds += time.process_time() - start
        if seconds > most_seconds:
            return {"seconds": math.inf}
        found += map(digest, work.rows_of(output))
        del output
        start = time.process_time()
    np.save(digests, found)
    return {"seconds": seconds}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    os.environ.update(request["variables"])
    os.sched_setaffinity(0, request["cores"])
    module, function = request["function"].split(".")
    try:
        work = getattr(importlib.import_module(f"peers.{module}"), function)()
        gc.freeze()  # No collection shall walk through the modules or the input.
        return trial(work, **request["trial"]) if request["trial"] else measure(work)
    except BaseException as error:  # A panic in Rust is no Exception.
        return {"error": repr(error)}


def serve(answers: TextIO) -> None:
    for line in sys.stdin:
        if (child := os.fork()) == 0:
            print(json.dumps(answer(json.loads(line))), file=answers, flush=True)
            if "ray" in sys.modules:
                sys.modules["ray"].shutdown()
            os._exit(0)
        if (status := os.waitpid(child, 0)[1]) != 0:
            print(json.dumps({"error": f"it ended with status {status}"}), file=answers, flush=True)


def main() -> None:
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)  # Some libraries print.
        for module in sys.argv[1:]:
            importlib.import_module(module)
        gc.freeze()
        serve(answers)


if __name__ == "__main__":
    main()
