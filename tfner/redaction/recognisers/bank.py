"""IBANs and payment cards, by their checksums."""

import re
from collections.abc import Iterator

from stdnum import iban, luhn

from tfner.redaction.findings import CARD, IBAN
from tfner.text.spans import Span

_find_ibans = re.compile(
    r"(?<![0-9A-Za-z])[A-Za-z]{2}\d\d(?=((?:[ -]?[0-9A-Za-z]{4}){2,7}(?:[ -]?[0-9A-Za-z]{1,3})?))"
).finditer
_find_cards = re.compile(
    r"(?<![0-9A-Za-z+])(?<!\d[-.])(?=([2-6]\d{3}([ .-]?)\d{4}\2\d{4}\2\d{4}(?:\2\d{3})??"
    r"|3[0467]\d\d([ -]?)\d{6}\3\d{4,5})(?![0-9A-Za-z]))"
).finditer
_SHORTEST_IBAN = 15


def find(text: str) -> Iterator[Span]:
    for match in _find_ibans(text):
        # The next word may look like one more group.
        start, longest = match.start(), match.end(1)
        ends = (end for end in range(longest, start + _SHORTEST_IBAN - 1, -1) if _ends(text, end))
        if end := next((e for e in ends if iban.is_valid(text[start:e], check_country=False)), 0):
            yield Span(start, end, IBAN)
    done = 0
    for match in _find_cards(text):
        if match.start() >= done and luhn.is_valid(re.sub(r"\D", "", match[1])):
            yield Span(match.start(), done := match.end(1), CARD)


def _ends(text: str, place: int) -> bool:
    return text[place - 1].isalnum() and not re.match("[0-9A-Za-z]", text[place : place + 1])
