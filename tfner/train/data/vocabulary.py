"""Fits the word table and the lexicons to the training data."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.features.vectors import WordTable
from tfner.files import decoded
from tfner.languages import Language
from tfner.train.data.examples import Example

_MIN_PHRASE_PRECISION = 0.1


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


def read_lexicon(paths: Sequence[Path], examples: Sequence[Example], language: Language) -> Lexicon:
    """Drops a phrase that is an entity under a tenth of the times it occurs in training."""
    lists = []
    for path in paths:
        with decoded(path.open("rb"), str(path)) as file:
            lists.append({spelling for line in file for spelling in _spellings(line, language)})
    listed = Lexicon([list(phrases) for phrases in lists])
    met: Counter[str] = Counter()
    right: Counter[str] = Counter()
    known_keys = {t: language.key(t) for t in {token for e in examples for token in e.tokens}}
    for tokens, spans, *_ in examples if paths else ():
        keys = [known_keys[token] for token in tokens]
        entities = {span[:2] for span in spans or []}
        for start, end in listed.matches(keys):
            phrase = " ".join(keys[start:end])
            met[phrase] += 1
            right[phrase] += (start, end) in entities
    return Lexicon(
        [
            sorted(p for p in phrases if right[p] >= _MIN_PHRASE_PRECISION * met[p])
            for phrases in lists
        ]
    )


def _spellings(line: str, language: Language) -> set[str]:
    """A phrase as it is spaced, and as the tokenizer would split it."""
    splits = (line.split(), language.words(line))
    return {" ".join(map(language.key, words)) for words in splits if words}
