"""One written form of a name: its words, its title or legal form, and its shorter forms."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

from tfner.labels import CORE_MEANINGS, Meaning
from tfner.text.characters import MARKS, normalize, strip_accents

Words = tuple[str, ...]

# Slow to compile, so the patterns that hold it are compiled only when they are used.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTER = f"[^\\W_{UNSPACED}]"
_WORD = f"{_LETTER}+(?:[{MARKS}\u00ad]+{_LETTER}*|['\u2019](?![sS]\\b){_LETTER}+)*|[{UNSPACED}]+"
_UNSPACED_GAP = f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])"

# Names and their titles travel between languages, so these lists are not those of any one.
_SEXES = {
    **dict.fromkeys(
        "mr mister sir lord uncle herr herrn monsieur senor senhor signor".split(), "m"
    ),
    **dict.fromkeys("mrs ms miss dame lady aunt frau madame mme mlle senora senhora".split(), "f"),
    **dict.fromkeys("sr dhr m pan 先生".split(), "m"),
    **dict.fromkeys("sra srta signora mevr fru pani 女士 小姐 太太 夫人".split(), "f"),
}
TITLES = frozenset(_SEXES.keys() - {"m", "pan"}).union(
    """mx dr prof professor rev fr st saint president sen senator gov rep gen col capt captain lt
    sgt judge""".split()
)
_GENERATIONS = frozenset("jr sr ii iii iv".split())
_LINKS = frozenset("of the and for de del la le van von der den da di du al el bin ibn".split())
_LEGAL_FORMS = {
    **{form: form for form in "inc corp co ltd llc llp lp plc ag sa nv gmbh pty".split()},
    **{"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"},
}
_PARENTS = ("group", "holding", "holdings")
_MOST_WORDS = 8  # a longer name has no short forms, which keeps the work for each one bounded
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_BARE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})

_is_plain = re.compile("[-.,&0-9A-Za-z]+(?: [-.,&0-9A-Za-z]+)*").fullmatch
_remove_marks = re.compile(
    r"<[^<>]*>|\x1b\[[0-9;]*m|(?<=\n)>[> ]*|\*+|\u00ad\s*|(?<=\w)-[ \t]*[\r\n]\s*(?=[a-z])"
).sub
_match_core = re.compile("(?:the )?(.+?)(?: ?['\u2019][sS]?)?").fullmatch
_join_letters = re.compile(r"(?<=\b\w)\.(?=\w\b)").sub
_find_title = re.compile(r"\b(\w{1,8})\.?(?:\s+(?:Dr|Prof)\.?)*\s*\Z").search
_TITLE_REACH = 24  # characters


@dataclass(frozen=True, slots=True)
class Form:
    """Two forms are equal if they differ only in case, accents, markup or the order of a name."""

    kind: str  # the meaning for people, organizations and places, and otherwise the label
    keys: tuple[Words, ...]  # the words; with an umlaut, also those that spell it as two letters
    mark: str  # a person's sex as a title shows it, or a company's legal form
    label: str = field(compare=False)
    spelling: str = field(compare=False)
    title: str = field(default="", compare=False)  # as written, if it gave the mark
    is_whole: bool = False  # its document showed that it is short for no longer name

    @property
    def words(self) -> Words:
        return self.keys[0]

    @property
    def is_person(self) -> bool:
        return self.kind is Meaning.PERSON

    @property
    def fullness(self) -> tuple[int, int, bool, bool, bool]:
        """It is greater for the form that says more, or says the same in the usual way."""
        spelling, words = self.spelling, self.keys[-1]
        is_inverted = self.is_person and "," in spelling
        is_usual = not (spelling.isupper() or spelling.islower() or is_inverted)
        letters = sum(map(len, words))
        return len(words), letters, is_usual, bool(self.mark), not spelling.isascii()


def form_at(text: str, start: int, end: int, label: str, meaning: Meaning) -> Form:
    """The form of `text[start:end]`, with the title that stands beside it."""
    title = ""
    if meaning is Meaning.PERSON:
        found = _find_title(text, max(start - _TITLE_REACH, 0), start)
        if text[end : end + 2] in _SEXES and is_unspaced(text[end : end + 2]):
            title = text[end : end + 2]
        elif found and fold(found[1]) in _SEXES and found[1] not in ("m", "miss", "pan", "ms"):
            title = found[0].split()[0]
    return read_form(text[start:end], label, meaning, title)


@lru_cache(maxsize=1 << 12)
def read_form(text: str, label: str, meaning: Meaning, title: str = "") -> Form:
    """`read_form(form.spelling, form.label, meaning, form.title)` gives a saved form again."""
    spelling, mark = plain_name(text), ""
    kind = meaning if meaning in CORE_MEANINGS else label
    ordered = given_name_first(spelling) if meaning is Meaning.PERSON else spelling
    words = name_words(ordered if meaning is Meaning.PERSON else _join_letters("", ordered))
    first, stop = 0, len(words)
    if meaning is Meaning.PERSON:
        while first < stop - 1 and words[first] in TITLES:
            title = title or (spelling.split()[0] if words[first] in _SEXES else "")
            first += 1
        marks = (_SEXES.get(word) for word in (fold(title.rstrip(".")), *words[:first]))
        mark = next(filter(None, marks), "")
    elif meaning is Meaning.ORGANISATION:
        while stop > 1 and words[stop - 1] in _LEGAL_FORMS:
            stop -= 1
        mark = _LEGAL_FORMS[words[-1]] if stop < len(words) else ""
    if not words or (meaning is not Meaning.PERSON and any(map(str.isdigit, spelling))):
        # $5 is not £5, nor 1.5 1/5
        return Form(kind, ((spelling.casefold(),),), "", label, spelling)
    keys = [words[first:stop]]
    if not ordered.isascii():
        spelt_out = unicodedata.normalize("NFC", ordered[:200]).lower().translate(_DIGRAPHS)
        keys.append(name_words(spelt_out)[first:stop] or keys[0])
    return Form(kind, tuple(dict.fromkeys(keys)), mark, label, spelling, title)


def given_name_first(spelling: str) -> str:
    """Pemberton, Alice is Alice Pemberton, but Tom Reed, Jr. is in order."""
    surname, _, rest = spelling.partition(",")
    given, _, ending = rest.partition(",")
    if not given or fold(given.strip(" .")) in _GENERATIONS:
        return spelling
    return f"{given.strip()} {surname}{ending}"


@cache
def given_names() -> dict[str, str]:
    """Common ones, folded, each with f, m or, if it is borne by both sexes, x."""
    words = (files("tfner.languages") / "given-names.txt").read_text("utf-8").split()
    return dict(zip(words[::2], words[1::2], strict=True))


def plain_name(text: str) -> str:
    """On one line, without markup, a leading "the" or a closing "'s"."""
    if _is_plain(text):
        return text.removeprefix("the ")
    spaced = " ".join(html.unescape(_remove_marks("", text)).split())
    core = _match_core(re.sub(_UNSPACED_GAP, "", spaced))
    return core[1] if core else text


def is_unspaced(word: str) -> bool:
    return bool(re.fullmatch(f"[{UNSPACED}]+", word))


def fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return strip_accents(normalize(word)).casefold().translate(_BARE_LETTERS)


@lru_cache(maxsize=1 << 12)
def name_words(text: str) -> Words:
    """The same for every way to write a name: "the U.S." and "US" both give ("us",)."""
    words = list(map(fold, re.findall(_WORD, plain_name(text))))
    if len(words) > 1 and words[0] == "the":
        del words[0]
    if len(words) > 1 and all(len(word) == 1 and word.isalpha() for word in words):
        return ("".join(words),)
    return tuple(words)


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
    yield from (form for form in (*forms, (first, last[0])) if form != words)


def leading_forms(words: Words) -> Iterator[Words]:
    """Goldman, for Goldman Sachs; but not Bank, for Bank of America."""
    for end in range(1, min(len(words), _MOST_WORDS)):
        if words[end] not in ("of", "for") and words[end - 1] not in _LINKS:
            yield words[:end]


def trading_name(words: Words) -> Words:
    """Acme, for Acme Holdings."""
    return words[:-1] if len(words) > 1 and words[-1] in _PARENTS else words


def acronyms(form: Form) -> set[str]:
    """In capitals, with and without the small words and the legal form: DOJ, FBI, IBM, BBC."""
    spellings = (form.words, name_words(form.spelling))
    found = {
        "".join(word[0] for word in words if word and word not in skipped).upper()
        for words in spellings
        if 1 < len(words) <= _MOST_WORDS
        for skipped in (_LINKS, ())
    }
    return {letters for letters in found if len(letters) > 1 and letters.isupper()}
