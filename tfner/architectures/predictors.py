"""From a batch of token lists to scored spans, through a network on any back end."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from tfner.features import Array, Arrays
from tfner.features.batching import batches_by_length
from tfner.features.lexicon import Lexicon
from tfner.features.nodes import NodeBatch, node_batch
from tfner.features.vectors import WordTable
from tfner.features.words import WordBatch, word_batch
from tfner.languages import Language, get_language
from tfner.text.spans import Span
from tfner.trees import distances
from tfner.trees.binary import BinaryTree

Run = Callable[[Arrays], Arrays]
Tokens = Sequence[str]
Trees = Sequence[BinaryTree | None]

BATCH_TOKENS = 1500


class Prediction(NamedTuple):
    spans: list[Span]  # in tokens
    scores: list[float]
    tree: BinaryTree | None = None
    probabilities: Array | None = None  # [node, 1 + label]


class Predictor(Protocol):
    def featurize(self, sentences: Sequence[Tokens]) -> WordBatch: ...

    def predict(self, sentences: Sequence[Tokens], trees: Trees) -> list[Prediction]: ...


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
        found = predictor.predict([sentences[i] for i in batch], [trees[i] for i in batch])
        # A window's nodes, kept alive, would cost a sixth of the time in garbage collection.
        return found if keep_trees or not found[0].tree else [Prediction(*p[:2]) for p in found]

    def collect(results: Iterator[list[Prediction]]) -> Iterator[Prediction]:
        predictions = [Prediction([], [])] * len(sentences)
        for batch, result in zip(batches, results, strict=True):
            for index, prediction in zip(batch, result, strict=True):
                predictions[index] = prediction
        yield from predictions

    return collect((each if len(batches) > 1 else map)(predict, batches))


class SequencePredictor:
    """For networks that give a tag to each token: O is 0, and label k has B 2k+1 and I 2k+2."""

    def __init__(
        self, run: Run, config: Mapping[str, Any], table: WordTable, language: Language
    ) -> None:
        self._run = run
        self._labels = config["labels"]
        self._feature = config["feature"]
        self._table = table
        self._language = language

    def featurize(self, sentences: Sequence[Tokens]) -> WordBatch:
        return word_batch(sentences, self._table, self._language, self._feature)

    def predict(self, sentences: Sequence[Tokens], trees: Trees) -> list[Prediction]:
        arrays = self.featurize(sentences).arrays
        outputs = self._run(arrays)
        present = np.arange(outputs["tags"].shape[1]) < arrays["lengths"][:, None]
        tags = np.zeros((len(present), present.shape[1] + 2), np.int32)
        tags[:, 1:-1] = outputs["tags"] * present
        before, after = tags[:, :-1], tags[:, 1:]
        continues = (before > 0) & (after == (before + 1) // 2 * 2)
        rows, starts = np.nonzero((after > 0) & ~continues)
        ends = np.nonzero((before > 0) & ~continues)[1]
        columns = (
            rows,
            starts,
            ends,
            (after[rows, starts] - 1) // 2,
            outputs["scores"][rows, starts],
        )
        predictions = [Prediction([], []) for _ in sentences]
        for row, start, end, label, score in zip(*(c.tolist() for c in columns), strict=True):
            predictions[row].spans.append(Span(start, end, self._labels[label]))
            predictions[row].scores.append(score)
        return predictions


class TreeParser:
    def __init__(self, run: Run, config: Mapping[str, Any], table: WordTable) -> None:
        self._run = run
        self.table = table
        self.feature = config["feature"]
        self._tags = config["pos_tags"]
        self._word_chains = [chain.split() for chain in config["word_chains"]]
        self._gap_chains = [chain.split() for chain in config["gap_chains"]]

    def parse(self, arrays: Arrays) -> tuple[list[BinaryTree], Array]:
        """The trees, and the states that they were read from."""
        outputs = self._run(arrays)
        names = ("distances", "pos_tags", "word_chains", "gap_chains")
        rows = zip(arrays["lengths"].tolist(), *(outputs[n].tolist() for n in names), strict=True)
        trees = [
            distances.decode(
                gaps[: length - 1],
                [self._tags[tag] for tag in tags[:length]],
                [self._word_chains[chain] for chain in word_chains],
                [self._gap_chains[chain] for chain in gap_chains],
            )
            for length, gaps, tags, word_chains, gap_chains in rows
        ]
        return trees, outputs["states"]


class TreePredictor:
    def __init__(
        self,
        run: Run,
        config: Mapping[str, Any],
        table: WordTable,
        lexicon: Lexicon,
        parser: TreeParser | None,
    ) -> None:
        self._run = run
        self._labels = config["labels"]
        self._tag_ids = {tag: index for index, tag in enumerate(config["node_tags"], 1)}
        self._reads_states = config["parser_states"]
        self._table = table
        self._lexicon = lexicon
        self._parser = parser

    def featurize(self, sentences: Sequence[Tokens]) -> WordBatch:
        feature = self._parser.feature if self._parser else "capitalization"
        return word_batch(sentences, self._table, get_language("en"), feature)

    def featurize_trees(self, words: WordBatch, given: Trees) -> tuple[NodeBatch, list[BinaryTree]]:
        """Parses the sentences that were given no tree."""
        trees = [tree for tree in given if tree]
        arrays = dict(words.arrays)
        if self._parser and (self._reads_states or len(trees) < len(given)):
            own_words = words.arrays
            if self._parser.table is not self._table:
                rows = self._parser.table.find(map(str.lower, words.distinct))
                own_words = arrays | {"rows": rows, "vectors": self._parser.table.vectors(rows)}
            parsed, arrays["states"] = self._parser.parse(own_words)
            trees = [tree or own for tree, own in zip(given, parsed, strict=True)]
        nodes = node_batch(trees, words, self._tag_ids, self._lexicon)
        return nodes._replace(arrays=arrays | nodes.arrays), trees

    def predict(self, sentences: Sequence[Tokens], trees: Trees) -> list[Prediction]:
        # With neither a tree nor a parser there is no node to classify, as with NOPARSE.
        kept = [index for index, tree in enumerate(trees) if tree or self._parser]
        predictions = [Prediction([], [])] * len(sentences)
        if not kept:
            return predictions
        words = self.featurize([sentences[index] for index in kept])
        nodes, full_trees = self.featurize_trees(words, [trees[index] for index in kept])
        probabilities = self._run(nodes.arrays)["probabilities"][nodes.places]
        classes = probabilities.argmax(axis=1)
        first = 0
        for index, tree in zip(kept, full_trees, strict=True):
            own = slice(first, first + len(tree))
            predictions[index] = self._decode(tree, classes[own], probabilities[own])
            first = own.stop
        return predictions

    def _decode(self, tree: BinaryTree, classes: Array, probabilities: Array) -> Prediction:
        """Ancestors win: they come first, and hide the nodes under them."""
        prediction = Prediction([], [], tree, probabilities)
        covered = 0
        for index in classes.nonzero()[0].tolist():
            node = tree[index]
            if node.start >= covered:
                prediction.spans.append(
                    Span(node.start, node.end, self._labels[classes[index] - 1])
                )
                prediction.scores.append(float(probabilities[index, classes[index]]))
                covered = node.end
        return prediction
