"""What a network learns: its inputs and targets for a batch, and its score on the dev set."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pkgutil import resolve_name

import tensorflow as tf

from tfner.architectures.prediction import Predictor, start_predicting
from tfner.arrays import Arrays, Run
from tfner.corpus.schemes import spans_to_tags
from tfner.corpus.scoring import score
from tfner.features.preprocessor import Preprocessor, Tokens
from tfner.features.tags import tag_names
from tfner.features.words import WordBatch, pad
from tfner.resources import Resources
from tfner.text.spans import Span
from tfner.train.data.examples import Example

IGNORED = -1
Scores = dict[str, float]


class Objective(ABC):
    def __init__(
        self,
        preprocessor: Preprocessor,
        preprocess: Callable[[Sequence[Tokens]], WordBatch],
        targets: dict[str, int],
    ) -> None:
        self.preprocessor = preprocessor
        self.preprocess = preprocess
        self.targets = targets  # each one's name and rank

    def target_specs(self) -> dict[str, tf.TensorSpec]:
        return {name: tf.TensorSpec([None] * rank, tf.int32) for name, rank in self.targets.items()}

    def prepare(self, examples: Iterable[Example]) -> None:  # noqa: B027
        """Does any slow work, once, for the examples that `encode` will be given."""

    @abstractmethod
    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        """The inputs and the targets."""

    @abstractmethod
    def evaluate(self, examples: Sequence[Example]) -> Scores:
        """Scores from 0 to 1. The first chooses the weights to keep."""


class EntityObjective(Objective):
    def __init__(self, resources: Resources, predictor: Predictor, target_rank: int) -> None:
        super().__init__(resources.preprocessor, predictor.preprocess, {"targets": target_rank})
        self.predictor = predictor

    def evaluate(self, examples: Sequence[Example]) -> Scores:
        return {"f1": entity_f1(self.predictor, examples)}


class TagObjective(EntityObjective):
    """Its `targets` are a tag for each token."""

    def __init__(self, resources: Resources, predictor: Predictor) -> None:
        super().__init__(resources, predictor, 2)
        self._tags = numbered(tag_names(resources.config.labels))

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        tags = [tag for e in examples for tag in spans_to_tags(e.spans or [], len(e.tokens))]
        targets = pad([self._tags[tag] for tag in tags], words.arrays["lengths"], IGNORED)
        return {**words.arrays, "targets": targets}


def entity_objective(resources: Resources, runs: Mapping[str, Run]) -> EntityObjective:
    own: Callable[..., EntityObjective] = resolve_name(resources.config.architecture.objective)
    return own(resources, resources.predictor(runs))


def predict_spans(predictor: Predictor, examples: Sequence[Example]) -> list[list[Span]]:
    tokens, trees = [e.tokens for e in examples], [e.tree for e in examples]
    return [prediction.spans for prediction in start_predicting(predictor, tokens, trees)]


def entity_f1(
    predictor: Predictor, examples: Sequence[Example], labels: Sequence[str] = ()
) -> float:
    """With `labels`, entities that have any other are left out."""
    found = predict_spans(predictor, examples)
    kept = ([span for span in own if not labels or span.label in labels] for own in found)
    return score((example.spans or [] for example in examples), kept).f1


def numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names)}
