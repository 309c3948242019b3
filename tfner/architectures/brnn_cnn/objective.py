"""What the tree network learns: a class for each node."""

from collections.abc import Iterable, Sequence

import numpy as np

from tfner.architectures.brnn_cnn.nodes import node_batch, node_table
from tfner.architectures.brnn_cnn.predictor import TreePredictor
from tfner.architectures.brnn_cnn.settings import PARSER_PREFIX
from tfner.arrays import Array, Arrays
from tfner.features.words import WordBatch
from tfner.resources import Resources
from tfner.train.data.examples import Example
from tfner.train.loop.objectives import EntityObjective, numbered


class TreeObjective(EntityObjective):
    """A sentence with no tree of its own gets the parser's, as it will when the model tags."""

    predictor: TreePredictor

    def __init__(self, resources: Resources, predictor: TreePredictor) -> None:
        super().__init__(resources, predictor, 1)
        self._reads_states = resources.config.network.parser_states
        self._classes = numbered(["", *resources.config.labels])
        self._parses: dict[tuple[str, ...], Array] = {}

    def prepare(self, examples: Iterable[Example]) -> None:
        if parser := self.predictor.parser:
            wanted = dict.fromkeys(_parse_key(e) for e in examples if not e.tree)
            sentences = [tokens for tokens in wanted if tokens not in self._parses]
            for index, tree in parser.parse_all(sentences):
                self._parses[sentences[index]] = node_table([tree], self.predictor.tag_ids)

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        predictor = self.predictor
        tables = [
            node_table([e.tree], predictor.tag_ids) if e.tree else self._parses[_parse_key(e)]
            for e in examples
        ]
        arrays = words.arrays | node_batch(np.concatenate(tables), words, predictor.lexicon).arrays
        arrays["targets"] = self._targets(examples, arrays["node_spans"])
        if self._reads_states:
            own = predictor.parser_inputs([example.tokens for example in examples], words)
            arrays |= {PARSER_PREFIX + name: array for name, array in own.items()}
        return arrays

    def _targets(self, examples: Sequence[Example], node_spans: Array) -> Array:
        """Each node's class, which is 0 unless its span is an entity's."""
        sentences, starts, ends = node_spans.T
        by_start = np.zeros((len(examples), ends.max(), 2), np.int32)  # an entity's end and class
        for row, example in enumerate(examples):
            for start, end, label in example.spans or []:
                by_start[row, start] = end, self._classes[label]
        entity_ends, classes = by_start[sentences, starts].T
        return classes * (entity_ends == ends)


def _parse_key(example: Example) -> tuple[str, ...]:
    return tuple(example.original_tokens or example.tokens)
