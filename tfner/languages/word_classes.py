"""The classes of a word's spelling. A word takes the first pattern that it matches whole.

The patterns are shared with the exported graphs, so they keep to what RE2 reads.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from tfner.arrays import Array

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
    return np.fromiter(map(_classifier(feature), words), np.int32, len(words))


@cache
def _classifier(feature: str) -> Callable[[str], int]:
    pattern = ascii_pattern = "|".join(f"({pattern})" for pattern in CLASS_PATTERNS[feature])
    # On ASCII, the standard library's engine is faster, and quicker to load.
    for name, members in _ASCII_MEMBERS.items():
        ascii_pattern = ascii_pattern.replace(rf"\p{{{name}}}", f"[{members}]")
        ascii_pattern = ascii_pattern.replace(rf"\P{{{name}}}", f"[^{members}]")
    match_ascii: Callable[[str], Any] = re.compile(ascii_pattern).fullmatch

    @lru_cache(maxsize=1 << 14)  # most of a batch's words were in the batches before it
    def word_class(word: str) -> int:
        match = match_ascii if word.isascii() else _unicode_matcher(pattern)
        return int(match(word).lastindex) - 1

    return word_class


@cache
def _unicode_matcher(pattern: str) -> Callable[[str], Any]:
    import regex

    match: Callable[[str], Any] = regex.compile(pattern).fullmatch
    return match
