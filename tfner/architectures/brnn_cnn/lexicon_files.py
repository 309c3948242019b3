"""Reads a recipe's lexicons, and fits them to the training data."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.prediction import BATCH_TOKENS
from tfner.features.batching import batches_by_length
from tfner.features.words import pad
from tfner.files import decoded
from tfner.languages import Language
from tfner.train.data.examples import Example

_MIN_PRECISION = 0.1


def read_lexicon(paths: Sequence[Path], examples: Sequence[Example], language: Language) -> Lexicon:
    """Drops a phrase that is an entity under a tenth of the times it occurs in training."""
    lists = []
    for path in paths:
        with decoded(path.open("rb"), str(path)) as file:
            lists.append(sorted({form for line in file for form in _spellings(line, language)}))
    met, right = _count(Lexicon(lists), examples if paths else [], language)
    return Lexicon([[p for p in own if right[p] >= _MIN_PRECISION * met[p]] for own in lists])


def _spellings(line: str, language: Language) -> set[str]:
    """A phrase as it is spaced, and as the tokenizer would split it."""
    splits = (line.split(), language.words(line))
    return {" ".join(map(language.key, words)) for words in splits if words}


def _count(
    lexicon: Lexicon, examples: Sequence[Example], language: Language
) -> tuple[Counter[str], Counter[str]]:
    """How often each listed phrase occurs, and how often as an entity."""
    met: Counter[str] = Counter()
    right: Counter[str] = Counter()
    lengths = np.array([len(example.tokens) for example in examples])
    for batch in batches_by_length(range(len(examples)), lengths.tolist(), BATCH_TOKENS):
        keys = [language.key(token) for index in batch for token in examples[index].tokens]
        words = pad(np.arange(len(keys)), lengths[batch])
        for row, start, last in np.argwhere(lexicon.find(keys, words, lengths[batch])).tolist():
            phrase = " ".join(keys[words[row, start] : words[row, start] + last + 1])
            entities = (span[:2] for span in examples[batch[row]].spans or [])
            met[phrase] += 1
            right[phrase] += (start, start + last + 1) in entities
    return met, right
