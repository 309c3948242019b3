"""Fits the word table to the training data, and keeps that data's private words out of it.

A table is published with its model, and even the order of its rows shows which words were trained.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tfner.features.vectors import WordTable
from tfner.labels import Meaning, Schema
from tfner.languages import Language
from tfner.train.data.examples import Example

_FEWEST_SENTENCES = 5
_IDENTIFIER = re.compile(r"[\d@/]")  # a number, a code or an address


def ranked_words(examples: Sequence[Example], language: Language) -> list[tuple[str, int]]:
    counts: Counter[str] = Counter()
    for token, count in Counter(token for e in examples for token in e.tokens).items():
        counts[language.key(token)] += count
    return [(word, n) for word, n in counts.most_common() if word and "\n" not in word]


def common_words(examples: Sequence[Example], language: Language, schema: Schema) -> set[str]:
    """Those of several different sentences, less identifiers and the words of people's names."""
    keys = {token: language.key(token) for token in {t for e in examples for t in e.tokens}}
    sentences: Counter[str] = Counter()
    as_person: Counter[str] = Counter()
    distinct = {tuple(keys[token] for token in e.tokens): e.spans for e in examples}
    for tokens, spans in distinct.items():
        sentences.update(set(tokens))
        people = (span for span in spans or [] if schema.meaning(span.label) == Meaning.PERSON)
        as_person.update({token for span in people for token in tokens[span.start : span.end]})
    return {
        word
        for word, count in sentences.items()
        if count >= _FEWEST_SENTENCES
        and (len(word) <= 2 or not (_IDENTIFIER.search(word) or as_person[word] > count / 2))
    }


def training_words_first(
    table: WordTable, examples: Sequence[Example], language: Language, schema: Schema
) -> tuple[WordTable, int]:
    """A table that starts with the common training words, new ones as zeros, and their count."""
    common = common_words(examples, language, schema)
    first = [word for word, _ in ranked_words(examples, language) if word in common]
    others = [row for row, word in enumerate(table.words) if word and word not in common]
    order = np.array([0, *table.find(first), *others])
    words = ["", *first, *(table.words[row] for row in others)]
    return WordTable(words, table.values[order], table.scales[order]), len(first) + 1


def missing_words(
    table: WordTable, examples: Sequence[Example], language: Language, schema: Schema, most: int
) -> list[str]:
    """Words that the table lacks, the commonest first.

    One that is not common leaves an empty row, so that earlier checkpoints' rows stay in place.
    """
    if not most:
        return []
    common = common_words(examples, language, schema)
    words = [word for word, n in ranked_words(examples, language) if n > 1 and word[0].isalpha()]
    missing = [word for word, row in zip(words, table.find(words), strict=True) if not row]
    return [word if word in common else "" for word in missing[:most]]
