"""Character classes that every language shares, and the spelling used for look-up."""

import re
import unicodedata
from typing import Literal

SPACE = "\t-\r\x1c- \x85\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
INVISIBLE = "\\x00-\x08\x0e-\x1b\x7f-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff"
# Accents, emoji selectors and skin tones stay with the character before them.
MARKS = "\u0300-\u036f\u20d0-\u20ff\ufe00-\ufe0f\U0001f3fb-\U0001f3ff"
BLANK_LINE = "\n[^\n]*\n|\r[^\n]*\r|[\f\u2029]"
BREAK = "\f"  # one character that counts as a blank line
HAN = "\u3400-\u9fff"
HYPHENS = "\\-\u00ad\u2010"
# Of the Latin, Greek and Cyrillic alphabets. Spelled out, so that every engine reads them alike.
_CASED = [*map(chr, [*range(0x100, 0x180), *range(0x218, 0x21C)])]
LOWER_CASE = "a-z\u00df-\u00f6\u00f8-\u00ff\u03ac-\u03ce\u0430-\u045f" + "".join(
    filter(str.islower, _CASED)
)
CAPITALS = "A-Z\u00c0-\u00d6\u00d8-\u00de\u0386-\u03ab\u0400-\u042f" + "".join(
    filter(str.isupper, _CASED)
)

BRACKET_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LCB-": "{",
    "-RCB-": "}",
    "-LSB-": "[",
    "-RSB-": "]",
}
TOKEN_ALIASES = {
    **BRACKET_ESCAPES,
    "``": '"',
    "''": '"',
    "`": "'",
    # OntoNotes' punctuation in transcribed speech.
    "/.": ".",
    "/?": "?",
}
CHARACTER_ALIASES = {
    **dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"'),
    **dict.fromkeys("\u2018\u2019\u02bc", "'"),
    **dict.fromkeys("\u2010\u2013\u2212", "-"),
    **dict.fromkeys("\u2014\u2015", "--"),
    **dict.fromkeys("\u00ad\u200c\u200d\u2060\ufe0f", ""),
}
ACCENTS = "[\u0300-\u036f]"
TERMINAL_CONTROLS = "\\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069"

_LONGEST_WORD = 200
_replace_line_ends = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]|\r(?!\n)").sub
_replace_controls = re.compile(f"[{TERMINAL_CONTROLS}\ud800-\udfff]").sub
_ALIAS_TABLE = str.maketrans(CHARACTER_ALIASES)
_remove_accents = re.compile(ACCENTS).sub
has_tokens = re.compile(f"[^{SPACE}{INVISIBLE}]").search


def normalize(token: str) -> str:
    """One spelling for the forms of quotes, brackets, dashes, widths and composed letters."""
    if not token.isascii():
        token = _normal_form("NFKC", token).translate(_ALIAS_TABLE)
    return TOKEN_ALIASES.get(token, token)


def strip_accents(word: str) -> str:
    return word if word.isascii() else _remove_accents("", _normal_form("NFD", word))


def _normal_form(form: Literal["NFKC", "NFD"], token: str) -> str:
    # In parts, since ordering a stack of combining marks takes quadratic time.
    if len(token) <= _LONGEST_WORD:
        return unicodedata.normalize(form, token)
    firsts = range(0, len(token), _LONGEST_WORD)
    return "".join(_normal_form(form, token[first : first + _LONGEST_WORD]) for first in firsts)


def printable(text: str) -> str:
    """Without the characters that would command a terminal, or reorder what it shows."""
    return _replace_controls("\ufffd", _replace_line_ends("\n", text))
