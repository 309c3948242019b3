"""Mends the edges of people's names, where several finders have each had their say."""

import re
from collections.abc import Iterator
from functools import partial

from tfner.redaction.findings import PERSON, joined, trimmed
from tfner.text.spans import Span

_LONGEST_NAME = 80  # characters
_MOST_WRAPPED_WORDS = 3
_find_lines = re.compile(r"[^\r\n]+").finditer


def one_to_a_name(text: str, spans: list[Span]) -> list[Span]:
    """Joins the parts of a name, and parts the names of a list. `spans` are in order and apart."""
    lines = (line for span in spans for line in _by_line(text, span))
    return joined(lines, partial(_are_one_name, text))


def _by_line(text: str, span: Span) -> Iterator[Span]:
    words = text[span.start : span.end]
    if span.label == PERSON and "\n" in words and len(words.split()) > _MOST_WRAPPED_WORDS:
        for line in _find_lines(text, span.start, span.end):
            yield from trimmed(text, Span(*line.span(), PERSON))
    else:
        yield span


def _are_one_name(text: str, one: Span, other: Span) -> bool:
    """Two names that each have several words stay apart."""
    return (
        one.label == other.label == PERSON
        and other.end - one.start <= _LONGEST_NAME
        and text[one.end : other.start] in ("", " ", "-")
        and not all(" " in text[start:end] for start, end, _ in (one, other))
    )
