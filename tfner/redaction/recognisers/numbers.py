"""Long numbers and random strings, which identify someone more often than not."""

import re
from collections.abc import Iterator

from tfner.redaction.findings import NUMBER, SECRET
from tfner.text.spans import Span

_YEAR = r"(?:1[5-9]|20)\d\d"
_HARMLESS = (
    rf"{_YEAR}[-./]\d\d?[-./]\d\d?",
    rf"\d\d?[-./]\d\d?[-./](?:{_YEAR}|\d\d)",
    rf"{_YEAR}(?:[-/ \u2013]{{1,3}}{_YEAR})+",
    r"\d++(?!\.0\b(?!\.\d))\.\d++(?:\.\d{1,5}\b){0,2}",  # not a whole number that was a float
    r"\d{1,6}\.0",
    r"[1-9]\d{0,2}(?P<gap>[ .])\d{3}(?:(?P=gap)000)+",
    r"\d++0000",
    r"[012]?\d\.[0-5]\d ?- ?[012]?\d\.[0-5]\d",
)
_find_numbers = re.compile(
    rf"(?<![0-9A-Za-z$£€¥_])(?<!\d[-.,:])(?:(?:{'|'.join(_HARMLESS)})(?![-./]?\d)"
    r"|(?P<number>(?:[A-Z]{1,4}+-?)?\d(?:(?:[-./]| (?=\d\d))?\d){6,40}+[A-Z]?)(?![0-9A-Za-z:]))"
).finditer
_find_random = re.compile(r"(?<![-\w])[-\w]{20,}+", re.ASCII).finditer
_count_changes = re.compile(r"[a-z][A-Z]|[A-Za-z]\d").findall


def find(text: str) -> Iterator[Span]:
    for match in _find_numbers(text):
        if match["number"]:
            yield Span(*match.span(), NUMBER)
    for match in _find_random(text):
        word = match[0]
        is_mixed = re.search("[g-zG-Z]", word) and re.search(r"\d", word)  # not a hash or a UUID
        if is_mixed and 5 * len(_count_changes(word)) >= len(word):
            yield Span(*match.span(), SECRET)
