"""The things that a span's numbers may count, and whether a span fits the words of its text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from tfner.text.spans import Offsets

has_astral = re.compile("[\U00010000-\U0010ffff]").search  # these are two units each in UTF-16


class Mark(NamedTuple):
    """A span as a file gives it, perhaps with the text that it is said to cover."""

    start: int
    end: int
    label: str
    quoted: str | None = None
    score: float | None = None
    line: int = 0  # if it has one of its own


def _cuts_word(text: str, edge: int) -> bool:
    """Only scripts with letter case count: the others may have no spaces, or attach particles."""
    if not 0 < edge < len(text):
        return False
    kinds = unicodedata.category(text[edge - 1]) + unicodedata.category(text[edge])
    return kinds in ("LlLl", "LuLl", "LuLu", "NdNd") or bool(unicodedata.combining(text[edge]))


def misfits(text: str, mark: Mark, *, may_be_padded: bool = False) -> bool:
    start, end = mark[:2]
    if not 0 <= start < end <= len(text):
        return True
    if mark.quoted is not None:
        return mark.quoted.split() != text[start:end].split()
    is_padded = text[start].isspace() or text[end - 1].isspace()
    return (is_padded and not may_be_padded) or _cuts_word(text, start) or _cuts_word(text, end)


def to_utf16(text: str, edges: Iterable[int]) -> dict[int, int]:
    places, last, units = {}, 0, 0
    for edge in sorted(edges):
        units += len(text[last:edge].encode("utf-16-le")) // 2
        places[edge], last = units, edge
    return places


def _decoded(codec: str, text: str, marks: Sequence[Mark], _: Sequence[Offsets]) -> list[Mark]:
    """An edge that lies outside the text, or inside a character, is moved to -1."""
    data, unit = text.encode(codec, "replace"), len("a".encode(codec))
    places, last, characters = {}, 0, 0
    for edge in sorted({edge for mark in marks for edge in mark[:2]}):
        piece = data[last * unit : edge * unit].decode(codec, "ignore")
        if len(piece.encode(codec)) == (edge - last) * unit:
            characters += len(piece)
            places[edge], last = characters, edge
    return [m._replace(start=places.get(m.start, -1), end=places.get(m.end, -1)) for m in marks]


def _from_tokens(text: str, marks: Sequence[Mark], tokens: Sequence[Offsets]) -> list[Mark]:
    words = tokens or [word.span() for word in re.finditer(r"\S+", text)]
    return [
        mark._replace(start=words[mark.start][0], end=words[mark.end - 1][1])
        if 0 <= mark.start < mark.end <= len(words)
        else mark._replace(start=-1)
        for mark in marks
    ]


def _shifted(by: Offsets, text: str, marks: Sequence[Mark], _: Sequence[Offsets]) -> list[Mark]:
    return [mark._replace(start=mark.start + by[0], end=mark.end + by[1]) for mark in marks]


# Each takes a text, its marks and its own tokens, if any, and gives the marks in characters.
COUNTINGS: dict[str, Callable[[str, Sequence[Mark], Sequence[Offsets]], list[Mark]]] = {
    "characters": partial(_shifted, (0, 0)),
    "utf-16": partial(_decoded, "utf-16-le"),
    "bytes": partial(_decoded, "utf-8"),
    "inclusive": partial(_shifted, (0, 1)),
    "from-1": partial(_shifted, (-1, -1)),
    "from-1-inclusive": partial(_shifted, (-1, 0)),
    "tokens": _from_tokens,
}
