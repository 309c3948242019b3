"""The word after a title, which is a name however strange it looks."""

from collections.abc import Iterator

import regex

from tfner.redaction.findings import PERSON
from tfner.text.spans import Span

_TITLE = r"(?:(?:Mrs?|Ms|Mx|Dr|Prof|Sra?|Mme)\.?|Professor|Herrn?|Frau)"
_find_names = regex.compile(
    rf"(?<!\d \w{{1,30}} )\b{_TITLE} (?!{_TITLE} |President|Chair|Speaker|Justice|Emeritus|Pepper)"
    r"(\p{Lu}\p{Ll}{2,30}+)(?!\w)"
).finditer


def find(text: str) -> Iterator[Span]:
    return (Span(match.start(1), match.end(), PERSON) for match in _find_names(text))
