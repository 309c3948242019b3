"""A hash table from runs of characters to pretrained word vectors, which a graph can search."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tfner.arrays import Array
from tfner.features.vectors import WordTable

LENGTHS = (2, 3, 4)
SLOTS = 8  # in each bucket
VALUE_SCALE = 32
_MULTIPLIER, _MODULUS = 1_000_003, 2**41 - 21  # their product fits int64
_MARKS = 2**15 - 1


class PhraseTable(NamedTuple):
    marks: Array  # [bucket, SLOTS]; they tell a bucket's phrases apart, and 0 is an empty slot
    places: Array  # [bucket, SLOTS], into values
    values: Array  # [distinct vector, size], int8

    @property
    def sizes(self) -> list[int]:
        return [len(self.marks), *self.values.shape]


def extend_key(key: Any, rows: Any) -> Any:
    """A run's key, from that of the run without its last character. Takes arrays or tensors."""
    return (key * _MULTIPLIER + rows + 1) % _MODULUS


def address(key: Any, buckets: int) -> tuple[Any, Any]:
    return key % buckets, key % _MARKS + 1


def build_phrase_table(
    words: WordTable, characters: WordTable, key_of: Callable[[str], str]
) -> PhraseTable:
    """A full bucket turns the later, rarer words away."""
    sources: dict[int, int] = {}
    for index, word in enumerate(words.words):
        if len(word) in LENGTHS and (rows := characters.find(map(key_of, word))).all():
            key = 0
            for row in rows.tolist():
                key = extend_key(key, row)
            sources.setdefault(key, index)
    # Pruned vectors, such as spaCy's, give many words the same one.
    values, shared = np.unique(words.values[list(sources.values())], axis=0, return_inverse=True)
    buckets = len(sources) // SLOTS + 1
    while np.gcd(buckets, _MARKS) > 1:  # or a bucket's marks would not all be possible
        buckets += 1
    marks, places = np.zeros((2, buckets, SLOTS), np.int64)
    filled = [0] * buckets
    for key, place in zip(sources, shared.ravel(), strict=True):
        bucket, mark = address(key, buckets)
        if (slot := filled[bucket]) < SLOTS:
            marks[bucket, slot], places[bucket, slot] = mark, place
            filled[bucket] += 1
    spread = np.sqrt(np.square(values, dtype=float).mean(axis=1, keepdims=True)) + 1e-9
    scaled = np.rint(values * (VALUE_SCALE / spread)).clip(-127, 127)
    return PhraseTable(marks, places, scaled.astype(np.int8))
