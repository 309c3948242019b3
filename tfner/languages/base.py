"""What a language must say about its text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfner.features import Array
from tfner.text.scripts import main_script
from tfner.text.spans import Offsets

MAX_SENTENCE_TOKENS = 250


class Language(ABC):
    """Tokens and sentences are always offsets into the caller's own string."""

    separator = " "  # between a caller's tokens. With none, they are joined and split again
    script = ""  # as `main_script` names it; none if the language may have any
    features: tuple[str, ...]  # the sets of word classes that a network may read; the default first
    zoo_vectors = ""  # the zoo folder whose word table a new model starts from
    example = "…"  # for a model's card
    samples_file = "samples-en.txt"

    def __init__(self, code: str, tokenizer_version: int) -> None:
        self.code = code
        self.tokenizer_version = tokenizer_version

    @property
    def name(self) -> str:
        import pycountry

        found = pycountry.languages.get(**{f"alpha_{len(self.code)}": self.code})
        return str(found.name).partition(" (")[0] if found else self.code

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
