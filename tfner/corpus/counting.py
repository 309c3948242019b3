"""The things that a span's numbers may count, and whether a span fits the words of its text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import NamedTuple

from tfner.text.spans import Offsets

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # two units each in UTF-16
has_astral = _ASTRAL.search


class Mark(NamedTuple):
    """A span as a file gives it, perhaps with the text that it is said to cover."""

    start: int
    end: int
    label: str
    quoted: str | None = None


def _is_inside_word(text: str, edge: int) -> bool:
    """Only scripts with letter case count: the others may have no spaces, or attach particles."""
    pair = text[edge - 1 : edge + 1] if 0 < edge < len(text) else " "
    if unicodedata.combining(pair[-1]):
        return True
    return all(char.islower() or char.isupper() or "0" <= char <= "9" for char in pair)


def count_misfits(
    text: str, marks: Sequence[Mark], edges: Collection[int] = (), *, padded_fits: bool = False
) -> int:
    """`edges` are those of the text's own tokens, if it has any."""

    def fits(start: int, end: int, quoted: str | None) -> bool:
        if not 0 <= start < end <= len(text):
            return False
        if quoted is not None:
            return quoted.split() == text[start:end].split()
        if not padded_fits and (text[start].isspace() or text[end - 1].isspace()):
            return False
        if edges:
            return all(e in edges or " " in text[max(e - 1, 0) : e + 1] for e in (start, end))
        return not (_is_inside_word(text, start) or _is_inside_word(text, end))

    return sum(not fits(start, end, quoted) for start, end, _, quoted in marks)


def from_utf16(text: str, marks: Sequence[Mark]) -> list[Mark] | None:
    """None if an edge would lie between the two units of one character."""
    second_units = [match.start() + count for count, match in enumerate(_ASTRAL.finditer(text), 1)]
    if not {edge for mark in marks for edge in mark[:2]}.isdisjoint(second_units):
        return None
    return _moved(marks, lambda edge: edge - bisect_left(second_units, edge))


def _moved(marks: Sequence[Mark], move: Callable[[int], int]) -> list[Mark]:
    return [mark._replace(start=move(mark.start), end=move(mark.end)) for mark in marks]


def _from_tokens(text: str, marks: Sequence[Mark], tokens: Sequence[Offsets]) -> list[Mark]:
    needed = max(0, min(max(mark.end for mark in marks), len(text)))
    words = tokens or [word.span() for word in islice(re.finditer(r"\w+|\S", text), needed)]
    return [
        mark._replace(start=words[mark.start][0], end=words[mark.end - 1][1])
        if 0 <= mark.start < mark.end <= len(words)
        else mark._replace(start=-1)
        for mark in marks
    ]


def _from_bytes(text: str, marks: Sequence[Mark], _: Sequence[Offsets]) -> list[Mark]:
    data = text.encode(errors="replace")
    return _moved(marks, lambda edge: len(data[:edge].decode(errors="replace")))


def _from_crlf(text: str, marks: Sequence[Mark], _: Sequence[Offsets]) -> list[Mark]:
    longer = text.replace("\n", "\r\n")
    return _moved(marks, lambda edge: edge - longer.count("\n", 0, edge))


def _from_lf(text: str, marks: Sequence[Mark], _: Sequence[Offsets]) -> list[Mark]:
    places = [end.start() - count for count, end in enumerate(re.finditer("\r\n", text))]
    return _moved(marks, lambda edge: edge + bisect_left(places, edge))


def _shifted(starts: int, ends: int) -> "_Recount":
    return lambda _, marks, __: [
        mark._replace(start=mark.start + starts, end=mark.end + ends) for mark in marks
    ]


_Recount = Callable[[str, Sequence[Mark], Sequence[Offsets]], list[Mark]]

# Each cause of misplaced spans, with where the spans would lie if it held.
MISCOUNTS: dict[str, _Recount] = {
    "the ends look inclusive": _shifted(0, 1),
    "the offsets look as if counted from 1": _shifted(-1, -1),
    "the starts look as if counted from 1": _shifted(-1, 0),
    "the offsets look like bytes'": _from_bytes,
    "the offsets look as if each line end counted twice": _from_crlf,
    "the offsets look as if each \\r\\n counted once": _from_lf,
    "the offsets look like tokens'": _from_tokens,
}
