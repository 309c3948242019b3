"""The cost of a token as one document grows, and the memory that a long stream takes.

python -m benchmarks.scaling DATA
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import tfner
from benchmarks.systems import OURS
from tfner.languages import get_language


def lines(data: Path, megabytes: int) -> Iterator[str]:
    size = 0
    for path in cycle(sorted((data / "model-labelled").glob("*.jsonl"))):
        with path.open(encoding="utf-8") as file:
            for record in file:
                line = json.loads(record)["text"] + "\n"
                size += len(line.encode())
                if size > megabytes * 1e6:
                    return
                yield line


def stream(data: Path, megabytes: int) -> float:
    command = [sys.executable, "-m", "tfner", "tag", "--lines", "--model", "twinet-ontonotes"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, encoding="utf-8"
    ) as process:
        assert process.stdin
        process.stdin.writelines(lines(data, megabytes))
    assert process.returncode == 0
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    if not any(data.glob("model-labelled/*.jsonl")):
        parser.error(f"{data} has no model-labelled text")
    print(f"Streaming 100 MB with Twinet: {stream(data, 100):.0f} MB at the peak", flush=True)
    for name in OURS:
        tagger = tfner.load(name, threads=1)
        for megabytes in (1, 10):
            text = "".join(lines(data, megabytes))
            started = time.perf_counter()
            tagger(text)
            cost = (time.perf_counter() - started) / len(get_language("en").tokenize(text))
            print(
                f"{name}, one document of {megabytes} MB: {1e6 * cost:.1f} µs a token", flush=True
            )


if __name__ == "__main__":
    main()
