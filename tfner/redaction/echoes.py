"""What was found once is hidden wherever else it stands, whatever the networks made of it there."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from tfner.redaction.findings import ID, NUMBER, PERSON, PHONE, SECRET, USERNAME
from tfner.redaction.network import Opinion, load_network
from tfner.redaction.tokens import UNSPACED
from tfner.redaction.weighing import harmless
from tfner.tagging import names
from tfner.text.spans import Span

_REPEATED = (ID, NUMBER, PHONE, SECRET, USERNAME)
_SHORTEST_VALUE = 5
_LONGEST_UNSPACED = 6
# Among so many of the commonest words, a name in lower case is more often just the word.
_COMMON_WORDS = 9_000
_find_words = regex.compile(
    rf"(?P<unspaced>[{UNSPACED}]+)|(?:\p{{Lu}}['\u2019])?"
    rf"(?:\p{{Lu}}+(?!\p{{Ll}})|\p{{Lu}}?[[\p{{L}}\p{{M}}]--[\p{{Lu}}{UNSPACED}]]+)",
    regex.V1,
).finditer
# A value is looked for between spaces or quotes, and then between the marks of a path or a query.
_VALUE_FINDERS = [
    regex.compile(rf"""[^\s"'<>()\[\],;{marks}{UNSPACED}]{{{_SHORTEST_VALUE},}}+""").finditer
    for marks in ("", r"/\\=:@&?#|")
]
_is_joint = regex.compile(r"[-._+ ]?").fullmatch


class Echoes:
    """The names and values of one text, or of all that a redactor has hidden."""

    def __init__(self) -> None:
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()  # of words in one name
        self._values: dict[str, str] = {}

    def add(self, label: str, original: str) -> None:
        if label == PERSON:
            words = names.name_parts(names.name_words(original))[:8]
            self._words.update(words)
            self._pairs.update((one, other) for one in words for other in words)
        elif label in _REPEATED:
            self._values.setdefault(original, label)

    def values(self, text: str) -> Iterator[Span]:
        for find in _VALUE_FINDERS if self._values else ():
            for match in find(text):
                for value in (match[0], match[0].rstrip(".!?:")):
                    if (label := self._values.get(value)) and not _is_common(value):
                        yield Span(match.start(), match.start() + len(value), label)
                        break

    def people(self, text: str, is_own_text: bool) -> Iterator[Span]:
        """A common word alone is a name only with a capital, and in the text that has the name."""
        for run in self._runs(self._known_words(text) if self._words else (), text):
            start, end = run[0][0], run[-1][1]
            has_capital = is_own_text and not text[start:end].islower()
            if len(run) > 1 or has_capital or not _is_common(text[start:end]):
                yield Span(start, end, PERSON)

    def _runs(
        self, words: Iterable[tuple[int, int, str]], text: str
    ) -> Iterator[list[tuple[int, int, str]]]:
        run: list[tuple[int, int, str]] = []
        for word in words:
            if run and not (
                (run[-1][2], word[2]) in self._pairs and _is_joint(text, run[-1][1], word[0])
            ):
                yield run
                run = []
            run.append(word)
        if run:
            yield run

    def _known_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        for match in _find_words(text):
            if match["unspaced"]:
                for start in range(*match.span()):
                    ends = range(min(start + _LONGEST_UNSPACED, match.end()), start + 1, -1)
                    if end := next((end for end in ends if text[start:end] in self._words), 0):
                        yield start, end, text[start:end]
            elif (word := names.fold(match[0])) in self._words:
                yield match.start(), match.end(), word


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
