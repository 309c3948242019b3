"""Where to cut a sentence that is too long to be tagged whole."""

from collections.abc import Iterator, Sequence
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


def cut_run_on(words: Sequence[str], rules: RunOnRules) -> Iterator[slice]:
    """Each piece ends at the last of the safest places in the second half of the most allowed."""
    first = 0
    while len(words) - first > rules.max_tokens:
        cuts = range(first + rules.max_tokens - 1, first + rules.max_tokens // 2 - 1, -1)
        safest = (
            cut
            for pattern in map(compiled, rules.places)
            for cut in cuts
            if pattern.search(" ".join(words[cut - 2 : cut + 1]))
        )
        cut = next(safest, cuts[0])
        yield slice(first, cut)
        first = cut
    yield slice(first, len(words))
