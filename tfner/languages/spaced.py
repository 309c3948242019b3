"""Languages that put spaces between words. They differ only in their patterns.

Python, RE2 (the SavedModel) and JavaScript (the web page) all run the same patterns, so these
avoid look-around. A long counted repeat of a wide class would overflow RE2's memory, which it logs
for every token.
"""

import re
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from tfner.arrays import Array
from tfner.languages.base import BLOCK_TOKENS, Block, Language
from tfner.languages.word_classes import CLASS_PATTERNS, classify
from tfner.text import characters, unbreakable
from tfner.text.layout import Layout
from tfner.text.patterns import for_ascii, lazily
from tfner.text.spans import Offsets

_find_apostrophes = re.compile("['\u2019]").finditer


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
    layout: Layout = Layout()


class SpacedLanguage(Language):
    features = tuple(CLASS_PATTERNS)
    rules: SplittingRules
    final_characters: str  # all that a terminal, a closer or an abbreviation can end in

    def __init__(self, code: str, tokenizer_version: int) -> None:
        super().__init__(code, tokenizer_version)
        rules = self.rules
        self.layout = rules.layout
        # Most tokens are plain words or marks, after one space. Trying that first changes no match.
        plain = '[A-Za-z]++(?=[ ,;\n")])|[,.](?=[ \n])'
        token = f" ?+({plain}|{rules.token})"
        self._find_tokens = lazily(token, "finditer", self.compile)
        self._find_ascii_tokens = lazily(for_ascii(token), "finditer", self.compile)
        # A sentence can end only at a line end, or in a gap after a final character.
        self._find_possible_ends = re.compile(
            f"[{re.escape(self.final_characters)}\n\r\f\u2029]"
            f"(?:[{characters.SPACE}{characters.INVISIBLE}]++|(?<=[\n\r\f\u2029]))"
        ).finditer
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

    def spellings(self, tokens: Sequence[str]) -> list[str]:
        return characters.normalize_all(tokens)

    def word_classes(
        self, feature: str, spellings: Sequence[str], words: Array, lengths: Array
    ) -> Array:
        return classify(feature, spellings)[words]

    def set_layout(self, layout: Layout) -> None:
        self.layout = layout
        self.rules = self.rules._replace(layout=layout)

    def exported_rules(self, feature: str) -> dict[str, object]:
        return {
            **self.rules._asdict(),
            "layout": self.layout.exported(),
            "token_aliases": characters.TOKEN_ALIASES,
            "character_aliases": characters.CHARACTER_ALIASES,
            "unbreakable": (unbreakable.NUMBER, unbreakable.CHARACTER),
            "classes": CLASS_PATTERNS[feature],
        }

    def blocks(self, text: str) -> Iterator[Block]:
        matches = (self._find_ascii_tokens if text.isascii() else self._find_tokens)(text)
        words: list[str] = []
        offsets: list[Offsets] = []
        while True:
            some = list(islice(matches, BLOCK_TOKENS))
            held = len(words)
            words += [match[1] for match in some]
            offsets += [match.span(1) for match in some]
            if not words:
                return
            if some:
                self._split_clitics(text, words, offsets, held)
            stops = self._stops(text, words, offsets, max(held - 1, 0))
            if len(some) < BLOCK_TOKENS:
                yield self._closed(words, offsets, [*stops, len(words)])
                return
            # The next block needs to look back on these, unless their sentence has ended.
            done = max([len(words) - self.rules.max_closers - 1, *stops[-1:]])
            yield self._closed(words[:done], offsets[:done], stops)
            words, offsets = words[done:], offsets[done:]

    def _split_clitics(
        self, text: str, words: list[str], offsets: list[Offsets], first: int
    ) -> None:
        found = _find_apostrophes(text, offsets[first][0], offsets[-1][1])
        places = {bisect_left(offsets, (apostrophe.end(),)) - 1 for apostrophe in found}
        fused = self.rules.fused
        if not fused.keys().isdisjoint(words):
            places.update(n for n in range(first, len(words)) if words[n] in fused)
        for place in sorted(places, reverse=True):
            clitic = self._find_clitic(words[place])
            if cut := clitic.start() if clitic else fused.get(words[place], 0):
                _split_token(words, offsets, place, cut)

    def _closed(self, words: list[str], offsets: list[Offsets], stops: list[int]) -> Block:
        """Gives the period of each sentence's last abbreviation to that sentence."""
        added = 0
        for number, stop in enumerate(stops):
            last = stop + added - 1
            if self._is_final_abbreviation(words[last]):
                _split_token(words, offsets, last, len(words[last]) - 1)
                added += 1
            stops[number] += added
        return Block(words, offsets, stops)

    def _stops(self, text: str, words: list[str], offsets: list[Offsets], first: int) -> list[int]:
        """Which of the tokens after the first begin a sentence."""
        stops, place = [], first
        for found in self._find_possible_ends(text, offsets[first][0], offsets[-1][0]):
            last, place = place, bisect_left(offsets, (found.end(),), place)
            if place > last and self._begins_sentence(text, words, offsets, place):
                stops.append(place)
        return stops

    def _begins_sentence(
        self, text: str, words: list[str], offsets: list[Offsets], place: int
    ) -> bool:
        word, gap = words[place], text[offsets[place - 1][1] : offsets[place][0]]
        if gap != " ":
            if not gap:
                return False
            if self._has_blank_line(gap):
                return True
            if word in self._starters and ("\n" in gap or "\r" in gap):
                return True
        for before in range(place - 1, max(place - self.rules.max_closers - 2, -1), -1):
            if before < place - 1 and offsets[before][1] != offsets[before + 1][0]:
                break
            if self._is_terminal(words[before]):
                return not self._continues(word)
            if not self._is_closer(words[before]):
                return words[before].endswith(".") and word in self._starters
        return False


def _split_token(words: list[str], offsets: list[Offsets], place: int, cut: int) -> None:
    word, (start, end) = words[place], offsets[place]
    words[place : place + 1] = word[:cut], word[cut:]
    offsets[place : place + 1] = (start, start + cut), (start + cut, end)
