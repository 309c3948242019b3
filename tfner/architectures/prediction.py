"""What every architecture's predictor gives, and how any number of sentences is batched for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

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


class Work(NamedTuple):
    """What is left to do for a batch, once its inputs are made."""

    run: Callable[[], Any]  # the networks
    decode: Callable[[Any], list[Prediction]]


class Predictor(ABC):
    """From a batch of token lists to scored spans, through a network on any back end."""

    @abstractmethod
    def preprocess(self, sentences: Sequence[Tokens]) -> WordBatch: ...

    @abstractmethod
    def prepare(self, sentences: Sequence[Tokens], trees: Trees, keep_trees: bool) -> Work: ...

    def predict(self, sentences: Sequence[Tokens], trees: Trees) -> list[Prediction]:
        run, decode = self.prepare(sentences, trees, keep_trees=False)
        return decode(run())


def start_predicting(
    predictor: Predictor,
    sentences: Sequence[Tokens],
    trees: Trees,
    each: Callable[..., Any] = map,
    keep_trees: bool = False,
) -> Iterator[Prediction]:
    """Any number of sentences, in order. `each` maps over the batches: a pool's starts at once.

    Only the networks run in `each`. Threads that ran Python too would keep waiting for the GIL.
    """
    lengths = [len(sentence) for sentence in sentences]
    batches = batches_by_length(np.flatnonzero(lengths).tolist(), lengths, BATCH_TOKENS)

    def prepare(batch: list[int]) -> Work:
        own = [sentences[i] for i in batch]
        return predictor.prepare(own, [trees[i] for i in batch], keep_trees)

    def run(work: Work) -> Callable[[], list[Prediction]]:
        return partial(work.decode, work.run())

    def collect(decoders: Iterator[Callable[[], list[Prediction]]]) -> Iterator[Prediction]:
        predictions = [Prediction([], [])] * len(sentences)
        for batch, decode in zip(batches, decoders, strict=True):
            for index, prediction in zip(batch, decode(), strict=True):
                predictions[index] = prediction
        yield from predictions

    return collect((each if len(batches) > 1 else map)(run, map(prepare, batches)))
