"""Finds many phrases in one pass over a text."""

import re
from collections.abc import Iterator, Sequence

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from tfner.tagging.names import UNSPACED
from tfner.text.characters import ACCENTS
from tfner.text.patterns import lazily

_LONG_TEXT = 20_000  # characters, past which a quicker search repays a slower set-up

is_inside_word = lazily(f"(?<=[^\\W_{UNSPACED}])[^\\W_{UNSPACED}]|{ACCENTS}", "match")
_replace_surrogates = re.compile("[\ud800-\udfff]").sub


class PhraseFinder:
    def __init__(self, phrases: Sequence[str]) -> None:
        self._automaton = AhoCorasick(
            map(_encodable, phrases), implementation=Implementation.ContiguousNFA
        )

    def find(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Each match's phrase number, start and end, from the left.

        A match cuts no word in two. Of those that overlap, the first wins, and then the longest.
        """
        found = self._automaton.find_matches_as_indexes(_encodable(text), overlapping=True)
        covered = 0
        for number, start, end in sorted(found, key=lambda match: (match[1], -match[2])):
            if not (start < covered or is_inside_word(text, end) or is_inside_word(text, start)):
                yield number, start, end
                covered = end


def find_once(phrases: Sequence[str], text: str) -> Iterator[tuple[int, int, int]]:
    """As PhraseFinder, but quick to set up for one text.

    A match may cut a word in two, and no phrase may hold a line end.
    """
    is_long = len(text) > _LONG_TEXT
    automaton = AhoCorasick(
        map(_encodable, phrases),
        MatchKind.LeftmostLongest,
        store_patterns=False,
        implementation=Implementation.ContiguousNFA if is_long else Implementation.NoncontiguousNFA,
    )
    # A few lines at a time, since a list of all a long text's matches takes much memory.
    first = 0
    while first < len(text):
        stop = text.find("\n", first + _LONG_TEXT) + 1 or len(text)
        for number, start, end in automaton.find_matches_as_indexes(_encodable(text[first:stop])):
            yield number, first + start, first + end
        first = stop


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        return _replace_surrogates("\ufffd", text)
    return text
