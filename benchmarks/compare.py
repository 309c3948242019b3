"""Our English models beside spaCy's: accuracy, speed, latency, cold start, memory and size.

python -m benchmarks.compare DATA [--systems NAME ...] [--plot docs/f1-and-speed.svg]

Needs Linux, two idle cores, and the spaCy models that it is asked to run. TRF_PACKAGES may name
a folder that holds torch and spacy-curated-transformers, so that only trf pays to import them.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks import accuracy
from benchmarks.speed import COSTS, Figures, table, time_all, workloads
from benchmarks.systems import OURS, PEERS
from benchmarks.test_sets import TEST_SETS

_ACCURACY = [
    *((f"{name} tokens", f"{name}, tokens") for name in accuracy.BY_TOKENS),
    *((f"{name} raw", f"{name}, raw") for name in TEST_SETS),
]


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
    results = time_all(workloads(options.systems, options.data), options.rounds)
    for name, figures in results.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            figures |= pool.submit(accuracy.measure, name, options.data).result()
    scores = [(key, f"F1, {title}", ".2%") for key, title in _ACCURACY]
    rows = [*scores, ("calibration", "Calibration error", ".3f"), *COSTS]
    print("\n".join(table(results, rows)).replace("%", ""))
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
