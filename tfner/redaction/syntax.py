"""The parts of JSON, JSON Lines and HTML that must stay as they are for it to be valid.

A text is changed in place, and not parsed and written again, so that all else stays as it was.
"""

import html
import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from tfner.inputs.tables import column_key
from tfner.redaction.findings import Cover
from tfner.text.spans import Offsets, Span

_find_json_tokens = re.compile(
    r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|(?P<number>-?\d[-+.\deE]*+)|[\[\]{}]'
).finditer
_NAME = r"[A-Za-z_][-\w:.]*+"
_VALUE = r"""(?:"[^"]{0,100000}+"|'[^'<]*+'|[^\s"'<>]++)"""
_find_tags = re.compile(
    r"<!--|-->|<!\[CDATA\[|\]\]>|"
    rf"<[/?!]?(?P<name>{_NAME})(?P<attributes>(?:\s++[-\w:.@]++(?:\s*+=\s*+{_VALUE})?+)*+)"
    r"\s*+[/?]?>"
).finditer
_find_values = re.compile(rf"=\s*+({_VALUE})").finditer
_find_closed = re.compile(rf"</({_NAME})\s*>").findall
_UNCLOSED = frozenset("br hr p li td tr img input meta link doctype".split())


class Syntax(NamedTuple):
    fixed: Cover = Cover(())
    bare: Cover = Cover(())  # values that need quotes once they hold a placeholder
    escape: Callable[[str], str] = str
    unescape: Callable[[str], str] = str
    is_json: bool = False

    def whole_value(self, span: Span) -> Span:
        """A bare value is hidden whole, or not at all."""
        start, end = next(self.bare.overlapping(span.start, span.end), span[:2])
        return Span(start, end, span.label)

    def written(self, placeholder: str, span: Span) -> str:
        return f'"{placeholder}"' if self.bare.touches(span) else placeholder


def syntax_of(text: str, keys: Collection[str] = ()) -> Syntax:
    """With `keys`, all of a JSON text is fixed but the values under them."""
    if is_json(text):
        return _json_syntax(text, {column_key(key) for key in keys})
    return _html_syntax(text) if "<" in text else Syntax()


def is_json(text: str) -> bool:
    """Or JSON Lines."""
    if not text.lstrip("\ufeff \t\r\n").startswith(("{", "[", '"')):
        return False
    return _parses(text) or all(map(_parses, filter(str.strip, text.split("\n"))))


def json_keys(text: str) -> set[str]:
    return {_key(token) for token in _find_json_tokens(text) if token["colon"]}


def _parses(text: str) -> bool:
    try:
        json.loads(text.lstrip("\ufeff"), parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True


def _key(token: re.Match[str]) -> str:
    return column_key(json.loads(token["string"]))


def _json_syntax(text: str, keys: set[str]) -> Syntax:
    values, numbers = [], []
    chosen = [not keys]  # at each depth, whether the value that is being read may change
    for token in _find_json_tokens(text):
        if token[0] in "[{":
            chosen.append(chosen[-1])
        elif token[0] in "]}":
            chosen.pop()
        elif token["number"]:
            numbers += [token.span()] * chosen[-1]
        else:
            is_open = chosen[-2] if token["colon"] else chosen[-1]
            values += [(token.start() + 1, token.end("string") - 1)] * is_open
            if token["colon"]:
                chosen[-1] = is_open or _key(token) in keys
    return Syntax(
        Cover(_between(sorted(values + numbers), 0, len(text))),
        Cover(numbers),
        lambda original: json.dumps(original, ensure_ascii=False)[1:-1],
        lambda written: json.loads(f'"{written}"'),
        is_json=True,
    )


def _html_syntax(text: str) -> Syntax:
    elements = _UNCLOSED.union(map(str.lower, _find_closed(text)))
    fixed: list[Offsets] = []
    bare = []
    for tag in _find_tags(text):
        # In a chat, <maria> is a speaker.
        if tag["name"] and tag["name"].lower() not in elements and not re.search("[=/]", tag[0]):
            continue
        values = []
        for value in _find_values(text, *tag.span("attributes")) if tag["name"] else ():
            is_quoted = value[1][0] in "\"'"
            values.append((value.start(1) + is_quoted, value.end() - is_quoted))
            bare += values[-1:] * (not is_quoted)
        fixed += _between(values, *tag.span())
    if not (fixed and text.lstrip("\ufeff \t\r\n").startswith("<")):
        return Syntax(Cover(fixed), Cover(bare))  # prose with a few tags has no escapes
    return Syntax(Cover(fixed), Cover(bare), _escaped_for_html, html.unescape)


def _escaped_for_html(original: str) -> str:
    return html.escape(original).replace("--", "-&#45;")  # which could end a comment


def _between(stretches: list[Offsets], start: int, end: int) -> Iterator[Offsets]:
    for first, last in (*stretches, (end, end)):
        yield start, first
        start = last
