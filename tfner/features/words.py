"""Sentences to arrays. Work on a word is done once for each distinct word of the batch."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from tfner.arrays import Array, Arrays
from tfner.languages import Language
from tfner.text.characters import strip_accents

SPELLING_LENGTH = 20
# Padding, the start and end marks, any other character, then printable ASCII.
ALPHABET_SIZE = 4 + 95
START, END, OTHER = 1, 2, 3
SYMBOLS = np.array([0, START, END, *[OTHER] * 29, *range(4, ALPHABET_SIZE), OTHER], np.int32)


class WordBatch(NamedTuple):
    # `words` and `classes`, [sentence, token]; `lengths`; and what the encoder reads
    arrays: Arrays
    spellings: list[str]  # of the words that `words` points to: normalized, with their case


def word_batch(sentences: Sequence[Sequence[str]], language: Language, feature: str) -> WordBatch:
    tokens = list(chain.from_iterable(sentences))
    places: dict[str, int] = defaultdict(count().__next__)
    words = np.fromiter(map(places.__getitem__, tokens), np.int32, len(tokens))
    lengths = np.array(list(map(len, sentences)), np.int32)
    distinct = list(map(language.spelling, places))
    classes = language.word_classes(feature, distinct, words, lengths)
    arrays = {"words": pad(words, lengths), "classes": pad(classes, lengths), "lengths": lengths}
    return WordBatch(arrays, distinct)


def pad(flat: Array | Sequence[int], lengths: Array, filler: int = 0) -> Array:
    """Lays values, one a token, out as [sentence, token]."""
    if len(lengths) == 1:
        return np.array(flat, np.int32)[None]
    present = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full(present.shape, filler, np.int32)
    padded[present] = flat
    return padded


def symbols(words: Sequence[str]) -> Array:
    """[word, SPELLING_LENGTH] symbols: a start mark, the first characters and an end mark."""
    marked = [f"\x01{strip_accents(word[: SPELLING_LENGTH - 2])}\x02" for word in words]
    points = np.array(marked, f"U{SPELLING_LENGTH}").view(np.uint32).reshape(len(words), -1)
    return SYMBOLS[np.minimum(points, len(SYMBOLS) - 1)]
