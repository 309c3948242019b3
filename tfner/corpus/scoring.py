"""Exact-span precision, recall and F1."""

from collections.abc import Iterable
from dataclasses import dataclass

from tfner.text.spans import Span


@dataclass
class Score:
    gold: int = 0
    predicted: int = 0
    correct: int = 0

    def add(self, gold: Iterable[Span], predicted: Iterable[Span]) -> None:
        wanted, found = set(gold), set(predicted)
        self.gold += len(wanted)
        self.predicted += len(found)
        self.correct += len(wanted & found)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.gold + self.predicted, 1)

    def to_dict(self) -> dict[str, float]:
        return {
            "precision": self.correct / max(self.predicted, 1),
            "recall": self.correct / max(self.gold, 1),
            "f1": self.f1,
            "gold": self.gold,
            "predicted": self.predicted,
            "correct": self.correct,
        }


def score(gold: Iterable[Iterable[Span]], predicted: Iterable[Iterable[Span]]) -> Score:
    total = Score()
    for wanted, found in zip(gold, predicted, strict=True):
        total.add(wanted, found)
    return total
