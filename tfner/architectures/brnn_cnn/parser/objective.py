"""What the parser learns, and how it is scored."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from tfner.architectures.brnn_cnn.parser import distances
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.arrays import Arrays
from tfner.corpus.schemes import spans_to_tags
from tfner.corpus.scoring import score
from tfner.features.tags import tag_names
from tfner.features.words import WordBatch
from tfner.text.spans import Span
from tfner.train.data.examples import Example
from tfner.train.loop.objectives import IGNORED, Objective, Scores, numbered
from tfner.trees.binary import BinaryTree

_MIN_CHAIN_COUNT = 3
_INVENTORIES = ("pos_tags", "word_chains", "gap_chains")


def parser_inventories(examples: Sequence[Example]) -> dict[str, Any]:
    """The labels that a parser can predict. Chains that are very rare are left out."""
    counts: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for example in examples:
        if example.tree:
            for counter, labels in zip(counts, distances.encode(example.tree)[:3], strict=True):
                counter.update(labels)
    words, gaps = ({c for c, n in chains.items() if n >= _MIN_CHAIN_COUNT} for chains in counts[1:])
    kept = (counts[0], {"", *words}, {"< S", *gaps})
    return {name: tuple(sorted(own)) for name, own in zip(_INVENTORIES, kept, strict=True)}


class ParserObjective(Objective):
    def __init__(self, parser: TreeParser) -> None:
        others = ("gap_starts", "gap_ends", "entity_tags", "entity_left_gaps", "entity_right_gaps")
        targets = dict.fromkeys((*_INVENTORIES, *others), 2)
        super().__init__(parser.preprocessor, parser.preprocess, targets)
        self._parser = parser
        self._entity_tags = numbered(tag_names(parser.config.labels, "BIES"))
        self._inventories = {name: numbered(getattr(parser.config, name)) for name in _INVENTORIES}

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        shape = words.arrays["words"].shape
        targets = {name: np.full(shape, IGNORED, np.int32) for name in self.targets}
        for row, (tokens, spans, tree, _) in enumerate(examples):
            length = len(tokens)
            if tree:
                labels = distances.encode(tree)
                for (name, ids), names in zip(self._inventories.items(), labels[:3], strict=True):
                    targets[name][row, : len(names)] = [ids.get(n, IGNORED) for n in names]
                targets["gap_starts"][row, : length - 1] = [start for start, _ in labels.gap_spans]
                targets["gap_ends"][row, : length - 1] = [end for _, end in labels.gap_spans]
            if spans is not None:
                tags = spans_to_tags(spans, length, mark_ends=True)
                targets["entity_tags"][row, :length] = [self._entity_tags[tag] for tag in tags]
            for start, end, _ in spans or []:
                targets["entity_left_gaps"][row, start : end - 1] = start - 1
                if end < length:
                    targets["entity_right_gaps"][row, start : end - 1] = end - 1
        return words.arrays | targets

    def evaluate(self, examples: Sequence[Example]) -> Scores:
        trees = dict(self._parser.parse_all([example.tokens for example in examples]))
        return parser_scores(examples, [trees[index] for index in range(len(examples))])


def parser_scores(examples: Sequence[Example], trees: Sequence[BinaryTree]) -> Scores:
    pairs = list(zip(examples, trees, strict=True))
    gold = [(example.tree, tree) for example, tree in pairs if example.tree]
    scores = {"bracket_f1": score(*zip(*(map(_brackets, p) for p in gold), strict=True)).f1}
    covered = [
        span[:2] in constituents
        for example, tree in pairs
        for constituents in [{node[1:3] for node in tree}]
        for span in example.spans or []
    ]
    return scores | ({"entity_coverage": float(np.mean(covered))} if covered else {})


def _brackets(tree: BinaryTree) -> set[Span]:
    """Labelled phrases, without POS tags and the nodes that binarization made."""
    phrases = {node.parent for node in tree}
    return {
        Span(node.start, node.end, node.label)
        for index, node in enumerate(tree)
        if index in phrases and not node.added
    }
