"""What was found once is hidden wherever else it stands, whatever the networks made of it there."""

from collections.abc import Iterator, Sequence

import regex

from tfner.redaction.findings import ADDRESS, BIRTH_DATE, LABELS, PERSON, joined
from tfner.redaction.network import Opinion, load_network
from tfner.redaction.tokens import UNSPACED
from tfner.redaction.weighing import harmless
from tfner.tagging import names
from tfner.text.spans import Span

_SHORTEST_VALUE = 4
_LONGEST_UNSPACED = 6
# Among so many of the commonest words, a name in lower case is more often just the word.
_COMMON_WORDS = 9_000
_find_words = regex.compile(
    rf"(?P<unspaced>[{UNSPACED}]+)|(?:\p{{Lu}}['\u2019])?"
    rf"(?:\p{{Lu}}+(?!\p{{Ll}})|\p{{Lu}}?[[\p{{L}}\p{{M}}]--[\p{{Lu}}{UNSPACED}]]+)",
    regex.V1,
).finditer
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_find_openings = regex.compile(rf"{_LETTER}++|\S", regex.V1).finditer
# No value starts or ends within a word, or within a longer number such as a sum or a date.
_is_within = regex.compile(rf"(?V1)(?<={_LETTER}){_LETTER}|(?<=\d)[-.]\d|(?<=\d[-.])\d").match
_is_joint = regex.compile(r"[-._+ ]?").fullmatch


class Echoes:
    """The names and values of one text, or of all that a redactor has hidden."""

    def __init__(self) -> None:
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()  # of words in one name
        self._values: dict[str, str] = {}
        self._lengths: dict[str, set[int]] = {}  # of the values, by their first word or mark

    def add(self, label: str, original: str) -> None:
        if label == PERSON:
            words = names.name_parts(names.name_words(original))[:8]
            self._words.update(words)
            self._pairs.update((one, other) for one in words for other in words)
        elif label in LABELS and len(original) >= _SHORTEST_VALUE:
            # One word of these is a town or a year, which is nobody's own.
            is_shared = label in (ADDRESS, BIRTH_DATE) and original.isalnum()
            if not is_shared and (opening := next(_find_openings(original), None)):
                self._values.setdefault(original, label)
                self._lengths.setdefault(opening[0], set()).add(len(original))

    def values(self, text: str) -> Iterator[Span]:
        for opening in _find_openings(text) if self._values else ():
            for length in self._lengths.get(opening[0], ()):
                start, end = opening.start(), opening.start() + length
                label = self._values.get(value := text[start:end])
                is_whole = label and not (_is_within(text, start) or _is_within(text, end))
                if label and is_whole and not _is_common(value):
                    yield Span(start, start + len(value), label)

    def people(self, text: str, is_own_text: bool) -> Iterator[Span]:
        """A common word alone is a name only with a capital, and in the text that has the name."""

        def are_one(one: Span, other: Span) -> object:
            return (one.label, other.label) in self._pairs and _is_joint(text, one.end, other.start)

        words = dict.fromkeys(self._known_words(text) if self._words else ())
        for run in joined(words, are_one):
            name = text[run.start : run.end]
            if run not in words or (is_own_text and not name.islower()) or not _is_common(name):
                yield run._replace(label=PERSON)

    def _known_words(self, text: str) -> Iterator[Span]:
        """Each is labelled with its folded form."""
        for match in _find_words(text):
            if match["unspaced"]:
                for start in range(*match.span()):
                    ends = range(min(start + _LONGEST_UNSPACED, match.end()), start + 1, -1)
                    if end := next((end for end in ends if text[start:end] in self._words), 0):
                        yield Span(start, end, text[start:end])
            elif (word := names.fold(match[0])) in self._words:
                yield Span(match.start(), match.end(), word)


def find_echoes(
    text: str, found: Sequence[Span], opinions: Sequence[Opinion], known: Echoes
) -> Iterator[Span]:
    """Of what was `found` in this text, and of what is `known` from others."""
    own = Echoes()
    for start, end, label in found:
        own.add(label, text[start:end])

    def has_words(span: Span) -> bool:
        return " " in text[span.start : span.end]

    # A surname stays where it is part of "Parkinson's disease" or of "Morgan Stanley".
    longer = harmless([opinion for opinion in opinions if has_words(opinion.span)])
    for echoes, vouched in ((own, longer), (known, harmless(opinions))):
        yield from echoes.values(text)
        people = echoes.people(text, echoes is own)
        yield from (span for span in people if has_words(span) or not vouched.holds(span))


def _is_common(word: str) -> bool:
    is_english = word.isascii() and word.isalpha()
    return is_english and (len(word) < 3 or load_network().is_among_commonest(word, _COMMON_WORDS))
