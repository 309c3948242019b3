"""How the user's labels stand to the base model's, as the examples show it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tfner.labels import CORE_MEANINGS, Schema
from tfner.text.spans import Span
from tfner.train.data.examples import Example

_SAME_SHARE, _SAME_COUNT = 0.8, 50  # for two labels to be one, whatever they are called


class Overlaps:
    """`old_spans` are those that the base model finds in the examples."""

    def __init__(self, examples: Sequence[Example], old_spans: Sequence[list[Span]]) -> None:
        both = [(e.spans or [], found) for e, found in zip(examples, old_spans, strict=True)]
        self._own = Counter(span.label for marked, _ in both for span in marked)
        self._old = Counter(span.label for _, found in both for span in found)
        pairs = [pair for marked, found in both for pair in _overlapping(marked, found)]
        self._any = Counter((own.label, old.label) for own, old in pairs)
        self._exact = Counter((own.label, old.label) for own, old in pairs if own[:2] == old[:2])

    @property
    def overlapped(self) -> set[str]:
        return {old for _, old in self._any}

    @property
    def forerunners(self) -> dict[str, str]:
        """For each of the user's labels, the old one that most often has the very same span."""
        return dict(pair for pair, _ in reversed(self._exact.most_common()))

    def rivals(self, old_labels: Sequence[str]) -> dict[str, str]:
        """The user's label for each old one that plainly marks the same things."""
        alike = {old: own for own, old in reversed(self._any) if self._are_alike(own, old)}
        by_name = {label.upper(): label for label in self._own}
        return alike | {old: by_name[old.upper()] for old in old_labels if old.upper() in by_name}

    def _are_alike(self, own: str, old: str) -> bool:
        # By their spelling alone: a CUSTOMER may be said to be a person, but few people are one.
        obvious = Schema()
        if obvious.meaning(own) == obvious.meaning(old) in CORE_MEANINGS:
            return True
        most = max(self._own[own], self._old[old])
        return self._any[own, old] >= max(_SAME_COUNT, _SAME_SHARE * most)


def _overlapping(marked: list[Span], found: list[Span]) -> Iterator[tuple[Span, Span]]:
    return ((a, b) for a in marked for b in found if a.start < b.end and b.start < a.end)
