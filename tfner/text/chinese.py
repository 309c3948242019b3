"""Chinese: a token is a character. Sentence ends, script folding and word separation."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from tfner.text.characters import BLANK_LINE, INVISIBLE, MARKS, SPACE, normalize
from tfner.text.spans import Offsets

WORD_PLACES = ("single", "begin", "middle", "end")

_find_tokens = re.compile(f"[^{SPACE}{INVISIBLE}][{MARKS}]*").finditer
_find_latin_words = re.compile("[A-Za-z\uff21-\uff3a\uff41-\uff5a]+|[0-9\uff10-\uff19]+").finditer
_has_blank_line = re.compile(BLANK_LINE).search
_TERMINALS = frozenset("。｡！？!?")
_CLOSERS = frozenset("”’」』）)》】")
_CORNER_QUOTES = {"「": '"', "」": '"', "『": "'", "』": "'", "‧": "·", "・": "·", "•": "·"}


def mark_sentences(text: str) -> Iterator[Offsets | None]:
    """Yields each token, and None after each sentence."""
    ended = False
    last_end = 0
    for match in _find_tokens(text):
        start, end = match.span()
        trails = text[start] in _TERMINALS or (ended and text[start] in _CLOSERS)
        if (ended and not trails) or (
            start > last_end > 0 and _has_blank_line(text[last_end:start])
        ):
            yield None
        yield start, end
        ended = trails
        last_end = end
    if last_end:
        yield None


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@lru_cache(maxsize=1 << 15)
def fold(token: str) -> str:
    """The one simplified, half-width, lower-case character that stands for a token."""
    character = normalize(token).lower()[:1]
    if not character or character.isspace() or unicodedata.category(character)[0] == "C":
        return "\ufffd"
    return _CORNER_QUOTES.get(character) or _simplifier().convert(character)[0]


def word_places(characters: Sequence[str]) -> list[int]:
    """Each folded character's place in its word, as an index into WORD_PLACES."""
    import rjieba

    places: list[int] = []
    for word in rjieba.cut("".join(characters)):
        places += [0] if len(word) == 1 else [1, *[2] * (len(word) - 2), 3]
    return places


def latin_words(text: str) -> list[Offsets]:
    """The Latin words and the numbers, at either width."""
    return [match.span() for match in _find_latin_words(text)]
