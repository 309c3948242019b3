"""What a language must say about its text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tfner.features import Array
from tfner.text import markup
from tfner.text.lines import LineRules, part_lines
from tfner.text.rewriting import rewrite
from tfner.text.run_on import MAX_SENTENCE_TOKENS, RunOnRules, cut_run_on
from tfner.text.scripts import main_script
from tfner.text.spans import Offsets

_SPACED_LINES = LineRules(narrowest=24, wide=55)
_UNSPACED_LINES = LineRules(narrowest=9, wide=20)


class TokenizedSentence(NamedTuple):
    words: list[str]  # as a model reads them: "Germany" for "Ger-\nmany"
    offsets: list[Offsets]


class Language(ABC):
    """Tokens and sentences are always offsets into the caller's own string."""

    separator = " "  # between a caller's tokens. With none, they are joined and split again
    script = ""  # as `main_script` names it; none if the language may have any
    features: tuple[str, ...]  # the sets of word classes that a network may read; the default first
    zoo_vectors = ""  # the zoo folder whose word table a new model starts from
    example = "…"  # for a model's card
    samples_file = "samples-en.txt"
    rewrites = markup.rewrites()
    run_on_rules = RunOnRules()

    def __init__(self, code: str, tokenizer_version: int) -> None:
        self.code = code
        self.tokenizer_version = tokenizer_version

    @property
    def name(self) -> str:
        import pycountry

        found = pycountry.languages.get(**{f"alpha_{len(self.code)}": self.code})
        return str(found.name).partition(" (")[0] if found else self.code

    @property
    def line_rules(self) -> LineRules:
        return _SPACED_LINES if self.separator else _UNSPACED_LINES

    def read(self, text: str) -> Iterator[TokenizedSentence]:
        """The sentences of raw text, with its layout understood and its markup left out.

        The tokenizer is versioned, and layout is not: it is a step in front, for every model.
        """
        plain, alignments = rewrite(text, self.rewrites)
        for words, offsets in self._sentences(part_lines(plain, self.line_rules)):
            for alignment in alignments:
                offsets = alignment.restore(offsets)
            if len(words) <= self.run_on_rules.max_tokens:
                yield TokenizedSentence(words, offsets)
                continue
            for piece in cut_run_on(words, self.run_on_rules):
                yield TokenizedSentence(words[piece], offsets[piece])

    def _sentences(self, text: str) -> Iterator[tuple[list[str], list[Offsets]]]:
        sentence: list[Offsets] = []
        for offsets in self.mark_sentences(text):
            if offsets:
                sentence.append(offsets)
            else:
                yield [text[start:end] for start, end in sentence], sentence
                sentence = []

    @abstractmethod
    def mark_sentences(self, text: str) -> Iterator[Offsets | None]:
        """Yields each token, and None after each sentence."""

    @abstractmethod
    def spelling(self, token: str) -> str:
        """The one form that stands for all the ways to type a token."""

    @abstractmethod
    def word_classes(
        self, feature: str, spellings: Sequence[str], words: Array, lengths: Array
    ) -> Array:
        """A class for each token of a batch. `words` has each token's place in `spellings`."""

    def key(self, token: str) -> str:
        """What a token is looked up by, in a word table or a lexicon."""
        return self.spelling(token).lower()

    def can_be_token(self, word: str) -> bool:
        return True

    def unbreakable_words(self, text: str) -> list[Offsets]:
        """Runs of several tokens that an entity holds whole or not at all."""
        return []

    def exported_rules(self, feature: str) -> dict[str, object]:
        """What a program without tfner needs to split text and classify words."""
        return {}

    def foreign_script(self, text: str) -> str:
        """The script of the text's opening, if that is not this language's."""
        found = main_script(text) if self.script else ""
        return "" if found == self.script else found

    def tokenize(self, text: str) -> list[Offsets]:
        return list(filter(None, self.mark_sentences(text)))

    def words(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.tokenize(text)]

    def split_sentences(self, text: str) -> Iterator[list[Offsets]]:
        """Yields each sentence's tokens. A run-on sentence comes in pieces, and loses nothing."""
        sentence: list[Offsets] = []
        for offsets in self.mark_sentences(text):
            if offsets is None:
                yield sentence
                sentence = []
                continue
            if len(sentence) == MAX_SENTENCE_TOKENS:
                cut = _safest_cut(text, sentence)
                yield sentence[:cut]
                sentence = sentence[cut:]
            sentence.append(offsets)

    def sample_texts(self) -> list[str]:
        """Made-up sentences of our own, to check exports on."""
        return Path(__file__).with_name(self.samples_file).read_text("utf-8").splitlines()

    def sample_tokens(self) -> list[list[str]]:
        return list(map(self.words, self.sample_texts()))


def _safest_cut(text: str, sentence: list[Offsets]) -> int:
    """The place in the second half that is least likely to lie inside a name."""

    def safety(cut: int) -> tuple[int, int]:
        before, after = (text[start:end] for start, end in sentence[cut - 1 : cut + 1])
        gap = text[sentence[cut - 1][1] : sentence[cut][0]]
        signs = [
            before in ";；.!?" or before in "，、",
            before.islower() and after.islower() and text[sentence[cut - 2][0]].islower(),
            "\n" in gap,
            before in ",:：" and not after[0].isdigit(),
            after.islower() and after not in ("of", "the", "and", "for", "de"),
            bool(gap),
            True,
        ]
        return -signs.index(True), cut

    return max(range(len(sentence) // 2, len(sentence)), key=safety)
