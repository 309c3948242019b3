"""Finds the places where a document's names stand again, and the model did not mark them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from tfner.tagging.evidence import Evidence
from tfner.tagging.matching import find_once, is_inside_word
from tfner.text.spans import Entity

_SHORTEST_REPEAT = 3  # characters
_JOIN_ABOVE = 0.7

Missed = tuple[int, int, Evidence]  # the start and the end
Torn = tuple[int, int, Entity, slice]  # the same, the name's best mention, and its pieces


def find_repeats(
    text: str, entities: Sequence[Entity], edges: Sequence[int], evidence: dict[str, Evidence]
) -> tuple[list[Missed], list[Torn]]:
    """Where a name lies unmarked, and where the model marked only pieces of it.

    It also counts the unmarked places, with those where the name is a word in lower case.
    """
    phrases = [spelling for spelling in evidence if len(spelling) >= _SHORTEST_REPEAT]
    owners = [evidence[spelling] for spelling in phrases]
    markable = len(phrases)
    for spelling in phrases[:markable]:
        if spelling.istitle() and spelling.isalpha() and spelling.lower() not in evidence:
            phrases.append(spelling.lower())
            owners.append(evidence[spelling])
    starts, ends = [e.start for e in entities], [e.end for e in entities]
    entity_end = dict(zip(starts, ends, strict=True)).get
    # A match inside a longer word, a URL or an HTML tag does not lie on the edges of tokens.
    starts_token, ends_token = _token_edges(edges, len(text))
    missed, torn = [], []
    for number, start, end in find_once(phrases, text):
        if not (ends_token[end] and starts_token[start]) or end <= entity_end(start, 0):
            continue
        first = bisect_right(ends, start)
        is_unmarked = first == len(starts) or end <= starts[first]
        if not is_unmarked and starts[first] < start and end <= ends[first]:
            continue
        if is_inside_word(text, end) or is_inside_word(text, start):
            continue
        known = owners[number]
        if is_unmarked:
            known.unmarked += 1
            if number < markable:
                missed.append((start, end, known))
        elif (best := known.best) and start <= starts[first]:
            last = bisect_left(starts, end, first)
            weakest = min(entity.score for entity in entities[first:last])
            if ends[last - 1] <= end and best.score > max(weakest, _JOIN_ABOVE):
                torn.append((start, end, best, slice(first, last)))
    return missed, torn


def _token_edges(edges: Sequence[int], length: int) -> tuple[bytearray, bytearray]:
    """For each position in the text, whether a token starts there, and whether one ends there."""
    places = np.asarray(edges, np.int64)
    starts, ends = bytearray(length + 1), bytearray(length + 1)
    np.frombuffer(starts, np.uint8)[places[::2]] = 1
    np.frombuffer(ends, np.uint8)[places[1::2]] = 1
    return starts, ends
