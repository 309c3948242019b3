"""Finds many phrases in one pass over a text."""

import re
from collections.abc import Iterator, Sequence

from ahocorasick_rs import AhoCorasick, Implementation

from tfner.tagging.names import UNSPACED
from tfner.text.characters import ACCENTS
from tfner.text.rewriting import compiled

_STRETCH = 20_000  # characters; a list of all a long text's matches would take much memory
_INSIDE_WORD = f"(?<=[^\\W_{UNSPACED}])[^\\W_{UNSPACED}]|{ACCENTS}"

_replace_surrogates = re.compile("[\ud800-\udfff]").sub


class PhraseFinder:
    def __init__(self, phrases: Sequence[str]) -> None:
        """No phrase may hold a line end."""
        self._phrases = phrases
        self._automaton = AhoCorasick(
            map(_encodable, phrases), implementation=Implementation.ContiguousNFA
        )

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each match's phrase, start and end, from the left.

        A match cuts no word in two. Of those that overlap, the first wins, and then the longest.
        """
        first = 0
        while first < len(text):
            stop = text.find("\n", first + _STRETCH) + 1 or len(text)
            lines, covered = _encodable(text[first:stop]), 0
            found = self._automaton.find_matches_as_indexes(lines, overlapping=True)
            for number, start, end in sorted(found, key=lambda match: (match[1], -match[2])):
                if start >= covered and _is_whole(lines, start, end):
                    yield self._phrases[number], first + start, first + end
                    covered = end
            first = stop


def _is_whole(text: str, start: int, end: int) -> bool:
    is_inside_word = compiled(_INSIDE_WORD, re.UNICODE).match
    return not (is_inside_word(text, start) or is_inside_word(text, end))


def _encodable(text: str) -> str:
    return text if text.isascii() else _replace_surrogates("\ufffd", text)
