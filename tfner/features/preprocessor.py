"""From tokens to the arrays that a network's encoder reads."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfner.arrays import Array
from tfner.features.words import WordBatch
from tfner.languages.base import Language

Tokens = Sequence[str]


class Preprocessor(ABC):
    """The half of an encoder that needs no TensorFlow. It may be shared between threads.

    The Keras half turns these arrays into a matrix with a row for each of the batch's `spellings`,
    and the array `words` says which row each token has. Word vectors need a row for each distinct
    word. An encoder that reads context needs one for each token.
    """

    def __init__(self, language: Language) -> None:
        self.language = language

    @property
    @abstractmethod
    def size(self) -> int:
        """The width of the vectors that the encoder gives."""

    @abstractmethod
    def __call__(self, sentences: Sequence[Tokens], feature: str) -> WordBatch:
        """`feature` names the set of word classes."""

    @abstractmethod
    def drop_words(self, batch: WordBatch, draws: Array, rate: float) -> None:
        """Makes some words unknown, for training. `draws` has a number under 1 for each word."""

    @abstractmethod
    def write(self, folder: Path) -> None:
        """Saves what the encoder's `read_preprocessor` needs."""

    @abstractmethod
    def contents(self) -> Iterator[bytes]:
        """All that decides its arrays, so that a resumed run can notice a change."""
