"""Phone numbers, by the numbering plans in phonenumbers."""

import re
from collections.abc import Callable, Iterator

import phonenumbers

from tfner.redaction.findings import PHONE
from tfner.text.spans import Span

_GAP = r"(?:[-./\u2010-\u2013]| - | ?[(\uff08]|[)\uff09][ -]?| )"
_BRACKET = r"(?:\((?=\+?\d{1,5}\)))?"  # round a code, and not round the whole number
_EXTENSION = r"(?:,? ?(?:x|ext\.? ?)\d{1,5})?"
_find_international = re.compile(
    rf"(?<![0-9A-Za-z+]){_BRACKET}\+ ?[1-9](?:{_GAP}?\d){{6,16}}"
).finditer
_match_extension = re.compile(_EXTENSION).match
_find_national = re.compile(
    r"(?<![0-9A-Za-z$£€¥])(?<!\d[-.,/])(?:"
    r"(?:1[-. ])?(?:\(\d{3}\) ?|\d{3}[-.])\d{3}[-. ]\d{4}|[2-9]\d\d-\d{4}"
    rf"|(?P<planned>(?:{_BRACKET}0|1(?=[3-9]\d{{9}}))(?:{_GAP}?\d){{8,13}})"
    rf"){_EXTENSION}(?![-.,/]?\d)"
).finditer
_REGIONS = "GB DE FR AU IN NL IT SE CN".split()
_is_date = re.compile(r"\d\d?[-./]\d\d?[-./]\d\d(?:\d\d)?(?: |$)").match


def find(text: str) -> Iterator[Span]:
    """Those with a country's code."""
    for match in _find_international(text) if "+" in text else ():
        # Another number may follow, after a space.
        start = match.start()
        ends = [start + group.end() for group in re.finditer(r"\d+", match[0])][::-1]
        for test in (phonenumbers.is_valid_number, phonenumbers.is_possible_number):
            if end := next((end for end in ends if _passes(test, text[start:end], None)), 0):
                extension = _match_extension(text, end)
                yield Span(start, extension.end() if extension else end, PHONE)
                break


def find_national(text: str) -> Iterator[Span]:
    for match in _find_national(text):
        if not match["planned"] or (
            not _is_date(match[0])
            and any(_passes(phonenumbers.is_valid_number, match[0], own) for own in _REGIONS)
        ):
            yield Span(*match.span(), PHONE)


def _passes(
    test: Callable[[phonenumbers.PhoneNumber], bool], text: str, region: str | None
) -> bool:
    try:
        return test(phonenumbers.parse(text, region))
    except phonenumbers.NumberParseException:
        return False
