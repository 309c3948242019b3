"""Undoes escapes, so that personal data is looked for in what a text means."""

import html
import json
import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tfner.redaction.findings import Edit, spliced
from tfner.text.rewriting import Alignment
from tfner.text.spans import Span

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
    """A text after some edits, and the ways between it and its source. Neither cuts an edit."""

    text: str
    back: Sequence[Alignment] = ()
    forth: Sequence[Alignment] = ()

    def edited(self, edits: Sequence[Edit]) -> "Unescaped":
        if not edits:
            return self
        back, forth, shift = array("q"), array("q"), 0
        for start, end, new in edits:
            back.extend((start, end, len(new)))
            forth.extend((start + shift, start + shift + len(new), end - start))
            shift += len(new) - (end - start)
        text = spliced(self.text, edits)
        return Unescaped(text, [Alignment(back), *self.back], [*self.forth, Alignment(forth)])

    def to_source(self, spans: Iterable[Span]) -> list[Span]:
        return _moved(list(spans), self.back)

    def from_source(self, spans: Iterable[Span]) -> list[Span]:
        return _moved(list(spans), self.forth)


def _moved(spans: list[Span], alignments: Sequence[Alignment]) -> list[Span]:
    if not (spans and alignments):
        return spans
    starts, ends, labels = zip(*spans, strict=True)
    edges = np.array(starts), np.array(ends)
    for alignment in alignments:
        edges = alignment.restore(*edges)
    return list(map(Span, edges[0].tolist(), edges[1].tolist(), labels))


def without_json_escapes(plain: Unescaped) -> Unescaped:
    """For a text that is valid JSON."""
    escapes = _find_json_escapes(plain.text)
    return plain.edited([(*match.span(), json.loads(f'"{match[0]}"')) for match in escapes])


def without_escapes(plain: Unescaped) -> Unescaped:
    """Those of URLs, HTML, mail and programs' strings, and characters that cannot be seen."""
    escapes = _find_any_escapes(plain.text)
    return plain.edited([(*own.span(), new) for own in escapes if (new := _meaning(own)) != own[0]])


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
