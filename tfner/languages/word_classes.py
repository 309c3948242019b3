"""The classes of a word's spelling. A word takes the first pattern that it matches whole.

The patterns are shared with the exported graphs, so they keep to what RE2 reads.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np

from tfner.arrays import Array
from tfner.text.characters import non_ascii_places

WORD_SEPARATION = "word-separation"  # a character's place in its word

_UPPER, _LOWER = r"\p{Lu}", r"\p{Ll}"
_TITLE = f"{_UPPER}{_LOWER}*"
_ASCII_MEMBERS = {"Lu": "A-Z", "Ll": "a-z", "L": "A-Za-z", "Sc": "$"}
_ANY = r"[\s\S]"

CLASS_PATTERNS = {
    # Collobert et al. (2011): no capitals, all capitals, the first alone or with more, any other.
    "capitalization": (r"\P{Lu}*", r"\P{Ll}*", f"{_UPPER}{_ANY}*", f"{_ANY}*"),
    # Finer: it tells numbers apart and hints at words that have no vector.
    "shape": (
        *(f"{_LOWER}{{2,}}{ending}" for ending in ("ed", "ing", "ly", "s")),
        f"{_LOWER}+",
        _UPPER,
        f"{_UPPER}{_LOWER}",
        *(f"{_TITLE}{ending}" for ending in ("(?:ian|ese|ist|ish)s?", "s", "[aeiou]")),
        _TITLE,
        f"{_UPPER}{{2}}",
        f"{_UPPER}{{3,4}}",
        f"{_UPPER}+",
        f"{_UPPER}+s",
        rf"{_UPPER}\.",
        rf"(?:{_UPPER}\.)+{_UPPER}?",
        rf"{_TITLE}\.",
        "[0-9]",
        "[12][0-9]|3[01]",
        "[0-9]{2,3}",
        "(?:1[0-9]|20)[0-9]{2}",
        "[0-9]+",
        r"[0-9]+\.[0-9]+",
        "[0-9]+(?:st|nd|rd|th)",
        "'?[0-9]*0s",
        "[0-9]+(?:[:.][0-9]+)*[aApP][mM]|[0-9]+(?::[0-9]+)+",
        "[0-9]+/[0-9]+",
        "[0-9]+(?:[/.-][0-9]+){2}",
        "[0-9][0-9,.]*",
        "[0-9.]+(?:[mk]|bn|mn|tn)",
        f"[0-9]{_ANY}*",
        rf"{_UPPER}*\p{{Sc}}",
        rf"{_ANY}*(?:://|@|www\.|\.com){_ANY}*",
        f"{_UPPER}[^0-9]*[0-9]{_ANY}*",
        f"{_UPPER}[^-]*-{_ANY}*",
        f"{_UPPER}{_ANY}*",
        rf"\P{{Lu}}*{_UPPER}{_ANY}*",
        r"\P{L}*",
        f"{_ANY}*",
    ),
}
CLASS_COUNTS = {
    **{name: len(patterns) for name, patterns in CLASS_PATTERNS.items()},
    WORD_SEPARATION: 4,
}


def classify(feature: str, words: Sequence[str]) -> Array:
    match_ascii, pattern = _matchers(feature)
    matches = list(map(match_ascii, words))
    for place in non_ascii_places(words):
        matches[place] = _unicode_matcher(pattern)(words[place])
    return np.fromiter(map(attrgetter("lastindex"), matches), np.int32, len(words)) - 1


@cache
def _matchers(feature: str) -> tuple[Callable[[str], Any], str]:
    """A function for ASCII words, and the pattern for the others."""
    pattern = "|".join(f"({pattern})" for pattern in CLASS_PATTERNS[feature])
    unicode_pattern = pattern
    # On ASCII, the standard library's engine is faster, and quicker to load.
    for name, members in _ASCII_MEMBERS.items():
        pattern = pattern.replace(rf"\p{{{name}}}", f"[{members}]")
        pattern = pattern.replace(rf"\P{{{name}}}", f"[^{members}]")
    return re.compile(pattern).fullmatch, unicode_pattern


@cache
def _unicode_matcher(pattern: str) -> Callable[[str], Any]:
    import regex

    match: Callable[[str], Any] = regex.compile(pattern).fullmatch
    return match
