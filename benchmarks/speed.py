"""Speed from raw text, beside spaCy in the same run, and how much the ratio varies.

python -m benchmarks.speed DATA [SYSTEM ...] [--text paragraphs] [--rounds 3]

Needs Linux, two idle cores, and the peers that it is asked to run.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.systems import BERT, CHINESE, LG, SM, SYSTEMS_HELP, TRF, is_peer, megabytes
from benchmarks.workloads import KINDS, Workload, workload

Figures = dict[str, float]

# In this order, each of our fast models runs next to the peer that it is compared with.
_SYSTEMS = ["twinet-english-minilm", "twinet-english", SM, "brnn-cnn-ontonotes", LG]
_RIVALS = {"brnn-cnn-ontonotes": LG, CHINESE[0]: CHINESE[1]}  # any other's is sm
_STEPS = {"twinet-english-minilm": 4, TRF: 20, BERT: 20}  # these get every nth text
_COLUMNS = [
    ("speed", "Tokens/s, 1 core", ",.0f"),
    ("speed_2", "2 cores", ",.0f"),
    ("latency", "One sentence, ms", ".2f"),
    ("cold_start", "Cold start, s", ".2f"),
    ("memory", "Peak memory, MB", ",.0f"),
]


def time_once(name: str, work: Workload) -> Figures:
    """In a new process, so that no cache has met the text."""

    def run(cores: int) -> Figures:
        command = [sys.executable, "-m", "benchmarks.timing", name, str(cores)]
        given = json.dumps(work._asdict())
        return dict(json.loads(subprocess.check_output(command, input=given, text=True)))

    return run(1) if is_peer(name) else {"speed_2": run(2)["speed"]} | run(1)


def times_rival(name: str, rounds: Sequence[dict[str, Figures]]) -> str:
    """Within each round, so that a change in the machine's pace falls on both."""
    rival = _RIVALS.get(name, SM)
    if is_peer(name) or rival not in rounds[0]:
        return "-"
    ratios = [own[name]["speed"] / own[rival]["speed"] for own in rounds]
    size = rival.rpartition("_")[2]
    return f"{median(ratios):.2f} times {size} ({min(ratios):.2f} to {max(ratios):.2f})"


def print_table(rounds: Sequence[dict[str, Figures]]) -> None:
    titles = [*(title for _, title, _ in _COLUMNS), "Size, MB", "Beside spaCy, 1 core"]
    print("|", *(f"| {title}" for title in titles), "|")
    print("| --- " * (len(titles) + 1) + "|")
    for name, first in rounds[0].items():
        cells = [
            format(median(own[name][key] for own in rounds), style) if key in first else "-"
            for key, _, style in _COLUMNS
        ]
        cells += f"{megabytes(name):.0f}", times_rival(name, rounds)
        print(f"| `{name}` | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("systems", nargs="*", default=_SYSTEMS, help=SYSTEMS_HELP)
    parser.add_argument("--text", choices=KINDS, default=KINDS[0])
    parser.add_argument("--rounds", type=int, default=3, help="the median of these is shown")
    options = parser.parse_args()
    works = {n: workload(options.data, options.text, _STEPS.get(n, 1)) for n in options.systems}
    whole = max(works.values(), key=lambda work: work.tokens)
    print(f"{options.text}: {len(whole.texts):,} texts, {whole.tokens:,} tokens\n", flush=True)
    print_table([{n: time_once(n, w) for n, w in works.items()} for _ in range(options.rounds)])


if __name__ == "__main__":
    main()
