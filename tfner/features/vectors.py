"""The table of pretrained word vectors, held as int8 with a scale a row."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tfner.arrays import Array
from tfner.text.characters import strip_accents


class WordTable:
    """Row 0 is the unknown word, and is zero. Frequent words come first."""

    def __init__(self, words: Sequence[str], values: Array, scales: Array) -> None:
        self.words = words
        self.values = values
        self.scales = scales

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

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
        return _WithNewWords(self, words) if words else self

    def find(self, keys: Iterable[str]) -> Array:
        """The rows of lower-cased, normalized words. Accents are dropped only if that helps."""
        row = self._rows.get
        return np.array([row(key) or row(strip_accents(key), 0) for key in keys], np.int32)

    def vectors(self, rows: Array) -> Array:
        vectors = self.values.take(rows, axis=0).astype(np.float32)
        vectors *= self.scales.take(rows)[:, None]
        return vectors


class _WithNewWords(WordTable):
    """Tagging reads the old table's arrays where they lie, since a copy would slow the start."""

    def __init__(self, old: WordTable, words: Sequence[str]) -> None:
        self.words = ["", *words, *old.words[1:]]
        self._old, self._count = old, len(words)

    @cached_property
    def values(self) -> Array:  # type: ignore[override]
        return np.pad(self._old.values, [(self._count, 0), (0, 0)])

    @cached_property
    def scales(self) -> Array:  # type: ignore[override]
        return np.pad(self._old.scales, (self._count, 0))

    @property
    def size(self) -> int:
        return self._old.size

    def vectors(self, rows: Array) -> Array:
        return self._old.vectors(np.maximum(rows - self._count, 0))
