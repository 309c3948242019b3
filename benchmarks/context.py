"""What document context does to F1 and to calibration.

python -m benchmarks.context DATA [MODEL ...] [--split dev]
"""

import argparse
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import mean

import tfner
from benchmarks.accuracy import calibration_error
from benchmarks.genres import Labelled, names, read_genres, score_documents
from benchmarks.systems import OURS


def f1(labelled: list[Labelled], documents: list[tfner.Document]) -> float:
    found = ([(e.start, e.end, e.label) for e in d.entities] for d in documents)
    return 100 * score_documents(labelled, found).f1


def calibration(labelled: list[Labelled], documents: list[tfner.Document]) -> float:
    pairs = []
    for (text, spans), document in zip(labelled, documents, strict=True):
        gold = set(names(text, spans))
        for e in document.entities:
            pairs += [(e.score, name in gold) for name in names(text, [(e.start, e.end, e.label)])]
    return calibration_error(pairs)


def print_row(title: str, values: Iterable[float], digits: int) -> None:
    values = list(values)
    print(f"| {title} |", *(f"{x:.{digits}f} |" for x in (*values, mean(values))), flush=True)


def measure(model: str, genres: Mapping[str, list[Labelled]], threads: int | None) -> None:
    for context in ("sentence", "document"):
        tagger = tfner.load(model, context=context, threads=threads)
        runs = [(own, list(tagger.pipe(text for text, _ in own))) for own in genres.values()]
        print_row(f"{model}, {context}: F1", (f1(*run) for run in runs), 2)
        print_row(f"{model}, {context}: calibration error", (calibration(*run) for run in runs), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="*", default=OURS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    genres = read_genres(options.data, options.split)
    print("| |", *(f"{genre} |" for genre in (*genres, "mean")))
    for model in options.models:
        measure(model, genres, options.threads)


if __name__ == "__main__":
    main()
