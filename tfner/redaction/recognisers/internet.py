"""IP and MAC addresses."""

import ipaddress
import re
from collections.abc import Iterator

from tfner.redaction.findings import IP, MAC
from tfner.redaction.recognisers.fields import WORD_START
from tfner.text.spans import Span

_HEX = "[0-9A-Fa-f]"
_find_addresses = re.compile(
    rf"(?<![0-9A-Za-z])(?:(?P<mac>{_HEX}{{2}}(?P<gap>[:-])(?:{_HEX}{{2}}(?P=gap)){{4}}{_HEX}{{2}}"
    rf"(?!:{_HEX})|(?<!\.)(?:{_HEX}{{4}}\.){{2}}{_HEX}{{4}}(?!\.\d))"
    # A port may follow after a dot, but five pairs of digits are a French phone number.
    r"|(?<!\d\.)(?!(?:\d\d\.){4}\d\d\b)(?:\d{1,3}\.){3}\d{1,3}(?!\.\d\b|\.\d++\.\d)"
    rf"|(?:{_HEX}{{0,4}}:){{2,7}}(?:(?:\d{{1,3}}\.){{3}}\d{{1,3}}|{_HEX}{{1,4}}|(?<=::)))"
    r"(?![0-9A-Za-z])"
).finditer
_ends_in_cue = re.compile(
    rf"(?:{WORD_START}"
    r"(?i:version|ver\.?|v\.?|build|firmware|release|section|clause|(?:upgrade|update)d? to)"
    r"""["']?[ :=]{1,3}(?:is )?["']?|[A-Z][a-z]+/|==)\Z"""
).search
_CUE_REACH = 20


def find(text: str) -> Iterator[Span]:
    for match in _find_addresses(text):
        if match["mac"]:
            if match["gap"] or re.search("[A-Fa-f]", match[0]):
                yield Span(*match.span(), MAC)
        elif _is_address(match[0]):
            start = match.start()
            if not _ends_in_cue(text, max(start - _CUE_REACH, 0), start):
                yield Span(*match.span(), IP)


def _is_address(text: str) -> bool:
    try:
        address = ipaddress.ip_address(re.sub(r"(?<![\d:])0+(?=\d+(?:\.|$))", "", text))
    except ValueError:
        return False
    # items[1::2] is a slice, and 127.0.0.1 is everyone's.
    return len(text) > 6 and not (address.is_loopback or address.is_unspecified)
