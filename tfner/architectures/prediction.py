"""What every architecture's predictor gives, and how any number of sentences is batched for it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from tfner.arrays import Array
from tfner.features.batching import batches_by_length
from tfner.features.preprocessor import Tokens
from tfner.features.words import WordBatch
from tfner.text.spans import Span
from tfner.trees.binary import BinaryTree

Trees = Sequence[BinaryTree | None]

BATCH_TOKENS = 1500


class Prediction(NamedTuple):
    spans: list[Span]  # in tokens
    scores: list[float]
    tree: BinaryTree | None = None
    probabilities: Array | None = None  # [node, 1 + label]


class Predictor(Protocol):
    """From a batch of token lists to scored spans, through a network on any back end."""

    def preprocess(self, sentences: Sequence[Tokens]) -> WordBatch: ...

    def predict(
        self, sentences: Sequence[Tokens], trees: Trees, keep_trees: bool = False
    ) -> list[Prediction]: ...


def start_predicting(
    predictor: Predictor,
    sentences: Sequence[Tokens],
    trees: Trees,
    each: Callable[..., Any] = map,
    keep_trees: bool = False,
) -> Iterator[Prediction]:
    """Any number of sentences, in order. `each` maps over the batches: a pool's starts at once."""
    lengths = [len(sentence) for sentence in sentences]
    batches = batches_by_length(np.flatnonzero(lengths).tolist(), lengths, BATCH_TOKENS)

    def predict(batch: list[int]) -> list[Prediction]:
        own = [sentences[i] for i in batch]
        return predictor.predict(own, [trees[i] for i in batch], keep_trees)

    def collect(results: Iterator[list[Prediction]]) -> Iterator[Prediction]:
        predictions = [Prediction([], [])] * len(sentences)
        for batch, result in zip(batches, results, strict=True):
            for index, prediction in zip(batch, result, strict=True):
                predictions[index] = prediction
        yield from predictions

    return collect((each if len(batches) > 1 else map)(predict, batches))
