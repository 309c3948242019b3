"""Undoes escapes, so that personal data is looked for in what a text means."""

import html
import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tfner.text.spans import Offsets, Span

_HEX = "[0-9A-Fa-f]"
_PAIR = rf"\\u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}"


def _utf8(mark: str) -> str:
    """One character of several bytes, each written as the mark and two digits."""
    more = f"(?:{mark}[89ABab]{_HEX})"
    return f"{mark}(?:[CDcd]{_HEX}{more}|[Ee]{_HEX}{more}{{2}}|[Ff][0-4]{more}{{3}})"


_find_json_escapes = re.compile(rf"{_PAIR}|\\u{_HEX}{{4}}|\\.").finditer
_find_any_escapes = re.compile(
    "|".join(
        [
            # In C:\Users\nadia and CORP\tom, a backslash only parts two names.
            r"(?P<path>\b(?:[A-Za-z]:|[A-Z]{3,15}(?=\\[a-z]))(?:\\{1,4}(?!u[0-9])[-\w.$~]++)++)",
            "(?P<bytes>"
            + "|".join(map(_utf8, ("%(?:25)?", "=", r"\\x")))
            + f"|%(?:25)?[02-7]{_HEX})",
            rf"(?P<backslash>{_PAIR}|\\{{1,4}}(?:u{_HEX}{{4}}|x{_HEX}{{2}}|[nrt\"'/]))",
            rf"(?P<entity>&(?:amp;)?(?:[A-Za-z]{{2,8}}|#[0-9]{{1,7}}|#[xX]{_HEX}{{1,6}});)",
            r"(?P<unseen>\x1b\[[0-9;]{0,20}m|[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
            r"|(?<=[a-z])=\r?\n(?=[a-z]))",
            r"(?P<wide>[\u00a0\u202f\uff0b\uff0d\uff0e\uff10-\uff19\uff20-\uff3a\uff41-\uff5a])",
        ]
    )
).finditer


class Unescaped(NamedTuple):
    text: str
    places: list[Offsets]  # of each escape's meaning in `text`
    sources: list[Offsets]  # of each escape itself

    def to_source(self, span: Span) -> Span:
        """It never cuts an escape."""
        start, end, label = span
        if first := bisect_right(self.places, start, key=lambda place: place[0]):
            after, (source, source_end) = start - self.places[first - 1][1], self.sources[first - 1]
            start = source if after < 0 else source_end + after
        if last := bisect_left(self.places, end, key=lambda place: place[0]):
            end = self.sources[last - 1][1] + max(end - self.places[last - 1][1], 0)
        return Span(start, end, label)


def without_json_escapes(text: str) -> Unescaped:
    """For a text that is valid JSON."""
    return _unescaped(text, _find_json_escapes, lambda match: json.loads(f'"{match[0]}"'))


def without_escapes(text: str) -> Unescaped:
    """Those of URLs, HTML, mail and programs' strings, and characters that cannot be seen."""
    return _unescaped(text, _find_any_escapes, _meaning)


def _meaning(match: re.Match[str]) -> str:
    escape, kind = match[0], match.lastgroup
    if kind == "bytes":
        digits = re.sub(r"%25(?=\w)|[%=]|\\x", "", escape)
        return bytes.fromhex(digits).decode(errors="ignore") or escape
    if kind == "backslash":
        body = escape.lstrip("\\")
        return "'" if body == "'" else json.loads('"\\' + body.replace("x", "u00") + '"')
    if kind == "entity":
        return html.unescape(html.unescape(escape)).replace("\u00a0", " ")
    return {"unseen": "", "wide": unicodedata.normalize("NFKC", escape)}.get(str(kind), escape)


def _unescaped(
    text: str, find: Callable[[str], Iterable[re.Match[str]]], read: Callable[[re.Match[str]], str]
) -> Unescaped:
    pieces, places, sources, done, size = [], [], [], 0, 0
    for match in find(text):
        if (meaning := read(match)) != match[0]:
            pieces += [text[done : match.start()], meaning]
            size += match.start() - done
            places.append((size, size := size + len(meaning)))
            sources.append(match.span())
            done = match.end()
    return Unescaped("".join(pieces) + text[done:], places, sources)
