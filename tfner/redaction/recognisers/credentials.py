"""Private keys, web tokens, and the user and password within a URL."""

import re
from collections.abc import Iterator

from tfner.redaction.findings import SECRET, USERNAME
from tfner.text.spans import Span

_find_secrets = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----\s*+"
    r"([\s\S]*?\S)(?=\s{0,80}-----[A-Z]|\s?\Z)"
    r"|(?<![-\w])(eyJ[-\w]{8,}+(?:\.[-\w]++){1,4})"
    r"|(?<![\w$])(\$(?:2[abxy]|[156y]|argon2\w{0,2})\$[\w$./+=,]{20,})"
    r"|\b(?:Bearer|Authorization: (?:Basic|Token)) "
    r"(?=[a-z]{0,20}[-_.\dA-Z])([-\w.~+/]{10,}+(?<!\.)=*)"
).finditer
_find_logins = re.compile(
    r"://([^\s:/@?#]{0,100}+):(?!\d{1,5}[?#][-\w]{1,60}=)([^\s/]{1,200})@(?=[\w\[])"  # no port
).finditer


def find(text: str) -> Iterator[Span]:
    for match in _find_secrets(text):
        yield Span(*match.span(match.lastindex or 0), SECRET)
    for match in _find_logins(text):
        if match[1]:
            yield Span(*match.span(1), USERNAME)
        yield Span(*match.span(2), SECRET)
