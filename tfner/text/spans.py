"""Labelled spans, and the move between character and token positions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Offsets = tuple[int, int]
SCORE_DIGITS = 4


class Span(NamedTuple):
    """A label on positions `start` to `end`, end exclusive."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Entity:
    """`document.text[start:end] == text`. `score` is the probability of this span and label."""

    text: str
    label: str
    start: int
    end: int
    score: float


def join_tokens(tokens: Sequence[str], separator: str = " ") -> tuple[str, list[Offsets]]:
    offsets = []
    position = 0
    for token in tokens:
        offsets.append((position, position + len(token)))
        position += len(token) + len(separator)
    return separator.join(tokens), offsets


def to_characters(spans: Iterable[Span], offsets: Sequence[Offsets]) -> list[Span]:
    return [Span(offsets[start][0], offsets[end - 1][1], label) for start, end, label in spans]


def to_tokens(spans: Iterable[Span], offsets: Sequence[Offsets]) -> list[Span]:
    """Widens sorted character spans to whole tokens. Of two in one token, the first has it."""
    starts = [start for start, _ in offsets]
    ends = [end for _, end in offsets]
    aligned = []
    taken = 0
    for span in spans:
        first = max(bisect_right(ends, span.start), taken)
        last = bisect_left(starts, span.end)
        if first < last:
            aligned.append(Span(first, last, span.label))
            taken = last
    return aligned


def widen(spans: Iterable[Span], words: Sequence[Offsets]) -> list[Span]:
    """Moves each edge that lies inside one of the sorted words out to that word's own edge."""

    def around(edge: int) -> Offsets:
        place = bisect_left(words, (edge,)) - 1
        return words[place] if place >= 0 and edge < words[place][1] else (edge, edge)

    return [Span(around(start)[0], around(end)[1], label) for start, end, label in spans]


def cut_tokens(offsets: Iterable[Offsets], spans: Iterable[Span]) -> list[Offsets]:
    """Splits every token that has the edge of a character span inside it."""
    edges = sorted({edge for span in spans for edge in span[:2]})
    pieces: list[Offsets] = []
    for start, end in offsets:
        inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        pieces += zip([start, *inside], [*inside, end], strict=True)
    return pieces
