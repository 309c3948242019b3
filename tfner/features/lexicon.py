"""The three lexicon bits: whether a phrase is a listed person, organization or location."""

from collections.abc import Sequence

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

    def matches(self, keys: Sequence[str]) -> dict[tuple[int, int], int]:
        """The bits of each listed span of a sentence's lower-cased tokens."""
        found = {}
        for start, phrase in enumerate(keys):
            end = start + 1
            while (bits := self._bits.get(phrase)) is not None:
                if bits:
                    found[start, end] = bits
                if end == len(keys):
                    break
                phrase = f"{phrase} {keys[end]}"
                end += 1
        return found
