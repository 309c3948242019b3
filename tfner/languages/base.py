"""What a language must say about its text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from tfner.arrays import Array
from tfner.languages.cues import Cues
from tfner.text.layout import Layout, plain_text
from tfner.text.lower_case import lower_case_cuts
from tfner.text.run_on import run_on_cuts
from tfner.text.scripts import main_script
from tfner.text.spans import Offsets
from tfner.text.unbreakable import unbreakable

_RESTORED_AT_ONCE = 50  # sentences: enough to repay NumPy's calls, and few enough for memory


class TokenizedSentence(NamedTuple):
    words: list[str]  # as a model reads them: "Germany" for "Ger-\nmany"
    offsets: list[Offsets]

    def cut(self, places: Sequence[int]) -> "list[TokenizedSentence]":
        if not places:
            return [self]
        bounds = pairwise([0, *places, None])
        return [TokenizedSentence(self.words[a:b], self.offsets[a:b]) for a, b in bounds]


class Language(ABC):
    """Tokens and sentences are always offsets into the caller's own string."""

    separator = " "  # between a caller's tokens. With none, they are joined and split again
    script = ""  # as `main_script` names it; none if the language may have any
    features: tuple[str, ...]  # the sets of word classes that a network may read; the default first
    has_head_rules = False  # for its phrases, which a tree network needs
    zoo_vectors = ""  # the zoo folder whose word table a new model starts from
    example = "…"  # for a model's card
    samples_file = "samples-en.txt"
    layout: Layout
    cues = Cues()

    def __init__(self, code: str, tokenizer_version: int) -> None:
        self.code = code
        self.tokenizer_version = tokenizer_version

    @property
    def name(self) -> str:
        import pycountry

        found = pycountry.languages.get(**{f"alpha_{len(self.code)}": self.code})
        return str(found.name).partition(" (")[0] if found else self.code

    @abstractmethod
    def sentences(self, text: str) -> Iterator[TokenizedSentence]:
        """All the tokens, with no regard to layout, however long a sentence runs on."""

    @staticmethod
    @abstractmethod
    def spelling(token: str) -> str:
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

    def unbreakable_words(self, text: str) -> list[list[Offsets]]:
        """Runs of several tokens that an entity holds whole or not at all, a list for each kind."""
        return unbreakable(text)

    def exported_rules(self, feature: str) -> dict[str, object]:
        """What a program without tfner needs to split text and classify words."""
        return {}

    def foreign_script(self, text: str) -> str:
        """The script of the text's opening, if that is not this language's."""
        found = main_script(text) if self.script else ""
        return "" if found == self.script else found

    def tokenize(self, text: str) -> list[Offsets]:
        return [offsets for sentence in self.sentences(text) for offsets in sentence.offsets]

    def words(self, text: str) -> list[str]:
        return [word for sentence in self.sentences(text) for word in sentence.words]

    def read(self, text: str) -> Iterator[TokenizedSentence]:
        """The sentences of a document, with its layout understood and its markup left out.

        The tokenizer is versioned, and layout is not: it is a step in front, for every model.
        """
        plain = plain_text(text, self.layout)
        sentences = self._short_sentences(plain.text)
        while some := list(islice(sentences, _RESTORED_AT_ONCE)):
            restored = plain.restore([sentence.offsets for sentence in some])
            for (words, _), offsets in zip(some, restored, strict=True):
                cuts = lower_case_cuts(words, offsets, self.layout.lower_case)
                yield from TokenizedSentence(words, offsets).cut(cuts)

    def split_sentences(self, text: str) -> Iterator[list[Offsets]]:
        """Each sentence's tokens, with no regard to layout. A run-on sentence comes in pieces."""
        return (sentence.offsets for sentence in self._short_sentences(text))

    def _short_sentences(self, text: str) -> Iterator[TokenizedSentence]:
        for sentence in self.sentences(text):
            yield from sentence.cut(run_on_cuts(sentence.words, self.layout.run_on))

    def sample_texts(self) -> list[str]:
        """Made-up sentences of our own, to check exports on."""
        return Path(__file__).with_name(self.samples_file).read_text("utf-8").splitlines()

    def sample_tokens(self) -> list[list[str]]:
        return list(map(self.words, self.sample_texts()))
