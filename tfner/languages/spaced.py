"""Languages that put spaces between words. They differ only in their patterns.

Python, RE2 (the SavedModel) and JavaScript (the web page) all run the same patterns, so these
avoid look-around. A long counted repeat of a wide class would overflow RE2's memory, which it logs
for every token.
"""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tfner.arrays import Array
from tfner.languages.base import Language, TokenizedSentence
from tfner.languages.word_classes import CLASS_PATTERNS, classify
from tfner.text import characters, unbreakable
from tfner.text.layout import Layout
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
    layout = Layout()
    spelling = staticmethod(characters.normalize)

    def __init__(self, code: str, tokenizer_version: int) -> None:
        super().__init__(code, tokenizer_version)
        rules = self.rules
        # Most tokens are plain words or marks. Trying that first changes no match.
        plain = '[A-Za-z]++(?=[ ,;\n")])|[,.](?=[ \n])'
        gap = f"[{characters.SPACE}{characters.INVISIBLE}]"
        self._token = f"(?<!{gap})({gap}*+)({plain}|{rules.token})"
        # Wide classes are slow to compile. For ASCII text, one character can stand for them all.
        self._ascii_token = re.sub(r"[^\x00-\x7f](?:-[^\x00-\x7f])?", "\x80", self._token)
        self._find_clitic = self.compile(rules.clitic).search
        self._is_final_abbreviation = self.compile(rules.final_abbreviation).fullmatch
        self._is_terminal = self.compile(rules.terminal).fullmatch
        self._is_closer = self.compile(rules.closer).fullmatch
        self._continues = self.compile(rules.continuation).match
        self._has_blank_line = self.compile(rules.blank_line).search
        self._starters = frozenset(rules.starters)

    @staticmethod
    @abstractmethod
    def compile(pattern: str) -> Any:
        """With the fastest engine that reads this language's patterns, and only once."""

    def word_classes(
        self, feature: str, spellings: Sequence[str], words: Array, lengths: Array
    ) -> Array:
        return classify(feature, spellings)[words]

    def exported_rules(self, feature: str) -> dict[str, object]:
        return {
            **self.rules._asdict(),
            "layout": self.layout.exported(),
            "token_aliases": characters.TOKEN_ALIASES,
            "character_aliases": characters.CHARACTER_ALIASES,
            "unbreakable": (unbreakable.NUMBER, unbreakable.CHARACTER),
            "classes": CLASS_PATTERNS[feature],
        }

    def sentences(self, text: str) -> Iterator[TokenizedSentence]:
        words: list[str] = []
        offsets: list[Offsets] = []
        fused, final = self.rules.fused, self.final_characters
        pattern = self.compile(self._ascii_token if text.isascii() else self._token)
        for match in pattern.finditer(text):
            gap, word = match.groups()
            may_split = "'" in word or "\u2019" in word or word in fused
            cut = self._clitic_start(word) if may_split else 0
            may_end = gap and words and (gap != " " or words[-1][-1] in final)
            if may_end and self._ends_before(word[:cut] or word, gap, words, offsets):
                yield self._closed(words, offsets)
                words, offsets = [], []
            words.append(word)
            offsets.append(match.span(2))
            if cut:
                _split_last(words, offsets, cut)
        if words:
            yield self._closed(words, offsets)

    def _clitic_start(self, word: str) -> int:
        clitic = self._find_clitic(word)
        return int(clitic.start()) if clitic else self.rules.fused.get(word, 0)

    def _ends_before(self, word: str, gap: str, words: list[str], offsets: list[Offsets]) -> bool:
        """Whether the sentence of `words` ends in the gap before the next word."""
        if gap != " ":
            if self._has_blank_line(gap):
                return True
            if word in self._starters and ("\n" in gap or "\r" in gap):
                return True
        for place in range(len(words))[::-1][: self.rules.max_closers + 1]:
            if self._is_terminal(words[place]):
                return not self._continues(word)
            if not self._is_closer(words[place]):
                return words[place].endswith(".") and word in self._starters
            if offsets[place - 1][1] != offsets[place][0]:
                break
        return False

    def _closed(self, words: list[str], offsets: list[Offsets]) -> TokenizedSentence:
        """Gives the period of a last abbreviation to the sentence."""
        if self._is_final_abbreviation(words[-1]):
            _split_last(words, offsets, len(words[-1]) - 1)
        return TokenizedSentence(words, offsets)


def _split_last(words: list[str], offsets: list[Offsets], cut: int) -> None:
    word, (start, end) = words.pop(), offsets.pop()
    words += word[:cut], word[cut:]
    offsets += (start, start + cut), (start + cut, end)
