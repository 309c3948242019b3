"""The table of pretrained word vectors, held as int8 with a scale a row."""

from collections.abc import Iterable, Sequence

import numpy as np

from tfner.arrays import Array
from tfner.text.characters import strip_accents


class WordTable:
    """Row 0 is the unknown word, and is zero. Frequent words come first."""

    def __init__(self, words: Sequence[str], values: Array, scales: Array) -> None:
        self.words = words
        self.values = values
        self.scales = scales
        self._rows = dict(zip(words, range(len(words)), strict=True))

    @classmethod
    def from_vectors(cls, words: Sequence[str], vectors: Array) -> "WordTable":
        vectors = np.concatenate([np.zeros_like(vectors[:1]), vectors])
        scales = (np.abs(vectors).max(axis=1) / 127).astype(np.float32)
        values = np.rint(vectors / np.maximum(scales, 1e-30)[:, None]).astype(np.int8)
        return cls(["", *words], values, scales)

    @classmethod
    def blank(cls, size: int) -> "WordTable":
        return cls([""], np.zeros((1, size), np.int8), np.zeros(1, np.float32))

    @property
    def size(self) -> int:
        return int(self.values.shape[1])

    def with_new_words(self, words: Sequence[str]) -> "WordTable":
        """Puts words that have no vector first, where training can reach their rows."""
        if not words:
            return self
        values, scales = (
            np.concatenate([np.zeros((len(words), *part.shape[1:]), part.dtype), part])
            for part in (self.values, self.scales)
        )
        return WordTable(["", *words, *self.words[1:]], values, scales)

    def find(self, keys: Iterable[str]) -> Array:
        """The rows of lower-cased, normalized words. Accents are dropped only if that helps."""
        row = self._rows.get
        return np.array([row(key) or row(strip_accents(key), 0) for key in keys], np.int32)

    def vectors(self, rows: Array) -> Array:
        vectors = self.values.take(rows, axis=0).astype(np.float32)
        vectors *= self.scales.take(rows)[:, None]
        return vectors
