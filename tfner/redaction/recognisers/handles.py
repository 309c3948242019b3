"""User names that their place gives away: after an @, in a home folder or in a profile's URL."""

import re
from collections.abc import Iterator

from tfner.redaction.findings import USERNAME
from tfner.text.spans import Span

_find_handles = re.compile(
    r"(?:(?<![\w@/.])@(?!\d)|(?<![\w.])/(?:home|Users)/|:\\{1,4}Users\\{1,4}|(?<![\w/])/?u/"
    r"|\b(?:linkedin\.com/in|(?:twitter|x|facebook|instagram)\.com|t\.me)/|\.\w{2,6}/[@~])"
    r"(\w(?:[-.]?\w){1,60}+)(?!\()"
).finditer
# What programs write after an @, and folders that are nobody's.
_NOBODY = frozenset(
    """all channel here everyone media import param return returns override property staticmethod
    classmethod dataclass test type types context id keyframes font-face charset public shared
    default""".split()
)


def find(text: str) -> Iterator[Span]:
    for match in _find_handles(text):
        if match[1].lower() not in _NOBODY:
            yield Span(*match.span(1), USERNAME)
