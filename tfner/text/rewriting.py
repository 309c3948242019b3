"""Rewrites a text by patterns, and finds the way from the new text back to the old.

Python, RE2 and JavaScript all run these patterns. So they have no look-around and no flags, and
`\\b` knows ASCII alone. Each must also take linear time in an engine that backtracks.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from html.entities import name2codepoint
from itertools import accumulate
from typing import NamedTuple

from tfner.text.spans import Offsets

KEEP = None
DECODE = "&"  # as a replacement, it stands for the character that an HTML entity names
NAMED_CHARACTERS = {f"&{name};": point for name, point in {**name2codepoint, "apos": 39}.items()}


class Rewrite(NamedTuple):
    """The pattern is a row of groups, and each is kept or replaced. A replacement is one token at
    most, since that token gets the offsets of all that it replaces.
    """

    hint: str  # every match holds this, which is much quicker to look for
    pattern: str
    replacements: tuple[str | None, ...]


class Alignment:
    """Where each piece of a text lay before a rewrite, and where it lies after."""

    def __init__(self, old: Sequence[str], new: Sequence[str], rule: Rewrite) -> None:
        self._old = array("q", accumulate(map(len, old), initial=0))
        self._new = array("q", accumulate(map(len, new), initial=0))
        self._kept = [True, *(replacement is KEEP for replacement in rule.replacements)]

    def restore(self, tokens: list[Offsets]) -> list[Offsets]:
        """The offsets that some tokens, which are in order, had before the rewrite."""
        old, new, kept = self._old, self._new, self._kept
        restored: list[Offsets] = []
        while (done := len(restored)) < len(tokens):
            start, end = tokens[done]
            first = bisect_right(new, start) - 1
            shift, limit = old[first] - new[first], new[first + 1]
            if kept[first % len(kept)] and end <= limit:
                stop = bisect_left(tokens, (limit,), done)
                inside = tokens[done : stop - (tokens[stop - 1][1] > limit)]
                restored += [(a + shift, b + shift) for a, b in inside] if shift else inside
                continue
            last = bisect_left(new, end) - 1
            start = start + shift if kept[first % len(kept)] else old[first]
            end = end + old[last] - new[last] if kept[last % len(kept)] else old[last + 1]
            restored.append((start, end))
        return restored


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """On first use, since most texts need few of the patterns."""
    return re.compile(pattern, re.ASCII)


def rewrite(text: str, rules: Sequence[Rewrite]) -> tuple[str, list[Alignment]]:
    """Applies the rules in turn. The alignments come last first, the order that restores."""
    alignments: list[Alignment] = []
    for rule in rules:
        if not compiled(rule.hint).search(text):
            continue
        old = compiled(rule.pattern).split(text)
        if len(old) == 1:
            continue
        new, step = old.copy(), len(rule.replacements) + 1
        for group, replacement in enumerate(rule.replacements, 1):
            if replacement == DECODE:
                new[group::step] = map(_decode, old[group::step])
            elif replacement is not KEEP:
                new[group::step] = [replacement] * (len(old) // step)
        alignments.insert(0, Alignment(old, new, rule))
        text = "".join(new)
    return text, alignments


def _decode(entity: str) -> str:
    if not (point := NAMED_CHARACTERS.get(entity, 0)):
        point = int(entity[3:-1], 16) if entity[2] in "xX" else int(entity[2:-1])
    return chr(point) if 0x20 <= point < 0xD800 or 0xE000 <= point < 0x110000 else " "
