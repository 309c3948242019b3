"""E-mail addresses, also as people disguise them: "ana [at] example [dot] org"."""

from collections.abc import Iterator

import regex

from tfner.redaction.findings import EMAIL
from tfner.redaction.tokens import UNSPACED
from tfner.text.spans import Span

_LETTER = rf"[[\w]--[{UNSPACED}]]"
_MAILBOX = rf"(?<![{_LETTER}.+%-])[{_LETTER}.+%-]++(?:['\u2019][{_LETTER}.+%-]{{1,64}}+)?"
_PART = rf"[{_LETTER}-]{{1,63}}+"
_AT, _DOT = (rf" ?[\[({{<] ?{word} ?[\])}}>] ?" for word in ("(?:at|@)", r"(?:dot|\.)"))
_ENDING = r"\p{L}{2,24}\b"
_find_plain = regex.compile(
    rf"{_MAILBOX}@(?:{_PART}\.){{1,8}}\p{{L}}{_LETTER}{{1,23}}", regex.V1
).finditer
_find_disguised = regex.compile(
    rf"{_MAILBOX}(?:(?:{_DOT}| dot | underscore | dash ){_PART}){{0,4}}"
    rf"(?:(?:{_AT}| @ |(?-i: AT ))(?:{_PART}(?:{_DOT}| dot |\.)){{1,4}}{_ENDING}"
    rf"|(?: at |@)(?:{_PART}(?:{_DOT}| dot )){{1,4}}{_ENDING}"
    rf"| at (?:gmail|hotmail|outlook|yahoo|icloud)\.com\b)",
    regex.V1 | regex.IGNORECASE,
).finditer
_may_be_disguised = regex.compile(
    r"(?i)\bdot\b|[\[({<] ?(?:at|@)| @ |(?-i: AT )| at \w+\.com"
).search
_FILE_ENDINGS = (".png", ".jpg", ".svg", ".webp", ".js", ".service")  # logo@2x.png


def find(text: str) -> Iterator[Span]:
    for match in _find_plain(text) if "@" in text else ():
        if not match[0].endswith(_FILE_ENDINGS):
            yield Span(match.end() - len(match[0].lstrip(".-")), match.end(), EMAIL)
    for match in _find_disguised(text) if _may_be_disguised(text) else ():
        yield Span(match.start(), match.end(), EMAIL)
