"""What a network learns: its inputs and targets for a batch, and its score on the dev set."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import tensorflow as tf

from tfner.architectures.brnn_cnn.nodes import node_batch, node_table, span_values
from tfner.architectures.brnn_cnn.predictor import TreePredictor
from tfner.architectures.prediction import Predictor, start_predicting
from tfner.arrays import Array, Arrays, Run
from tfner.corpus.schemes import spans_to_tags
from tfner.corpus.scoring import score
from tfner.features.preprocessor import PARSER_PREFIX, Preprocessor, Tokens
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


class _EntityObjective(Objective):
    def __init__(self, resources: Resources, predictor: Predictor, target_rank: int) -> None:
        super().__init__(resources.preprocessor, predictor.preprocess, {"targets": target_rank})
        self._predictor = predictor

    def evaluate(self, examples: Sequence[Example]) -> Scores:
        return {"f1": entity_f1(self._predictor, examples)}


class _SequenceObjective(_EntityObjective):
    def __init__(self, resources: Resources, predictor: Predictor) -> None:
        super().__init__(resources, predictor, 2)
        self._tags = numbered(tag_names(resources.config.labels))

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        tags = [tag for e in examples for tag in spans_to_tags(e.spans or [], len(e.tokens))]
        targets = pad([self._tags[tag] for tag in tags], words.arrays["lengths"], IGNORED)
        return {**words.arrays, "targets": targets}


class _TreeObjective(_EntityObjective):
    """A sentence with no tree of its own gets the parser's, as it will when the model tags."""

    _predictor: TreePredictor

    def __init__(self, resources: Resources, predictor: TreePredictor) -> None:
        super().__init__(resources, predictor, 1)
        self._reads_states = resources.config.network.parser_states
        self._classes = numbered(["", *resources.config.labels])
        self._parses: dict[tuple[str, ...], Array] = {}

    def prepare(self, examples: Iterable[Example]) -> None:
        if parser := self._predictor.parser:
            wanted = dict.fromkeys(_parse_key(e) for e in examples if not e.tree)
            sentences = [tokens for tokens in wanted if tokens not in self._parses]
            for index, tree in parser.parse_all(sentences):
                self._parses[sentences[index]] = node_table([tree], self._predictor.tag_ids)

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        predictor = self._predictor
        tables = [
            node_table([e.tree], predictor.tag_ids) if e.tree else self._parses[_parse_key(e)]
            for e in examples
        ]
        arrays = words.arrays | node_batch(np.concatenate(tables), words, predictor.lexicon).arrays
        marked = {
            (row, start, end): self._classes[label]
            for row, example in enumerate(examples)
            for start, end, label in example.spans or []
        }
        arrays["targets"] = span_values(arrays["node_spans"], marked)
        if self._reads_states:
            own = predictor.parser_inputs([example.tokens for example in examples], words)
            arrays |= {PARSER_PREFIX + name: array for name, array in own.items()}
        return arrays


def _parse_key(example: Example) -> tuple[str, ...]:
    return tuple(example.original_tokens or example.tokens)


def entity_objective(resources: Resources, runs: Mapping[str, Run]) -> Objective:
    predictor = resources.predictor(runs)
    if isinstance(predictor, TreePredictor):
        return _TreeObjective(resources, predictor)
    return _SequenceObjective(resources, predictor)


def predict_spans(predictor: Predictor, examples: Sequence[Example]) -> list[list[Span]]:
    tokens, trees = [e.tokens for e in examples], [e.tree for e in examples]
    return [prediction.spans for prediction in start_predicting(predictor, tokens, trees)]


def entity_f1(predictor: Predictor, examples: Sequence[Example]) -> float:
    gold = (example.spans or [] for example in examples)
    return score(gold, predict_spans(predictor, examples)).f1


def numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names)}
