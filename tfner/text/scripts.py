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
    ((script, count),) = letters_by_script(text[:_SAMPLE]).most_common(1)
    return script if count >= _FEWEST_LETTERS else ""


def letters_by_script(text: str) -> Counter[str]:
    counts = Counter(map(_script, filter(str.isalpha, text)))
    counts["Han"] *= _HAN_WEIGHT
    return counts


@lru_cache(maxsize=1 << 13)
def _script(letter: str) -> str:
    # Mathematical and other styled letters are those of their plain forms.
    name = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "").partition(" ")[0].title()
    return _ALIASES.get(name, name)
