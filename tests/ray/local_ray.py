"""The one place that starts Ray for the tests and the benchmarks."""

import logging
import socket

import ray


def start_ray() -> None:
    """A local Ray with two workers."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RuntimeError("this must run under tests/ray/isolated.sh")
    ray.init(
        address="local",
        num_cpus=2,
        num_gpus=0,
        include_dashboard=False,
        object_store_memory=1 << 30,
        log_to_driver=False,
        logging_level=logging.ERROR,
    )
    ray.data.DataContext.get_current().enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
