"""From a corpus's tokens back to running text.

These rules fix the text that every system is scored on, so a change to them changes every score.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tfner.text.spans import Span

_joins_left = re.compile(r"[.,;:!?%)\]”’]+|-|n['’]t|['’](s|d|m|re|ve|ll)", re.I).fullmatch
_JOIN_RIGHT = {"(", "[", "“", "$", "-"}
_CLITICS = {"s", "t", "d", "m", "re", "ve", "ll"}


class Sentence(NamedTuple):
    tokens: Sequence[str]
    spans: Sequence[Span]  # in tokens


def rejoin(sentences: Iterable[Sentence], separator: str = " ") -> dict[str, object]:
    """One document, as a record of JSON Lines."""
    text, spans = "", []
    for sentence in sentences:
        text += separator if text else ""
        starts, ends = [], []
        for space, token in zip(_spaces(sentence.tokens), sentence.tokens, strict=True):
            starts.append(len(text) + len(space))
            text += space + token
            ends.append(len(text))
        spans += [Span(starts[start], ends[end - 1], label) for start, end, label in sentence.spans]
    return {"text": text, "spans": [span._asdict() for span in spans]}


def _spaces(tokens: Sequence[str]) -> Iterator[str]:
    """What stands before each token. A sentence's straight quotes open and close in turn."""
    previous, is_quoted = "", False
    for token in tokens:
        is_joined = (
            not previous
            or previous in _JOIN_RIGHT
            or _joins_left(token)
            or (is_quoted and '"' in (previous, token))
            or (previous == "’" and token in _CLITICS)
        )
        yield "" if is_joined else " "
        previous, is_quoted = token, is_quoted != (token == '"')
