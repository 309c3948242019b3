"""Which writing system a text is in."""

import unicodedata
from collections import Counter
from functools import lru_cache

_SAMPLE = 1000  # characters
_FEWEST_LETTERS = 8
_HAN_WEIGHT = 4  # a Han character says as much as several letters
_ALIASES = {"Cjk": "Han", "Fullwidth": "Latin", "Hiragana": "Kana", "Katakana": "Kana"}


def main_script(text: str) -> str:
    """Such as Latin, Cyrillic or Han. It is empty if the opening has too few letters to tell."""
    sample = text[:_SAMPLE]
    if sample.isascii():
        return "Latin" if sum(map(str.isalpha, sample[:100])) >= _FEWEST_LETTERS else ""
    counts = Counter(map(_script, filter(str.isalpha, sample)))
    counts["Han"] *= _HAN_WEIGHT
    ((script, count),) = counts.most_common(1)
    return script if count >= _FEWEST_LETTERS else ""


@lru_cache(maxsize=1 << 13)
def _script(letter: str) -> str:
    name = unicodedata.name(letter, "").partition(" ")[0].title()
    return _ALIASES.get(name, name)
