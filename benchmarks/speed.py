"""Speed from raw text beside spaCy, and how near our models come to the machine's matrix peak.

python -m benchmarks.speed DATA [--systems NAME ...] [--rounds 3]

Needs Linux, two idle cores, and the spaCy models that it is asked to run.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import matrix_peak
from benchmarks.systems import CHINESE, OURS, PEERS, is_peer, language_of, megabytes
from benchmarks.test_sets import TEST_SETS, detokenized
from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence

Figures = dict[str, float]

_SLOW = "en_core_web_trf"  # timed once, on a fortieth of the text
COSTS = [
    ("speed", "Tokens/s, 1 core", ",.0f"),
    ("speed_2", "Tokens/s, 2 cores", ",.0f"),
    ("latency", "One sentence, ms", ".2f"),
    ("cold_start", "Cold start, s", ".2f"),
    ("memory", "Peak memory, MB", ",.0f"),
    ("size", "Size, MB", ".0f"),
]
_RIVALS = [
    ("twinet-ontonotes", "en_core_web_sm"),
    ("brnn-cnn-ontonotes", "en_core_web_lg"),
    CHINESE,
]


def workload(data: Path, language: str, step: int = 1) -> dict[str, Any]:
    """Texts to tag in one stream, and sentences of 20 tokens to tag one at a time."""
    if language == "zh":
        texts = (sentence.text for sentence in read_corpus(data / "peoples-daily/dev.jsonl"))
        everything = [Sentence.from_tokens("".join(text.split()), []) for text in texts]
        sentences, others = everything[::2][::step], everything[1::2]
    else:
        sentences = list(map(detokenized, read_corpus(data / "ontonotes-wsj/train")[::step]))
        others = [detokenized(s) for s in TEST_SETS["ontonotes-wsj"].read(data)]
    return {
        "texts": [sentence.text for sentence in sentences],
        "tokens": sum(len(sentence.tokens) for sentence in sentences),
        "warm_up": [sentence.text for sentence in others if len(sentence.tokens) > 20][:100],
        "sentences": [sentence.text for sentence in others if len(sentence.tokens) == 20],
    }


def time_once(name: str, work: dict[str, Any]) -> Figures:
    def run(cores: int) -> Figures:
        command = [sys.executable, "-m", "benchmarks.timing", name, str(cores)]
        return dict(json.loads(subprocess.check_output(command, input=json.dumps(work), text=True)))

    # In one process spaCy uses one core.
    return run(1) if is_peer(name) else run(1) | {"speed_2": run(2)["speed"]}


def time_all(works: dict[str, dict[str, Any]], rounds: int) -> dict[str, Figures]:
    """The systems take turns, so that a change in the machine's pace falls on all of them."""
    runs: dict[str, list[Figures]] = {name: [] for name in works}
    for number in range(rounds):
        for name, work in works.items():
            if name != _SLOW or not number:
                runs[name].append(time_once(name, work))
    return {
        name: {key: median(run[key] for run in own) for key in own[0]} | {"size": megabytes(name)}
        for name, own in runs.items()
    }


def workloads(names: Sequence[str], data: Path) -> dict[str, dict[str, Any]]:
    kinds = {name: (language_of(name), 40 if name == _SLOW else 1) for name in names}
    works = {kind: workload(data, *kind) for kind in set(kinds.values())}
    return {name: works[kind] for name, kind in kinds.items()}


def table(results: dict[str, Figures], rows: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    def row(*cells: str) -> str:
        return f"| {' | '.join(cells)} |"

    yield row("", *results)
    yield row(*["---"] * (len(results) + 1))
    for key, title, style in rows:
        yield row(title, *(format(f[key], style) if key in f else "-" for f in results.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    default = [*OURS, *(name for name in PEERS if name != _SLOW), *CHINESE]
    parser.add_argument("--systems", nargs="+", default=default, help="or model folders")
    parser.add_argument("--rounds", type=int, default=3, help="the median of these is shown")
    options = parser.parse_args()
    works = workloads(options.systems, options.data)
    results, peaks = time_all(works, options.rounds), matrix_peak.peaks()
    for name, figures in results.items():
        if is_peer(name):
            continue
        figures["scaling"] = figures["speed_2"] / figures["speed"]
        if rival := results.get(dict(_RIVALS).get(name, PEERS[0])):
            figures["times"] = figures["speed"] / rival["speed"]
            figures["latency_share"] = figures["latency"] / rival["latency"]
        counts = matrix_peak.operations_per_token(name, works[name])
        figures |= {kind: count / 1e6 for kind, count in counts.items()}
        figures["share"] = figures["speed"] * sum(counts[kind] / peaks[kind] for kind in peaks)
    derived = [
        ("times", "Times spaCy's speed", ".2f"),
        ("scaling", "Two cores over one", ".2f"),
        ("latency_share", "One sentence, of spaCy's time", ".2f"),
        ("int8", "Million int8 operations a token", ".2f"),
        ("float32", "Million float32 operations a token", ".2f"),
        ("share", "Share of the matrix peak", ".0%"),
    ]
    print(*table(results, COSTS + derived), sep="\n")
    print("Peak:", *(f"{peak / 1e9:.0f} G operations/s in {kind}." for kind, peak in peaks.items()))


if __name__ == "__main__":
    main()
