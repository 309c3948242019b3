"""Where to cut a sentence that is too long to be tagged whole."""

from collections.abc import Sequence
from typing import NamedTuple

from tfner.text.characters import LOWER_CASE
from tfner.text.rewriting import compiled
from tfner.text.spans import Offsets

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


def safest_cut(words: Sequence[str], rules: RunOnRules) -> int:
    """The last of the safest places in the second half of the words."""
    cuts = range(len(words) - 1, len(words) // 2 - 1, -1)
    places = [" ".join(words[cut - 2 : cut + 1]) for cut in cuts]
    for pattern in map(compiled, rules.places):
        for cut, place in zip(cuts, places, strict=True):
            if pattern.search(place):
                return cut
    return cuts[0]


def safest_cut_by_gaps(text: str, sentence: Sequence[Offsets]) -> int:
    """The cut of `Language.split_sentences`, which checkpoints of format 1 depend on."""

    def safety(cut: int) -> tuple[int, int]:
        before, after = (text[start:end] for start, end in sentence[cut - 1 : cut + 1])
        gap = text[sentence[cut - 1][1] : sentence[cut][0]]
        signs = [
            before in ";；.!?" or before in "，、",
            before.islower() and after.islower() and text[sentence[cut - 2][0]].islower(),
            "\n" in gap,
            before in ",:：" and not after[0].isdigit(),
            after.islower() and after not in ("of", "the", "and", "for", "de"),
            bool(gap),
            True,
        ]
        return -signs.index(True), cut

    return max(range(len(sentence) // 2, len(sentence)), key=safety)
