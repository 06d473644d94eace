"""Times one Python call in a process of its own, and prints its figures as JSON.

Usage: worker.py MODULE.FUNCTION [DIGESTS]. With DIGESTS it writes a checksum of each row there.
"""

import importlib
import json
import sys
import time
import zlib
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np

from peers.calls import Call

# A second pass is timed only after a first that was this quick.
QUICK_SECONDS = 1.0


def peak_bytes() -> int:
    status = Path("/proc/self/status").read_text(encoding="ascii")
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def digest(row: Any) -> int:
    return zlib.crc32(row.encode() if isinstance(row, str) else np.array(row, np.int32).tobytes())


def time_pass(call: Call, model: Any) -> float:
    start = time.perf_counter()
    deque(call.run(model, call.inputs), maxlen=0)
    return time.perf_counter() - start


def measure(call: Call) -> dict[str, float]:
    Path("/proc/self/clear_refs").write_text("5", encoding="ascii")  # Resets the peak.
    memory_before = peak_bytes()
    start = time.perf_counter()
    model = call.load()
    figures = {"load_seconds": time.perf_counter() - start, "seconds": time_pass(call, model)}
    figures["memory_bytes"] = peak_bytes() - memory_before
    if figures["seconds"] < QUICK_SECONDS:
        figures["second_seconds"] = time_pass(call, model)
    return figures


def main() -> None:
    module, function = sys.argv[1].split(".")
    call: Call = getattr(importlib.import_module(f"peers.{module}"), function)()
    if len(sys.argv) > 2:
        outputs = call.run(call.load(), call.inputs)
        np.save(sys.argv[2], [digest(row) for output in outputs for row in call.rows_of(output)])
    else:
        print(json.dumps(measure(call)))


if __name__ == "__main__":
    main()
