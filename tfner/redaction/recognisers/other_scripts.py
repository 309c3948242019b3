"""A few words of another script, in text that is otherwise Latin, are most often a name."""

from collections.abc import Iterator

import regex

from tfner.redaction.findings import PERSON
from tfner.redaction.tokens import UNSPACED
from tfner.text.spans import Offsets, Span

_OTHER = r"[\p{L}--[\p{Latin}\p{Common}]]"
_WORD = rf"{_OTHER}[{_OTHER}\p{{M}}ー]*+"
_find_runs = regex.compile(rf"{_WORD}(?:(?:[-·・ ]|\. ?(?=\p{{Lu}})){_WORD})*+", regex.V1).finditer
_find_capitalised = regex.compile(r"\p{Lu}\w++(?:[- ]\p{Lu}\w*+\.?)*+(?<!\.)").finditer
_find_latin_words = regex.compile(r"(?<![\w@./-])\p{Latin}++(?![\w@/-]|\.\w)").findall
_is_unspaced = regex.compile(f"[{UNSPACED}]").match
_MOST_WORDS, _MOST_HAN = 4, 8


def find(text: str) -> Iterator[Span]:
    runs = [] if text.isascii() else list(_find_runs(text))
    names = [Span(*own, PERSON) for run in runs for own in _names(text, run)]
    rest = sum(len(run[0]) for run in runs) - sum(end - start for start, end, _ in names)
    # Chinese has short runs too, between its commas, and a Latin word here and there.
    rest += sum(len(run[0]) - 4 for run in runs if _is_unspaced(run[0]) and len(run[0]) > 4)
    return iter(names if names and len("".join(_find_latin_words(text))) > 2 * rest + 1 else ())


def _names(text: str, run: "regex.Match[str]") -> Iterator[Offsets]:
    words = run[0]
    if words.lower() != words.upper():
        yield from (name.span() for name in _find_capitalised(text, *run.span()))
    elif 1 < len(words) <= _MOST_HAN if _is_unspaced(words) else words.count(" ") < _MOST_WORDS:
        yield run.span()
