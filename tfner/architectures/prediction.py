"""What every architecture's predictor gives, and how any number of sentences is batched for it."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tfner.errors import TfnerError
from tfner.features.batching import batches_by_length
from tfner.features.preprocessor import Tokens
from tfner.features.words import WordBatch
from tfner.text.spans import Span
from tfner.trees.binary import BinaryTree, JudgedTree

if TYPE_CHECKING:
    from nltk import Tree

Trees = Sequence[BinaryTree | None]

BATCH_TOKENS = 1500
_log = logging.getLogger(__name__)


class Prediction(NamedTuple):
    spans: list[Span]  # in tokens
    scores: list[float]
    explanation: JudgedTree | None = None  # only from a predictor that is `explaining`


class Work(NamedTuple):
    """What is left to do for a batch, once its inputs are made."""

    run: Callable[[], Any]  # the networks
    decode: Callable[[Any], list[Prediction]]


class Predictor(ABC):
    """From a batch of token lists to scored spans, through a network on any back end."""

    _has_ignored_a_tree = False

    @abstractmethod
    def preprocess(self, sentences: Sequence[Tokens]) -> WordBatch: ...

    @abstractmethod
    def prepare(self, sentences: Sequence[Tokens], trees: Trees) -> Work: ...

    def predict(self, sentences: Sequence[Tokens], trees: Trees) -> list[Prediction]:
        run, decode = self.prepare(sentences, trees)
        return decode(run())

    def check_reads_text(self) -> None:  # noqa: B027
        """Raises an error if the model needs more of a sentence than its tokens."""

    def read_tree(self, tree: "Tree") -> BinaryTree | None:
        """What `prepare` should be given for a tree that the user supplied."""
        if not self._has_ignored_a_tree:
            self._has_ignored_a_tree = True
            _log.warning("The trees have no effect: this model does not read trees")
        return None

    def explaining(self) -> "Predictor":
        """The same predictor, whose predictions also have an `explanation`."""
        raise TfnerError("Only brnn-cnn has trees to draw")


def start_predicting(
    predictor: Predictor,
    sentences: Sequence[Tokens],
    trees: Trees,
    each: Callable[..., Any] = map,
) -> Iterator[Prediction]:
    """Any number of sentences, in order. `each` maps over the batches: a pool's starts at once.

    Only the networks run in `each`. Threads that ran Python too would keep waiting for the GIL.
    """
    lengths = [len(sentence) for sentence in sentences]
    batches = batches_by_length(np.flatnonzero(lengths).tolist(), lengths, BATCH_TOKENS)

    def prepare(batch: list[int]) -> Work:
        own = [sentences[i] for i in batch]
        return predictor.prepare(own, [trees[i] for i in batch])

    def run(work: Work) -> Callable[[], list[Prediction]]:
        return partial(work.decode, work.run())

    def collect(decoders: Iterator[Callable[[], list[Prediction]]]) -> Iterator[Prediction]:
        predictions = [Prediction([], [])] * len(sentences)
        for batch, decode in zip(batches, decoders, strict=True):
            for index, prediction in zip(batch, decode(), strict=True):
                predictions[index] = prediction
        yield from predictions

    return collect((each if len(batches) > 1 else map)(run, map(prepare, batches)))
