"""Fits the word table to the training data."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tfner.features.vectors import WordTable
from tfner.languages import Language
from tfner.train.data.examples import Example


def _ranked(examples: Sequence[Example], language: Language) -> list[tuple[str, int]]:
    counts: Counter[str] = Counter()
    for token, count in Counter(token for e in examples for token in e.tokens).items():
        counts[language.key(token)] += count
    return [(word, n) for word, n in counts.most_common() if word and "\n" not in word]


def training_words_first(
    table: WordTable, examples: Sequence[Example], language: Language
) -> tuple[WordTable, int]:
    """A table that starts with the training words, new ones as zeros, and their count."""
    ranked = _ranked(examples, language)
    rows = table.find(word for word, _ in ranked)
    # Words that are met once and have no vector stay unknown, so that the unknown row is trained.
    seen = {word: row for (word, n), row in zip(ranked, rows, strict=True) if row or n > 1}
    others = [row for row, word in enumerate(table.words) if row and word not in seen]
    order = np.array([0, *seen.values(), *others])
    words = ["", *seen, *(table.words[row] for row in others)]
    return WordTable(words, table.values[order], table.scales[order]), len(seen) + 1


def missing_words(
    table: WordTable, examples: Sequence[Example], language: Language, most: int
) -> list[str]:
    """Words that the table lacks, the commonest first. Those seen once stand for unknown words."""
    if not most:
        return []
    words = [word for word, n in _ranked(examples, language) if n > 1 and word[0].isalpha()]
    return [word for word, row in zip(words, table.find(words), strict=True) if not row][:most]
