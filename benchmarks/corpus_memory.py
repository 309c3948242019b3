"""The peak memory of `convert` and `evaluate` as a corpus grows.

python -m benchmarks.corpus_memory DATA
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

MEGABYTES = (10, 100)


def measure(*arguments: object) -> str:
    # A child's peak starts from its parent's size, so this script does not import tfner.
    command = [sys.executable, "-m", "tfner", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return f"{usage.ru_maxrss * 1024 / 1e6:.0f} MB, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"


def repeat(source: Path, target: Path, megabytes: int) -> None:
    """Writes the source's sentences, without comments, until the target has the size."""
    lines = source.read_bytes().splitlines(keepends=True)
    rows = b"".join(line for line in lines if not line.startswith(b"# "))
    copies, rest = divmod(megabytes * 10**6, len(rows))
    with target.open("wb") as file:
        file.writelines([rows] * copies)
        file.write(rows[:rest].rpartition(b"\n\n")[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        wsj, columns, records, copy = (
            Path(folder, name) for name in ("wsj.conll", "a.conll", "a.jsonl", "b.conll")
        )
        measure("convert", data / "ontonotes-wsj" / "train", wsj)
        model = ("--model", "twinet-ontonotes", "--threads", 1)
        commands = {
            "convert to JSON Lines": ("convert", columns, records, "--overwrite"),
            "convert that back": ("convert", records, copy, "--overwrite"),
            "evaluate --errors": ("evaluate", columns, "--errors", *model),
        }
        for megabytes in MEGABYTES:
            repeat(wsj, columns, megabytes)
            for name, arguments in commands.items():
                print(f"{megabytes} MB of columns, {name}: {measure(*arguments)}", flush=True)


if __name__ == "__main__":
    main()
