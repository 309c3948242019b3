"""Which words of a table are like the words of some mentions, and which are nothing like them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tfner.arrays import Array
from tfner.features.vectors import WordTable
from tfner.languages import Language
from tfner.train.data.examples import Example

_FUNCTION_WORDS = 200  # a table's first rows, which hold a sentence together
_SHORTEST = 3  # letters; so a table of Chinese characters has no word to swap
_NEIGHBOURS, _LEAST_COSINE = 30, 0.2
_KIN = 400
_DOUBTFUL_SHARE = 0.03  # of the table, for each role: words that may be mentions, for all we know
_COMMONNESS_PENALTY = 0.1  # "symptom" is as near to diseases as they are, but far commoner
_QUERIES = 200  # at a time, to bound the memory


class Role(NamedTuple):
    """A mention's last word says what it is, as "stew" does, and the others say which."""

    label: str = ""  # none for a word outside every mention
    is_last: bool = False


class Neighbours:
    """A word belongs to the role of the examples' word that is nearest to it."""

    def __init__(self, table: WordTable, language: Language, examples: Sequence[Example]) -> None:
        rows = [
            row
            for row in np.flatnonzero(table.scales)[_FUNCTION_WORDS:].tolist()
            if len(table.words[row]) >= _SHORTEST and table.words[row].isalpha()
        ]
        self._key = language.key
        self._places = {table.words[row]: place for place, row in enumerate(rows)}
        self._near: dict[tuple[Role, str], list[str]] = {}
        self.kin: dict[str, list[str]] = {}  # by label: those most like its mentions as a whole
        self.unlike = [table.words[row] for row in rows]  # any mention; the commonest first
        self.decoys: list[str] = []  # like the mentions, but more like an unmarked word
        if seen := self._seen(examples):
            self._sort_words(_whitened(table.vectors(np.array(rows))), seen)
        self._heads = {
            word for (role, _), near in self._near.items() if role.is_last for word in near
        }

    def of(self, token: str, role: Role) -> list[str]:
        """The words that could stand in the place of a token of the examples."""
        return self._near.get((role, self._key(token)), [])

    def is_content_word(self, token: str) -> bool:
        return self._key(token) in self._places

    def may_be_mention(self, token: str) -> bool:
        return self._key(token) in self._heads

    def _seen(self, examples: Sequence[Example]) -> dict[Role, list[int]]:
        """The places of the examples' words, each under the role that it has most often."""
        counts: Counter[tuple[int, Role]] = Counter()
        for tokens, spans, *_ in examples:
            roles = {
                n: Role(label, n == end - 1)
                for start, end, label in spans or []
                for n in range(start, end)
            }
            for n, key in enumerate(map(self._key, tokens)):
                if key in self._places:
                    counts[self._places[key], roles.get(n, Role())] += 1
        seen: dict[Role, list[int]] = {}
        for place, role in dict(pair for pair, _ in reversed(counts.most_common())).items():
            seen.setdefault(role, []).append(place)
        return seen

    def _sort_words(self, vectors: Array, seen: dict[Role, list[int]]) -> None:
        words = np.array(self.unlike, object)
        fits = {role: _fit(vectors, own) * bool(role.label) for role, own in seen.items()}
        searches = [_search(vectors, own, fits[role]) for role, own in seen.items()]
        owners = np.argmax([cosines for cosines, _ in searches], axis=0)  # [word]
        is_unlike = np.ones(len(words), bool)
        for number, (role, fit) in enumerate(fits.items()):
            for place, near in zip(seen[role], searches[number][1], strict=True):
                self._near[role, words[place]] = words[near[owners[near] == number]].tolist()
            if role.label:
                is_unlike &= fit < np.quantile(fit, 1 - _DOUBTFUL_SHARE)
            if role.is_last:
                best = np.argsort(-fit, kind="stable")[:_KIN]
                self.kin[role.label] = words[best[owners[best] == number]].tolist()
        self.unlike = words[is_unlike].tolist()
        is_unmarked = np.array([not role.label for role in seen])[owners]
        self.decoys = words[~is_unlike & is_unmarked].tolist()


def _fit(vectors: Array, places: list[int]) -> Array:
    """[word]: how well it fits in among these words."""
    rarity = np.log(np.arange(len(vectors), dtype=np.float32) + _FUNCTION_WORDS)
    commonness = np.maximum(0, np.median(rarity[places]) - rarity)
    return vectors @ _unit(vectors[places].mean(axis=0)) - _COMMONNESS_PENALTY * commonness


def _search(vectors: Array, places: list[int], fit: Array) -> tuple[Array, list[Array]]:
    """Each word's best cosine with any of these, and the neighbours of each of these.

    `fit` picks the sense: the neighbours of Slack among programs are programs.
    """
    best, neighbours = np.full(len(vectors), -1, np.float32), []
    for first in range(0, len(places), _QUERIES):
        cosines = vectors[places[first : first + _QUERIES]] @ vectors.T  # [query, word]
        np.maximum(best, cosines.max(axis=0), out=best)
        for own in cosines:
            close = np.flatnonzero(own > _LEAST_COSINE)
            order = np.argsort(-own[close] - fit[close], kind="stable")
            neighbours.append(close[order[:_NEIGHBOURS]])
    return best, neighbours


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def _whitened(vectors: Array) -> Array:
    """A few directions, such as a word's frequency, would otherwise decide every cosine."""
    vectors = _unit(vectors - vectors.mean(axis=0))
    spreads, axes = np.linalg.eigh(vectors[::5].T @ vectors[::5])
    return _unit(vectors @ (axes / np.sqrt(spreads + 0.2 * spreads.mean() + 1e-9)))
