"""Finds the places where a document's names stand again, and the model did not mark them whole."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from tfner.tagging.evidence import Evidence
from tfner.tagging.matching import PhraseFinder
from tfner.text.spans import Entity

_SHORTEST_REPEAT = 3  # characters


class Repeat(NamedTuple):
    start: int
    end: int
    known: Evidence
    pieces: range  # the entities that lie inside it


def find_repeats(
    text: str, entities: Sequence[Entity], edges: Sequence[int], evidence: dict[str, Evidence]
) -> list[Repeat]:
    """It also counts, in the evidence, the unmarked places and those in lower case."""
    starts, ends = [e.start for e in entities], [e.end for e in entities]
    owners = {spelling: spelling for spelling in evidence if len(spelling) >= _SHORTEST_REPEAT}
    words = [word for word in owners if word.istitle() and word.isalpha()]
    owners |= {word.lower(): word for word in words if word.lower() not in evidence}
    repeats = []
    for phrase, start, end in PhraseFinder(list(owners)).find(text):
        touched = range(bisect_right(ends, start), bisect_left(starts, end))
        if touched:  # it must hold them, and more than any one of them
            held = starts[touched[0]], ends[touched[-1]]
            if held[0] < start or end < held[1] or (len(touched) == 1 and held == (start, end)):
                continue
        # A match inside a URL or an HTML tag does not lie on the edges of tokens.
        if not _is_on_tokens(edges, start, end):
            continue
        known = evidence[owners[phrase]]
        if phrase in evidence:
            known.unmarked += not touched
            repeats.append(Repeat(start, end, known, touched))
        else:
            known.lower_case += not touched
    return repeats


def _is_on_tokens(edges: Sequence[int], start: int, end: int) -> bool:
    """Tokens start at the even places in `edges`, and end at the odd ones."""
    first, last = bisect_right(edges, start) - 1, bisect_left(edges, end)
    return first % 2 == 0 and last % 2 == 1 and (edges[first], edges[last]) == (start, end)
