"""How the network for personal data reads a text.

A tagger's language drops line ends and markup, and keeps a URL whole. Here they are the evidence,
so each is a token. Twinet reads no letters, so what has no vector is read as a stand-in that
keeps its shape: "55555" for any five digits, and "Qqraße" for an unknown word with that ending.
"""

import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex
from anyascii import anyascii

LINE_END, BLANK_LINE, WIDE_GAP, JOINT, MAILBOX = "¶", "¶¶", "⇥", "‿", "x@x"
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"

_LONGEST_WORD = 40
_find_chunks = regex.compile(
    r"(?P<mailbox>(?<![-\w.+])[-a-zA-Z0-9_.+]{1,64}+@[-a-zA-Z0-9]{1,63}+(?:\.[-a-zA-Z0-9]{1,63}+)+)"
    rf"|(?P<run>[[\p{{L}}\p{{M}}\p{{Nd}}]--[{UNSPACED}]]+|[{UNSPACED}])"
    r"|(?P<gap>\s{2,}|[^\S \u00a0])"
    r"|(?P<clitic>['\u2019](?i:s|t|d|m|re|ve|ll)\b)"
    r"|(?P<mark>\S)(?P=mark)*",
    regex.V1,
).finditer
_find_parts = regex.compile(r"\d+|(?:\p{Lu}\p{M}*)+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\d]+").findall
_is_word = regex.compile(r"\p{Lu}?[\p{Ll}\p{M}]{3,}").fullmatch


class Token(NamedTuple):
    word: str  # as the network reads it
    start: int
    end: int


class Reader:
    def __init__(self, is_known: Callable[[str], bool]) -> None:
        """`is_known` says whether a word in lower case has a vector."""
        self._is_known = is_known
        self._read_run = lru_cache(maxsize=20_000)(self._run)

    def __call__(self, text: str) -> Iterator[Token]:
        for match in _find_chunks(text):
            (start, end), kind = match.span(), match.lastgroup
            if kind == "run" and end - start > _LONGEST_WORD:
                yield Token(_code_shape(match[0]), start, end)
            elif kind == "run":
                for word, size in self._read_run(match[0]):
                    yield Token(word, start, start := start + size)
            elif kind == "mark":
                is_tight = text[start - 1 : start].strip() and text[end : end + 1].strip()
                mark = (anyascii(match["mark"]) if match["mark"] in "‘’“”‐‑–" else match[0])[:2]
                yield Token(f"~{mark}" if is_tight else mark, start, end)
            elif kind == "gap":
                lines = len(f".{match[0]}.".splitlines())
                yield Token((WIDE_GAP, LINE_END, BLANK_LINE)[min(lines, 3) - 1], start, end)
            else:
                yield Token(MAILBOX if kind == "mailbox" else f"'{match[0][1:]}", start, end)

    def _run(self, run: str) -> list[tuple[str, int]]:
        """The tokens of some letters and digits, each with the number of characters it covers."""
        parts = _find_parts(run)
        if len(parts) == 1 or (not run[0].isdigit() and self._is_known(run.lower())):
            return [(self._word(run), len(run))]
        if len(parts) > 5 or not any(map(_is_word, parts)):
            is_measure = len(run) <= 5 and run.islower() and self._is_known(run)  # 3rd, 10mg
            return [(run if is_measure else _code_shape(run), len(run))]
        return [own for part in parts for own in ((JOINT, 0), (self._word(part), len(part)))][1:]

    def _word(self, word: str) -> str:
        word = unicodedata.normalize("NFKC", word)
        if word.isdecimal():
            return _number_shape(anyascii(word))
        if len(word) == 1 or self._is_known(word.lower()):
            return word
        if word.istitle() and self._is_known(anyascii(word).lower()):
            return anyascii(word)  # Анна has the vector of Anna
        ending = word[-4 if len(word) > 7 else -3 :]
        return ("QQ" if word.isupper() else "Qq" if word[0].isupper() else "qq") + ending


def _number_shape(digits: str) -> str:
    if len(digits) <= 2 or (len(digits) == 4 and "1900" < digits < "2030"):
        return digits
    return ("0" if digits[0] == "0" else "5") + "5" * min(len(digits) - 1, 19)


def _code_shape(code: str) -> str:
    """The first few changes between capitals, small letters and digits, and a rough length."""
    if code.isdecimal():
        return _number_shape(code)
    kinds = ("5" if c.isdecimal() else "A" if c.isupper() else "a" for c in code[:_LONGEST_WORD])
    shape = regex.sub(r"(.)\1+", r"\1", "".join(kinds))
    if len(shape) > 3:
        shape = "".join(sorted(set(shape))) * 2
    size = sum(len(code) > limit for limit in (2, 3, 4, 6, 9, 14, 24))
    return f"{shape.replace('A', 'Q')}·{size}"
