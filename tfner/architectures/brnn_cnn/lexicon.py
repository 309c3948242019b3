"""The three lexicon bits: whether a phrase is a listed person, organization or location."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from tfner.arrays import Array

LEXICON_COUNT = 3


class Lexicon:
    def __init__(self, phrases: Sequence[Sequence[str]]) -> None:
        """`phrases` has a list a lexicon. A phrase is lower-cased tokens joined by spaces."""
        self.phrases = phrases
        # The starts of longer phrases are kept with no bits, so a search knows when to stop.
        self._bits: dict[str, int] = {}
        for bit, listed in enumerate(phrases):
            for phrase in listed:
                self._bits[phrase] = self._bits.get(phrase, 0) | 1 << bit
                while " " in phrase:
                    phrase = phrase.rpartition(" ")[0]
                    self._bits.setdefault(phrase, 0)

    @property
    def bits(self) -> dict[str, int]:
        """Of each listed phrase."""
        return {phrase: bits for phrase, bits in self._bits.items() if bits}

    @property
    def longest(self) -> int:
        """The most tokens that a phrase has, and at least 1."""
        return 1 + max((phrase.count(" ") for phrase in self._bits), default=0)

    def find(self, keys: Sequence[str], words: Array, lengths: Array) -> Array:
        """The bits of each span of a batch: [sentence, start, length - 1].

        `words`, [sentence, token], are places in `keys`, the lower-cased distinct words.
        """
        bits = np.fromiter(map(self._bits.get, keys, repeat(-1)), np.int32, len(keys))[words]
        bits[np.arange(words.shape[1]) >= lengths[:, None]] = -1
        by_length = [bits]
        rows, starts = np.nonzero(bits >= 0)
        key_array = np.array(keys, object)
        phrases = key_array[words[rows, starts]]
        while len(going := np.flatnonzero(starts + len(by_length) < lengths[rows])):
            rows, starts = rows[going], starts[going]
            phrases = phrases[going] + " " + key_array[words[rows, starts + len(by_length)]]
            found = np.fromiter(map(self._bits.get, phrases, repeat(-1)), np.int32, len(phrases))
            by_length.append(np.zeros_like(bits))
            by_length[-1][rows, starts] = found
            rows, starts, phrases = (values[found >= 0] for values in (rows, starts, phrases))
        return np.maximum(np.stack(by_length, axis=2), 0)
