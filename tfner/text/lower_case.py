"""Sentence ends in text that is written without capitals.

A tokenizer takes a full stop before a lower-case word for that of an abbreviation. But a writer
who begins a sentence in lower case is likely to begin the next one so too.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tfner.text.characters import LOWER_CASE
from tfner.text.rewriting import compiled
from tfner.text.spans import Offsets

_CLOSERS = '")\u201d'
_LAST_MARKS = ".!?" + _CLOSERS


class LowerCaseRules(NamedTuple):
    """The patterns match tokens that are written with a space between each."""

    # A sentence's first two tokens.
    opening: str = f"^(?:[0-9\"'(\u2018\u201c][^ ]* )?[{LOWER_CASE}]+(?: |$)"
    # The two tokens before a gap and the one after. A lone letter may be an initial.
    place: str = f"^(?:(?:[^ ][^ ]+|[0-9%{_CLOSERS}]) [.!?]+|\\. [{_CLOSERS}]) [{LOWER_CASE}]"


def lower_case_cuts(
    words: Sequence[str], offsets: Sequence[Offsets], rules: LowerCaseRules
) -> list[int]:
    """Which of a sentence's tokens begin another."""
    if words[0][0].isupper() or not compiled(rules.opening).search(" ".join(words[:2])):
        return []
    return [
        cut
        for cut, before in enumerate(words[1:-1], 2)
        if before[-1] in _LAST_MARKS  # this only saves time
        and offsets[cut - 1][1] < offsets[cut][0]
        and compiled(rules.place).search(" ".join(words[cut - 2 : cut + 1]))
    ]
