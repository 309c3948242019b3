"""Finds the places where a document's names stand again, and the model did not mark them whole."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tfner.tagging.evidence import Evidence
from tfner.tagging.matching import find_once, is_inside_word
from tfner.text.spans import Entity

_SHORTEST_REPEAT = 3  # characters
_SHORT_TEXT = 3000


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
    phrases = list(owners)
    if len(text) < _SHORT_TEXT:  # most have no repeat, and this is quicker than setting up a search
        gaps = "\n".join(map(text.__getitem__, map(slice, [0, *ends], [*starts, None])))
        marked = Counter(entity.text for entity in entities)
        phrases = [
            p for p in phrases if p in gaps or (not _is_one_token(p) and text.count(p) > marked[p])
        ]
    if not phrases:
        return []
    entity_end = dict(zip(starts, ends, strict=True)).get
    # A match inside a longer word, a URL or an HTML tag does not lie on the edges of tokens.
    starts_token, ends_token = _token_edges(edges, len(text))
    repeats = []
    for number, start, end in find_once(phrases, text):
        if not (ends_token[end] and starts_token[start]) or end <= entity_end(start, 0):
            continue
        touched = range(bisect_right(ends, start), bisect_left(starts, end))
        if touched and (starts[touched[0]] < start or end < ends[touched[-1]]):
            continue
        if is_inside_word(text, end) or is_inside_word(text, start):
            continue
        known = evidence[owners[phrases[number]]]
        if phrases[number] in evidence:
            known.unmarked += not touched
            repeats.append(Repeat(start, end, known, touched))
        else:
            known.lower_case += not touched
    return repeats


def _is_one_token(phrase: str) -> bool:
    return phrase.isascii() and phrase.isalpha()


def _token_edges(edges: Sequence[int], length: int) -> tuple[bytearray, bytearray]:
    """For each position in the text, whether a token starts there, and whether one ends there."""
    places = np.asarray(edges, np.int64)
    starts, ends = bytearray(length + 1), bytearray(length + 1)
    np.frombuffer(starts, np.uint8)[places[::2]] = 1
    np.frombuffer(ends, np.uint8)[places[1::2]] = 1
    return starts, ends
