"""What a language must say about its text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tfner.arrays import Array
from tfner.languages.cues import Cues
from tfner.text.layout import Layout, plain_text
from tfner.text.lower_case import lower_case_cuts
from tfner.text.run_on import RunOnRules, safest_cut
from tfner.text.scripts import main_script
from tfner.text.spans import Offsets
from tfner.text.unbreakable import unbreakable

BLOCK_TOKENS = 1024  # enough to work on whole lists, and little enough to keep memory flat


class TokenizedSentence(NamedTuple):
    words: list[str]  # as a model reads them: "Germany" for "Ger-\nmany"
    offsets: list[Offsets]


class Block(NamedTuple):
    """Some of a text's tokens, in order."""

    words: list[str]
    offsets: list[Offsets]
    stops: list[int]  # a sentence ends after each of these numbers of tokens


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

    def set_layout(self, layout: Layout) -> None:
        self.layout = layout

    @abstractmethod
    def blocks(self, text: str) -> Iterator[Block]:
        """All the tokens. A sentence may go on in the next block, but the last block ends one."""

    @abstractmethod
    def spelling(self, token: str) -> str:
        """The one form that stands for all the ways to type a token."""

    @abstractmethod
    def word_classes(
        self, feature: str, spellings: Sequence[str], words: Array, lengths: Array
    ) -> Array:
        """A class for each token of a batch. `words` has each token's place in `spellings`."""

    def spellings(self, tokens: Sequence[str]) -> list[str]:
        return list(map(self.spelling, tokens))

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
        return [offsets for block in self.blocks(text) for offsets in block.offsets]

    def words(self, text: str) -> list[str]:
        return [word for block in self.blocks(text) for word in block.words]

    def read(self, text: str) -> Iterator[TokenizedSentence]:
        """The sentences of a document, with its layout understood and its markup left out.

        The tokenizer is versioned, and layout is not: it is a step in front, for every model.
        """
        plain = plain_text(text, self.layout)
        for words, offsets, stops in _whole_sentences(self.blocks(plain.text), self.layout.run_on):
            offsets = plain.restore(offsets)
            for first, stop in pairwise([0, *stops]):
                sentence = TokenizedSentence(words[first:stop], offsets[first:stop])
                if cuts := lower_case_cuts(*sentence, self.layout.lower_case):
                    for start, end in pairwise([first, *(first + cut for cut in cuts), stop]):
                        yield TokenizedSentence(words[start:end], offsets[start:end])
                else:
                    yield sentence

    def split_sentences(self, text: str) -> Iterator[list[Offsets]]:
        """Each sentence's tokens, with no regard to layout. A run-on sentence comes in pieces."""
        for _, offsets, stops in _whole_sentences(self.blocks(text), self.layout.run_on):
            for first, stop in pairwise([0, *stops]):
                yield offsets[first:stop]

    def sample_texts(self) -> list[str]:
        """Made-up sentences of our own, to check exports on."""
        return Path(__file__).with_name(self.samples_file).read_text("utf-8").splitlines()

    def sample_tokens(self) -> list[list[str]]:
        return list(map(self.words, self.sample_texts()))


def _whole_sentences(blocks: Iterator[Block], rules: RunOnRules) -> Iterator[Block]:
    """Cuts run-on sentences, and repeats what follows a block's last stop in the next block."""
    words: list[str] = []
    offsets: list[Offsets] = []
    for block in blocks:
        held = len(words)
        words, offsets = words + block.words, offsets + block.offsets
        stops, first = [], 0
        for stop in [*block.stops, None]:
            end = len(words) if stop is None else held + stop
            while end - first > rules.max_tokens:
                first += safest_cut(words[first : first + rules.max_tokens], rules)
                stops.append(first)
            if stop is not None:
                first = end
                stops.append(end)
        yield Block(words, offsets, stops)
        words, offsets = words[first:], offsets[first:]
