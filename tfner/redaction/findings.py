"""What is to be hidden: labelled stretches of a text, and the ways to combine them."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter

from tfner.text.spans import Offsets, Span

PERSON, EMAIL, PHONE, ADDRESS, CARD, IBAN, ID = "PERSON EMAIL PHONE ADDRESS CARD IBAN ID".split()
IP, MAC, USERNAME, BIRTH_DATE, SECRET = "IP MAC USERNAME BIRTH_DATE SECRET".split()
NUMBER = "NUMBER"  # a long one that nothing explains
ENCODED = "ENCODED"  # Base64 with personal data in it
LABELS = (
    *(PERSON, EMAIL, PHONE, ADDRESS, CARD, IBAN, ID, IP, MAC),
    *(USERNAME, BIRTH_DATE, SECRET, NUMBER, ENCODED),
)

Edit = tuple[int, int, str]  # a start, an end and what replaces them; a text's are in order


class Cover:
    """Some of a text's characters."""

    def __init__(self, stretches: Iterable[Offsets | Span]) -> None:
        self._runs: list[Offsets] = []
        for start, end in sorted((own[0], own[1]) for own in stretches):
            if self._runs and start <= self._runs[-1][1]:
                start, end = self._runs[-1][0], max(end, self._runs.pop()[1])
            self._runs.append((start, end))

    def overlapping(self, start: int, end: int) -> Iterator[Offsets]:
        place = bisect_right(self._runs, start, key=itemgetter(1))
        while place < len(self._runs) and self._runs[place][0] < end:
            yield self._runs[place]
            place += 1

    def touches(self, span: Span) -> bool:
        return any(self.overlapping(span.start, span.end))

    def holds(self, span: Span) -> bool:
        runs = self.overlapping(span.start, span.end)
        return any(start <= span.start and span.end <= end for start, end in runs)

    def cut_from(self, spans: Iterable[Span], text: str) -> Iterator[Span]:
        """What is left of the spans without these characters."""
        for span in spans:
            if not self.touches(span):
                yield span
                continue
            place = span.start
            for start, end in (*self.overlapping(span.start, span.end), (span.end, span.end)):
                yield from trimmed(text, Span(place, start, span.label))
                place = end


def trimmed(text: str, span: Span) -> Iterator[Span]:
    """From its first letter or digit to its last, if it has any. A secret keeps its marks."""
    start, end, label = span
    while start < end and _is_edge(text[start], label):
        start += 1
    while start < end and _is_edge(text[end - 1], label):
        end -= 1
    if any(map(str.isalnum, text[start:end])):
        yield Span(start, end, label)


def _is_edge(character: str, label: str) -> bool:
    is_letter = character.isalnum() or "\u0300" <= character <= "\u1dff"  # or an accent or a vowel
    return character.isspace() or not (is_letter or label == SECRET or character == "+")


def spliced(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in edits:
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def joined(spans: Iterable[Span], are_one: Callable[[Span, Span], object]) -> list[Span]:
    """`spans` are in order and apart. Neighbours that `are_one` get the later one's label."""
    kept: list[Span] = []
    for span in spans:
        is_rest = kept and are_one(kept[-1], span)
        kept.append(span._replace(start=kept.pop().start) if is_rest else span)
    return kept


def merged(text: str, spans: Sequence[Span]) -> list[Span]:
    """In order and apart. A span swallows those within it, and of equals the first is kept."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
        elif span.end > kept[-1].end and span.label == kept[-1].label:
            kept[-1] = kept[-1]._replace(end=span.end)
        elif span.end > kept[-1].end:
            kept += trimmed(text, span._replace(start=kept[-1].end))
    return kept
