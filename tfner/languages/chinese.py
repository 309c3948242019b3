"""Chinese: a token is a character. Sentence ends, script folding and word separation."""

import heapq
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import Any

import numpy as np

from tfner.arrays import Array
from tfner.languages.base import Language, TokenizedSentence
from tfner.languages.word_classes import WORD_SEPARATION
from tfner.text.characters import BLANK_LINE, INVISIBLE, MARKS, SPACE, normalize
from tfner.text.layout import UNSPACED_LAYOUT
from tfner.text.spans import Offsets

_find_tokens = re.compile(f"[^{SPACE}{INVISIBLE}][{MARKS}]*").finditer
_find_latin_words = re.compile("[A-Za-z\uff21-\uff3a\uff41-\uff5a]+|[0-9\uff10-\uff19]+").finditer
_has_blank_line = re.compile(BLANK_LINE).search
_find_line_gaps = re.compile(f"[\n\r\f\u2029][{SPACE}{INVISIBLE}]*").finditer
_TERMINALS, _CLOSERS = "。｡！？!?", "”’」』）)》】"
_find_endings = re.compile(
    f"[{_TERMINALS}][{MARKS}]*+(?:[{SPACE}{INVISIBLE}]*+[{_TERMINALS}{_CLOSERS}][{MARKS}]*+)*+"
).finditer
_CORNER_QUOTES = {"「": '"', "」": '"', "『": "'", "』": "'", "‧": "·", "・": "·", "•": "·"}


class Chinese(Language):
    name = "Chinese"
    separator = ""
    script = "Han"
    features = (WORD_SEPARATION,)
    zoo_vectors = "twinet-chinese"
    example = "王小明昨天从北京飞往上海。"
    samples_file = "samples-zh.txt"
    layout = UNSPACED_LAYOUT

    def sentences(self, text: str) -> Iterator[TokenizedSentence]:
        blank_lines = (gap.end() for gap in _find_line_gaps(text) if _has_blank_line(gap[0]))
        endings = map(re.Match.end, _find_endings(text))
        for start, end in pairwise(heapq.merge([0, len(text)], endings, blank_lines)):
            if tokens := list(_find_tokens(text, start, end)):
                yield TokenizedSentence([t[0] for t in tokens], [t.span() for t in tokens])

    @staticmethod
    def spelling(token: str) -> str:
        return fold(token)

    def word_classes(
        self, feature: str, spellings: Sequence[str], words: Array, lengths: Array
    ) -> Array:
        sentences = np.split(np.array(spellings, object)[words], np.cumsum(lengths)[:-1])
        places = (word_places(sentence.tolist()) for sentence in sentences)
        return np.fromiter(chain.from_iterable(places), np.int32)

    def can_be_token(self, word: str) -> bool:
        return len(word) == 1

    def unbreakable_words(self, text: str) -> list[list[Offsets]]:
        """Also the Latin words and the runs of digits, at either width."""
        latin = [match.span() for match in _find_latin_words(text)]
        return [latin, *super().unbreakable_words(text)]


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
    """Each folded character's place in its word: 0 alone, or 1, 2, 3 for start, middle and end."""
    import rjieba

    places: list[int] = []
    for word in rjieba.cut("".join(characters)):
        places += [0] if len(word) == 1 else [1, *[2] * (len(word) - 2), 3]
    return places
