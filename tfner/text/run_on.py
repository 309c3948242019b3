"""Where to cut a sentence that is too long to be tagged whole."""

from collections.abc import Sequence
from typing import NamedTuple

from tfner.text.characters import LOWER_CASE
from tfner.text.rewriting import compiled

MAX_SENTENCE_TOKENS = 250


class RunOnRules(NamedTuple):
    """A place between tokens is written as the two tokens before it and the one after, with a space
    between each. The earlier the pattern that it matches, the less likely it is inside a name.
    """

    max_tokens: int = MAX_SENTENCE_TOKENS
    places: Sequence[str] = (
        " [;.!?；，、] ",
        f"^[{LOWER_CASE}][^ ]* [{LOWER_CASE}][^ ]* [{LOWER_CASE}]",
        " [,:：] [^0-9]",
        f" [{LOWER_CASE}]{{4}}[^ ]*$",
    )


def run_on_cuts(words: Sequence[str], rules: RunOnRules) -> list[int]:
    """Which of a sentence's tokens begin another piece."""
    cuts, first = [], 0
    while len(words) - first > rules.max_tokens:
        first += safest_cut(words[first : first + rules.max_tokens], rules)
        cuts.append(first)
    return cuts


def safest_cut(words: Sequence[str], rules: RunOnRules) -> int:
    """The last of the safest places in the second half of the words."""
    cuts = range(len(words) - 1, len(words) // 2 - 1, -1)
    places = [" ".join(words[cut - 2 : cut + 1]) for cut in cuts]
    for pattern in map(compiled, rules.places):
        for cut, place in zip(cuts, places, strict=True):
            if pattern.search(place):
                return cut
    return cuts[0]
