"""Rewrites a text by patterns, and finds the way from the new text back to the old.

Python, RE2 and JavaScript all run these patterns. So they have no look-around and no flags, and
`\\b` knows ASCII alone. Each must also take linear time in an engine that backtracks.
"""

import html
import re
from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from html.entities import name2codepoint
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

KEEP = None
DECODE = "&"  # as a replacement, it stands for the character that an HTML entity names
# Browsers read the numbers 128 to 159 as Windows' quotes and dashes.
_NAMES = [*name2codepoint, "apos", *(f"#{number}" for number in range(128, 160))]
NAMED_CHARACTERS = {f"&{name};": ord(html.unescape(f"&{name};")) for name in _NAMES}
_HINT_REACH = 80

Positions = NDArray[np.int64]


class Rewrite(NamedTuple):
    """The pattern is a row of groups, and each is kept or replaced. A replacement is one token at
    most, since that token gets the offsets of all that it replaces.

    `needs` and `hint` only save Python time. Its search is quick for a pattern that starts with a
    fixed character, and slow for others.
    """

    pattern: str
    replacements: tuple[str | None, ...]
    needs: Sequence[str]  # a text that has none of these has no match
    hint: str = ""  # a quick pattern that is found in the first 80 characters of every match
    is_stand_in: bool = False  # it replaces words, where the others replace marks


class Alignment:
    """The edits of one rewrite, in order: the start and end of each, and its new length."""

    def __init__(self, edits: "array[int]") -> None:
        starts, ends, lengths = np.frombuffer(edits, np.int64).reshape(-1, 3).T
        self._shifts = np.concatenate([[0], np.cumsum(ends - starts - lengths)])
        self._new_starts = starts - self._shifts[:-1]
        self._new_ends = self._new_starts + lengths
        self._old_starts = np.concatenate([starts, [np.iinfo(np.int64).max]])
        self._old_ends = np.concatenate([[0], ends])

    def restore(self, starts: Positions, ends: Positions) -> tuple[Positions, Positions]:
        """Where tokens lay before. An edge inside a replacement moves out to that edit's edge."""
        before_start = self._new_ends.searchsorted(starts, "right")
        before_end = self._new_starts.searchsorted(ends, "left")
        return (
            np.minimum(starts + self._shifts[before_start], self._old_starts[before_start]),
            np.maximum(ends + self._shifts[before_end], self._old_ends[before_end]),
        )


@cache
def compiled(pattern: str, flags: int = re.ASCII) -> re.Pattern[str]:
    """On first use, since most texts need few of the patterns."""
    return re.compile(pattern, flags)


def rewrite(text: str, rules: Sequence[Rewrite]) -> tuple[str, list[Alignment]]:
    """Applies the rules in turn. Each that changes the text leaves an alignment."""
    alignments = []
    for rule in rules:
        for sign in rule.needs:
            if sign in text:
                break
        else:
            continue
        if not (found := compiled(rule.hint or rule.pattern).search(text)):
            continue
        pieces: list[str] = []
        edits, copied = array("q"), 0
        for match in _matches(text, rule, found.start()):
            for group, replacement in enumerate(rule.replacements, 1):
                if replacement is not KEEP:
                    start, end = match.span(group)
                    new = _decode(match[group]) if replacement == DECODE else replacement
                    pieces += text[copied:start], new
                    edits.extend((start, end, len(new)))
                    copied = end
        if edits:
            text = "".join([*pieces, text[copied:]])
            alignments.append(Alignment(edits))
    return text, alignments


def _matches(text: str, rule: Rewrite, first: int) -> Iterator[re.Match[str]]:
    if not rule.hint:
        yield from compiled(rule.pattern).finditer(text, first)
        return
    # After a false hint, a plain search would crawl on to the next match, however far that is.
    match_nearby = compiled(f"(?s:.{{0,{2 * _HINT_REACH}}}?)(?:{rule.pattern})").match
    find_hint, done = compiled(rule.hint).search, max(first - _HINT_REACH, 0)
    while hint := find_hint(text, done):
        start = max(done, hint.start() - _HINT_REACH)
        if match := match_nearby(text, start):
            yield match
        done = match.end() if match else start + 2 * _HINT_REACH + 1


def _decode(entity: str) -> str:
    if not (point := NAMED_CHARACTERS.get(entity, 0)):
        point = int(entity[3:-1], 16) if entity[2] in "xX" else int(entity[2:-1])
    return chr(point) if 0x20 <= point < 0xD800 or 0xE000 <= point < 0x110000 else " "
