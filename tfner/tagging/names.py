"""The words of a name, and the shorter forms that may stand for it."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from tfner.text.characters import MARKS, normalize, strip_accents
from tfner.text.patterns import lazily

Words = tuple[str, ...]

UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = f"[^\\W_{UNSPACED}]"
WORD = f"{_LETTER}+(?:[{MARKS}\u00ad]+{_LETTER}*|['\u2019](?![sS]\\b){_LETTER}+)*|[{UNSPACED}]+"

TITLES = frozenset(
    """mr mrs ms miss mx dr prof professor sir dame lady lord madame mme rev fr st saint president
    sen senator gov rep gen col capt captain lt sgt judge aunt uncle""".split()
)
_GENERATIONS = frozenset("jr sr ii iii iv".split())
_LINKS = frozenset("of the and for de del la le van von der den da di du al el bin ibn".split())
_LEGAL_FORMS = frozenset(
    """inc incorporated corp corporation co company ltd limited llc llp lp plc ag sa nv gmbh pty
    group holdings""".split()
)
_MOST_WORDS = 8  # a longer name has no short forms, which keeps the work for each one bounded

_find_words = lazily(WORD, "findall")
is_unspaced = lazily(f"[{UNSPACED}]+", "fullmatch")
_is_plain = re.compile("[-.,&0-9A-Za-z]+(?: [-.,&0-9A-Za-z]+)*").fullmatch
_remove_marks = re.compile(
    r"<[^<>]*>|(?<=\n)>[> ]*|\*+|\u00ad\s*|(?<=\w)-[ \t]*[\r\n]\s*(?=[a-z])"
).sub
_close_gaps = lazily(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])", "sub")
_match_core = re.compile("(?:the )?(.+?)(?: ?['\u2019][sS]|(?<=s)['\u2019])?").fullmatch


def is_person(label: str) -> bool:
    return label.upper() in ("PERSON", "PER")


def is_organization(label: str) -> bool:
    return label.upper() in ("ORG", "ORGANIZATION", "ORGANISATION", "COMPANY", "CORPORATION")


def plain_name(text: str) -> str:
    """On one line, without markup, a leading "the" or a closing "'s"."""
    if _is_plain(text):
        return text.removeprefix("the ")
    plain = _close_gaps("", " ".join(html.unescape(_remove_marks("", text)).split()))
    core = _match_core(plain)
    return core[1] if core else text


def fold(word: str) -> str:
    return word.lower() if word.isascii() else strip_accents(normalize(word)).casefold()


@lru_cache(maxsize=1 << 12)
def name_words(text: str) -> Words:
    """The same for every way to write a name: "the U.S." and "US" both give ("us",)."""
    words = list(map(fold, _find_words(plain_name(text))))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1 and all(len(word) == 1 and word.isalpha() for word in words):
        return ("".join(words),)
    return tuple(words)


def without_titles(words: Words) -> Words:
    first = 0
    while first < len(words) - 1 and words[first] in TITLES:
        first += 1
    return words[first:]


def name_parts(words: Words) -> list[str]:
    """The words of a person's name that can stand for the person alone."""
    return [
        word
        for word in words
        if len(word) > 1 and not (word in _LINKS or word in TITLES or word in _GENERATIONS)
    ]


def personal_forms(words: Words) -> Iterator[Words]:
    """For Ngozi Ada Adeyemi: Adeyemi, Ngozi Ada, Ngozi Adeyemi, N. Adeyemi and so on."""
    if len(words) == 1 and is_unspaced(name := words[0]) and 2 <= len(name) <= 4:
        yield (name[: len(name) // 2],)
        if len(name) > 2:
            yield (name[-2:],)
    if not 1 < len(words) <= _MOST_WORDS:
        return
    yield from ((part,) for part in name_parts(words))
    if words[-1] in _GENERATIONS:  # without the "Jr.", it is his father's name
        yield from (words[first:] for first in range(1, len(words) - 1))
        return
    for size in range(2, len(words)):
        yield from (words[first : first + size] for first in range(len(words) - size + 1))
    first, *middle, last = words
    initials = tuple(word[0] for word in middle)
    forms = (first, last), (first[0], last), (first, *initials, last), (first[0], *initials, last)
    yield from (form for form in forms if form != words)


def without_legal_form(words: Words) -> Words:
    end = len(words)
    while end > 1 and words[end - 1] in _LEGAL_FORMS:
        end -= 1
    return words[:end]


def leading_forms(words: Words) -> Iterator[Words]:
    """Goldman, for Goldman Sachs; but not Bank, for Bank of America."""
    for end in range(1, min(len(words), _MOST_WORDS)):
        if words[end] not in ("of", "for") and words[end - 1] not in _LINKS:
            yield words[:end]


def acronyms(words: Words) -> set[str]:
    """With and without the small words and the legal form: DOJ, FBI, IBM, BBC."""
    if not 1 < len(words) <= _MOST_WORDS:
        return set()
    spellings = (words, without_legal_form(words))
    found = {
        "".join(word[0] for word in spelling if word and word not in skipped)
        for spelling in spellings
        for skipped in (_LINKS, ())
    }
    return {letters for letters in found if len(letters) > 1 and letters.isalpha()}
