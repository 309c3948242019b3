"""Fits an added network's `Scope` to its training data."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tfner.arrays import Array
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.preprocessor import Preprocessor
from tfner.networks.scope import Scope
from tfner.text.spans import Span
from tfner.train.data.examples import Example

_GENERAL_WORDS = 50_000
_ZIPF_SHIFT = 1.5
_SHRINKAGE = 0.5  # of the mean variance


def fit_scope(
    scope: Scope,
    labels: Sequence[str],
    preprocessor: Preprocessor,
    examples: Sequence[Example],
    older_spans: Sequence[list[Span]],
) -> None:
    """`older_spans` are those that the older networks find in the examples."""
    overlapped = {
        old.label
        for example, found in zip(examples, older_spans, strict=True)
        for old in found
        if any(old.start < new.end and new.start < old.end for new in example.spans or [])
    }
    scope.overlapped.assign(np.array([0, *(label in overlapped for label in labels)], np.float32))
    if isinstance(preprocessor, WordVectorPreprocessor) and preprocessor.table.scales.any():
        direction, offset = _discriminant(preprocessor, examples)
        scope.direction.assign(direction[:, None])
        scope.offset.assign([offset])


def _discriminant(
    words: WordVectorPreprocessor, examples: Sequence[Example]
) -> tuple[Array, float]:
    """Fisher's, between the data's word vectors and general text's. It gives log odds a word.

    No general text is at hand, but a table lists frequent words first, so Zipf's law stands in.
    """
    table = words.table
    general = np.flatnonzero(table.scales)[:_GENERAL_WORDS]
    frequencies = 1 / (np.arange(1, len(general) + 1) + _ZIPF_SHIFT)
    counts = Counter(token for example in examples for token in example.tokens)
    own = table.find(map(words.language.key, counts))
    own_mean, own_spread = _moments(table.vectors(own), np.array(list(counts.values())))
    general_mean, general_spread = _moments(table.vectors(general), frequencies)
    spread = (own_spread + general_spread) / 2
    spread += (_SHRINKAGE * spread.diagonal().mean() + 1e-9) * np.eye(table.size)
    direction = np.linalg.solve(spread, own_mean - general_mean)
    return direction.astype(np.float32), float(-direction @ (own_mean + general_mean) / 2)


def _moments(vectors: Array, weights: Array) -> tuple[Array, Array]:
    shares = weights / weights.sum()
    mean = shares @ vectors
    return mean, (vectors - mean).T @ ((vectors - mean) * shares[:, None])
