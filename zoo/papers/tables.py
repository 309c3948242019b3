"""Scores as Markdown tables, beside those of Li et al. (2017) and of Lu, Li and Xu."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import mean, stdev
from typing import Any

from scipy.stats import ttest_ind

Run = dict[str, dict[str, Any]]  # an evaluation report for each split

# The published dev F1 and test F1, on the full corpus.
ROWS: dict[str, tuple[float | None, float | None]] = {
    "brnn-cnn-gold": (86.77, 88.92),
    "brnn-gold": (87.11, 88.91),
    "brnn-cnn-auto": (85.08, 87.21),
    "brnn-auto": (85.34, 87.10),
    "tree-lstm-auto": (84.84, 86.74),
    "sequential": (83.38, 84.40),
    "twinet": (None, 86.20),
    "twinet-chinese": (None, None),
}
GENRES = {"bc": 85.98, "bn": 90.96, "mz": 84.93, "nw": 89.18, "tc": 73.18, "wb": 80.39}
SEEDED = ("brnn-cnn-auto", "sequential")
_METRICS = ("precision", "recall", "f1")


def format_tables(results: dict[str, list[Run]]) -> str:
    parts = [_scores(results), _ordering(results)]
    if trees := results.get("brnn-cnn-auto"):
        parts.append(_genres(trees))
    if baseline := results.get("sequential"):
        rows = [
            (name, *(_cell(_values(baseline, split, metric)) for metric in _METRICS))
            for name, split in (("all", "test"), ("constituents only", "constituents"))
        ]
        parts.append(_table(("Sequential predictions", "Test P", "Test R", "Test F1"), rows))
    if trees and baseline and len(trees) > 1:
        samples = (_values(runs, "test", "f1") for runs in (trees, baseline))
        test = ttest_ind(*samples, equal_var=False, alternative="greater")
        parts.append(
            "Welch's one-tailed test that brnn-cnn-auto beats sequential: "
            f"t = {test.statistic:.2f}, p = {test.pvalue:.3f}, {len(trees)} seeds each."
        )
    return "\n\n".join(parts)


def _scores(results: dict[str, list[Run]]) -> str:
    header = ("Model", "Dev F1", "Test P", "Test R", "Test F1", "Paper dev F1", "Paper test F1")
    rows = [
        (
            name,
            _cell(_values(runs, "dev", "f1")),
            *(_cell(_values(runs, "test", metric)) for metric in _METRICS),
            *(f"{figure:.2f}" if figure else "-" for figure in ROWS[name]),
        )
        for name, runs in results.items()
    ]
    return _table(header, rows)


def _ordering(results: dict[str, list[Run]]) -> str:
    published = {name: figure for name in results if (figure := ROWS[name][1])}
    ours = {name: mean(_values(runs, "test", "f1")) for name, runs in results.items()}
    pairs = list(combinations(sorted(published, key=published.__getitem__, reverse=True), 2))
    swapped = [f"{low} over {high}" for high, low in pairs if ours[low] > ours[high]]
    held = sum(ours[high] > ours[low] for high, low in pairs)
    return f"The papers' order by test F1 holds for {held} of {len(pairs)} pairs." + (
        f" Reversed here: {'; '.join(swapped)}." if swapped else ""
    )


def _genres(runs: list[Run]) -> str:
    def rows() -> Iterator[tuple[str, ...]]:
        for genre in runs[0]["test"]["genres"]:
            ours = _cell([100 * run["test"]["genres"][genre]["f1"] for run in runs])
            yield genre, ours, str(GENRES.get(genre, "-"))

    return _table(("Genre", "brnn-cnn-auto test F1", "Paper"), list(rows()))


def _values(runs: list[Run], split: str, metric: str) -> list[float]:
    return [100 * run[split][metric] for run in runs]


def _cell(values: list[float]) -> str:
    return f"{mean(values):.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
