"""Times one system in a process of its own, for speed.py: NAME CORES, and JSON on stdin."""

import json
import sys
import time
from collections.abc import Callable
from statistics import median

from benchmarks.systems import hide_torch, load, peak_megabytes, pin


def main() -> None:
    name, cores = sys.argv[1], int(sys.argv[2])
    # On one core, CPU time is the time that passes, less what other programs took.
    clock = time.process_time if cores == 1 else time.perf_counter

    def seconds(function: Callable[..., object], *arguments: object) -> float:
        started = clock()
        function(*arguments)
        return clock() - started

    work = json.load(sys.stdin)
    pin(cores)
    hide_torch(name)
    started = time.perf_counter()
    system = load(name)
    system.tag(work["sentences"].pop())
    cold_start = time.perf_counter() - started
    system.pipe(work["warm_up"])  # the first long stream pays for imports, whatever its length
    # One pass, so that no system meets a text twice.
    speed = work["tokens"] / seconds(system.pipe, work["texts"])
    latency = median(seconds(system.tag, text) for text in work["sentences"])
    figures = {"speed": speed, "latency": 1000 * latency, "cold_start": cold_start}
    print(json.dumps(figures | {"memory": peak_megabytes()}))


if __name__ == "__main__":
    main()
