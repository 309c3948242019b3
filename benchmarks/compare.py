"""Our English models beside spaCy's: accuracy, speed, latency, cold start, memory and size.

python -m benchmarks.compare DATA [--systems NAME ...] [--plot docs/f1-and-speed.svg]

Needs Linux, two idle cores, and the spaCy models that it is asked to run. TRF_PACKAGES may name
a folder that holds torch and spacy-curated-transformers, so that only trf pays to import them.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from benchmarks import accuracy
from benchmarks.systems import OURS, PEERS, megabytes
from benchmarks.test_sets import TEST_SETS, detokenized
from tfner.corpus.reading import read_corpus

Figures = dict[str, float]

_SLOW = "en_core_web_trf"  # timed once, on a fortieth of the text
_ACCURACY = [
    *((f"{name} tokens", f"{name}, tokens") for name in accuracy.BY_TOKENS),
    *((f"{name} raw", f"{name}, raw") for name in TEST_SETS),
]
_COSTS = [
    ("speed", "Tokens/s, 1 core", ",.0f"),
    ("speed_2", "2 cores", ",.0f"),
    ("latency", "One sentence, ms", ".2f"),
    ("cold_start", "Cold start, s", ".2f"),
    ("memory", "Peak MB", ",.0f"),
    ("size", "Size, MB", ".0f"),
]


def workload(data: Path, step: int) -> str:
    sentences = read_corpus(data / "ontonotes-wsj/train")[::step]
    short = [s for s in TEST_SETS["ontonotes-wsj"].read(data) if len(s.tokens) == 20]
    work = {
        "texts": [detokenized(sentence).text for sentence in sentences],
        "tokens": sum(len(sentence.tokens) for sentence in sentences),
        "sentences": [detokenized(sentence).text for sentence in short],
    }
    return json.dumps(work)


def time_once(name: str, work: str) -> Figures:
    def run(cores: int) -> Figures:
        command = [sys.executable, "-m", "benchmarks.timing", name, str(cores)]
        return dict(json.loads(subprocess.check_output(command, input=work, text=True)))

    return run(1) | {"speed_2": run(2)["speed"]}


def time_all(names: Sequence[str], data: Path, rounds: int) -> dict[str, Figures]:
    """The systems take turns, so that a change in the machine's pace falls on all of them."""
    works = {step: workload(data, step) for step in (1, 40)}
    runs: dict[str, list[Figures]] = {name: [] for name in names}
    for number in range(rounds):
        for name in names:
            if name != _SLOW or not number:
                runs[name].append(time_once(name, works[40 if name == _SLOW else 1]))
    return {
        name: {key: median(run[key] for run in own) for key in own[0]} | {"size": megabytes(name)}
        for name, own in runs.items()
    }


def tables(results: dict[str, Figures]) -> Iterator[str]:
    def row(*cells: str) -> str:
        return f"| {' | '.join(cells)} |"

    yield row("", *results)
    yield row(*["---"] * (len(results) + 1))
    rows = [(key, f"F1, {title}", 100, ".2f") for key, title in _ACCURACY]
    rows.append(("calibration", "Calibration error", 1, ".3f"))
    rows += [(key, title, 1, style) for key, title, style in _COSTS]
    for key, title, scale, style in rows:
        own = (format(scale * f[key], style) if key in f else "-" for f in results.values())
        yield row(title, *own)


def plot(results: dict[str, Figures], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, test_set in zip(figure.subplots(1, 2), accuracy.BY_TOKENS, strict=True):
        for name, figures in results.items():
            point = figures["speed"], 100 * figures[f"{test_set} raw"]
            ours = name not in PEERS
            axes.scatter(*point, color="#1565c0" if ours else "#777", marker="o" if ours else "s")
            label = name.removesuffix("-ontonotes").replace("en_core_web_", "spaCy ")
            axes.annotate(label, point, (0, 6), textcoords="offset points", ha="center")
        axes.set(xscale="log", xlabel="tokens/s on one core", ylabel="F1", title=test_set)
        axes.margins(0.15)
        axes.grid(alpha=0.25)
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--systems", nargs="+", default=[*OURS, *PEERS], help="or model folders")
    parser.add_argument("--rounds", type=int, default=3, help="the median of these is shown")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    results = time_all(options.systems, options.data, options.rounds)
    for name, figures in results.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            figures |= pool.submit(accuracy.measure, name, options.data).result()
    print(*tables(results), sep="\n")
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
