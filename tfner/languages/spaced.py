"""Languages that put spaces between words. They differ only in their patterns.

Python, RE2 (the SavedModel) and JavaScript (the web page) all run the same patterns, so these
avoid look-around. A long counted repeat of a wide class would overflow RE2's memory, which it logs
for every token.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tfner.features import Array
from tfner.features.classes import CLASS_PATTERNS, classifier
from tfner.languages.base import Language
from tfner.text import characters
from tfner.text.rewriting import NAMED_CHARACTERS
from tfner.text.spans import Offsets


class SplittingRules(NamedTuple):
    token: str
    clitic: str  # split from the end of a token that holds more
    fused: Mapping[str, int]  # words that are two tokens, with the length of the first
    terminal: str
    closer: str  # a quote or a bracket that may follow a terminal
    max_closers: int
    continuation: str  # a token that starts like this continues the sentence, whatever came before
    starters: Sequence[str]  # these alone begin a sentence after an abbreviation or one line end
    final_abbreviation: str  # at a sentence's end, it gives up its period to the sentence
    blank_line: str = characters.BLANK_LINE


class SpacedLanguage(Language):
    features = tuple(CLASS_PATTERNS)
    rules: SplittingRules
    final_characters: str  # all that a terminal, a closer or an abbreviation can end in

    def __init__(self, code: str, tokenizer_version: int) -> None:
        super().__init__(code, tokenizer_version)
        rules = self.rules
        # Most tokens are plain words. Trying those first changes no match, and saves time.
        self._find_tokens = self.compile(f"[A-Za-z]++(?=[ ,])|{rules.token}").finditer
        self._find_clitic = self.compile(rules.clitic).search
        self._is_final_abbreviation = self.compile(rules.final_abbreviation).fullmatch
        self._is_terminal = self.compile(rules.terminal).fullmatch
        self._is_closer = self.compile(rules.closer).fullmatch
        self._continues = self.compile(rules.continuation).match
        self._has_blank_line = self.compile(rules.blank_line).search
        self._starters = frozenset(rules.starters)

    @abstractmethod
    def compile(self, pattern: str) -> Any:
        """With the fastest engine that reads this language's patterns."""

    def spelling(self, token: str) -> str:
        return characters.normalize(token)

    def word_classes(
        self, feature: str, spellings: Sequence[str], words: Array, lengths: Array
    ) -> Array:
        return np.fromiter(map(classifier(feature), spellings), np.int32)[words]

    def exported_rules(self, feature: str) -> dict[str, object]:
        return {
            **self.rules._asdict(),
            "layout": {
                "rewrites": [rule._asdict() for rule in self.rewrites],
                "named_characters": NAMED_CHARACTERS,
                "lines": self.line_rules._asdict(),
                "run_on": self.run_on_rules._asdict(),
            },
            "token_aliases": characters.TOKEN_ALIASES,
            "character_aliases": characters.CHARACTER_ALIASES,
            "accents": characters.ACCENTS,
            "classes": CLASS_PATTERNS[feature],
        }

    def mark_sentences(self, text: str) -> Iterator[Offsets | None]:
        recent: list[Offsets] = []  # the tokens since the last plain word
        last_start = last_end = 0
        final_characters, max_closers = self.final_characters, self.rules.max_closers
        for start, end in self._tokens(text):
            if not last_end:
                pass
            elif (
                start > last_end
                and (recent or start > last_end + 1 or text[last_end] != " ")
                and self._begins_sentence(text, recent, text[last_end:start], text[start:end])
            ):
                yield from self._close_sentence(text, last_start, last_end)
            else:
                yield last_start, last_end
            if text[end - 1] in final_characters:
                recent = [*recent[-max_closers:], (start, end)]
            elif recent:
                recent = []
            last_start, last_end = start, end
        if last_end:
            yield from self._close_sentence(text, last_start, last_end)

    def _tokens(self, text: str) -> Iterator[Offsets]:
        fused = self.rules.fused
        for match in self._find_tokens(text):
            token = match[0]
            if "'" in token or "\u2019" in token:
                clitic = self._find_clitic(token)
                cut = clitic.start() if clitic else 0
            elif token in fused:
                cut = fused[token]
            else:
                yield match.span()
                continue
            start, end = match.span()
            if cut:
                yield start, start + cut
            yield start + cut, end

    def _close_sentence(self, text: str, start: int, end: int) -> list[Offsets | None]:
        if self._is_final_abbreviation(text[start:end]):
            return [(start, end - 1), (end - 1, end), None]
        return [(start, end), None]

    def _begins_sentence(self, text: str, recent: list[Offsets], gap: str, token: str) -> bool:
        if self._has_blank_line(gap):
            return True
        if token in self._starters and ("\n" in gap or "\r" in gap):
            return True
        following_start = None
        for start, end in reversed(recent):
            if following_start not in (None, end):
                break
            previous = text[start:end]
            if self._is_terminal(previous):
                return not self._continues(token)
            if not self._is_closer(previous):
                return previous.endswith(".") and token in self._starters
            following_start = start
        return False
