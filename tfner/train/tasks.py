"""For each kind of network: its targets, and its score on the dev set."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tfner.architectures.predictors import (
    BATCH_TOKENS,
    Predictor,
    Tokens,
    TreeParser,
    TreePredictor,
    start_predicting,
)
from tfner.corpus.schemes import spans_to_tags, tag_names
from tfner.corpus.scoring import score
from tfner.features import Arrays
from tfner.features.batching import batches_by_length
from tfner.features.words import WordBatch, pad, word_batch
from tfner.languages import get_language
from tfner.text.spans import Span
from tfner.train.examples import Example
from tfner.trees import distances
from tfner.trees.binary import BinaryTree

IGNORED = -1
_MIN_CHAIN_COUNT = 3


class Task(Protocol):
    targets: dict[str, int]  # each target's name and rank

    def featurize(self, sentences: Sequence[Tokens]) -> WordBatch: ...

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays: ...

    def evaluate(self, examples: Sequence[Example]) -> dict[str, float]:
        """Scores from 0 to 1. The first chooses the weights to keep."""


def predict_spans(predictor: Predictor, examples: Sequence[Example]) -> list[list[Span]]:
    tokens, trees = [e.tokens for e in examples], [e.tree for e in examples]
    return [prediction.spans for prediction in start_predicting(predictor, tokens, trees)]


def _ids(names: Sequence[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(names)}


class _EntityTask:
    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self.featurize = predictor.featurize

    def evaluate(self, examples: Sequence[Example]) -> dict[str, float]:
        gold = (example.spans or [] for example in examples)
        return {"f1": score(gold, predict_spans(self._predictor, examples)).f1}


class SequenceTask(_EntityTask):
    def __init__(self, predictor: Predictor, labels: Sequence[str]) -> None:
        super().__init__(predictor)
        self.targets = {"targets": 2}
        self._tags = _ids(tag_names(labels))

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        tags = [tag for e in examples for tag in spans_to_tags(e.spans or [], len(e.tokens))]
        targets = pad([self._tags[tag] for tag in tags], words.arrays["lengths"], IGNORED)
        return {**words.arrays, "targets": targets}


class TreeTask(_EntityTask):
    def __init__(self, predictor: TreePredictor, labels: Sequence[str]) -> None:
        super().__init__(predictor)
        self.targets = {"targets": 1}
        self._featurize_trees = predictor.featurize_trees
        self._classes = _ids(["", *labels])

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        nodes, trees = self._featurize_trees(words, [example.tree for example in examples])
        classes: list[int] = []
        for example, tree in zip(examples, trees, strict=True):
            marked = {span[:2]: self._classes[span.label] for span in example.spans or []}
            classes += [marked.get(node[1:3], 0) for node in tree]
        targets = np.empty(len(classes), np.int32)
        targets[nodes.places] = classes
        return {**nodes.arrays, "targets": targets}


def parser_inventories(examples: Sequence[Example]) -> dict[str, list[str]]:
    """The labels that a parser can predict. Chains that are very rare are left out."""
    counts: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for example in examples:
        if example.tree:
            for counter, labels in zip(counts, distances.encode(example.tree)[:3], strict=True):
                counter.update(labels)
    tags, words, gaps = counts
    return {
        "pos_tags": sorted(tags),
        "word_chains": sorted({"", *(c for c, n in words.items() if n >= _MIN_CHAIN_COUNT)}),
        "gap_chains": sorted({"< S", *(c for c, n in gaps.items() if n >= _MIN_CHAIN_COUNT)}),
    }


class ParserTask:
    def __init__(
        self,
        parser: TreeParser,
        labels: Sequence[str],
        inventories: dict[str, list[str]],
    ) -> None:
        self._parser = parser
        self._entity_tags = _ids(tag_names(labels, "BIES"))
        self._inventories = {name: _ids(names) for name, names in inventories.items()}
        others = ("gap_starts", "gap_ends", "entity_tags", "entity_left_gaps", "entity_right_gaps")
        self.targets = dict.fromkeys((*inventories, *others), 2)

    def featurize(self, sentences: Sequence[Tokens]) -> WordBatch:
        return word_batch(sentences, self._parser.table, get_language("en"), self._parser.feature)

    def encode(self, examples: Sequence[Example], words: WordBatch) -> Arrays:
        shape = words.arrays["words"].shape
        targets = {name: np.full(shape, IGNORED, np.int32) for name in self.targets}
        for row, (tokens, spans, tree) in enumerate(examples):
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

    def evaluate(self, examples: Sequence[Example]) -> dict[str, float]:
        return parser_scores(examples, parse_all(self._parser, [e.tokens for e in examples]))


def parse_all(parser: TreeParser, sentences: Sequence[Tokens]) -> list[BinaryTree]:
    lengths = [len(sentence) for sentence in sentences]
    trees: dict[int, BinaryTree] = {}
    for batch in batches_by_length(range(len(sentences)), lengths, BATCH_TOKENS):
        words = word_batch(
            [sentences[i] for i in batch], parser.table, get_language("en"), parser.feature
        )
        trees.update(zip(batch, parser.parse(words.arrays)[0], strict=True))
    return [trees[index] for index in range(len(sentences))]


def parser_scores(examples: Sequence[Example], trees: Sequence[BinaryTree]) -> dict[str, float]:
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
