"""Spans from a network that classifies the nodes of a tree."""

import copy
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.brnn_cnn.nodes import listed_spans, node_batch, node_table
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.architectures.brnn_cnn.settings import TreeConfig
from tfner.architectures.prediction import Prediction, Predictor, Trees, Work
from tfner.arrays import Array, Arrays, Run
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor, Tokens
from tfner.features.words import WordBatch, symbols
from tfner.text.spans import Span
from tfner.trees.binary import BinaryTree, JudgedTree, ancestors_win, binarize

if TYPE_CHECKING:
    from nltk import Tree

_LONGEST_IN_GRAPH = 1000  # tokens; the graph that builds trees takes quadratic memory


class TreePredictor(Predictor):
    def __init__(
        self,
        run: Run,
        labels: Sequence[str],
        config: TreeConfig,
        preprocessor: Preprocessor,
        lexicon: Lexicon,
        parser: TreeParser | None,
        to_nodes: Run | None = None,
    ) -> None:
        """`to_nodes` is the graph that turns the parser's outputs into the network's inputs."""
        self._to_nodes = to_nodes
        self._explains = False
        self._run = run
        self._labels = labels
        self._reads_states = config.parser_states
        self._preprocessor = preprocessor
        self.tag_ids = {tag: index for index, tag in enumerate(config.node_tags, 1)}
        self.lexicon = lexicon
        self.parser = parser

    def preprocess(self, sentences: Sequence[Tokens]) -> WordBatch:
        # The tree network reads no word classes, but a parser that shares its arrays does.
        feature = self.parser.config.feature if self.parser else "capitalization"
        return self._preprocessor(sentences, feature)

    def parser_inputs(self, sentences: Sequence[Tokens], words: WordBatch) -> Arrays:
        assert self.parser
        shared = self.parser.preprocessor is self._preprocessor
        return (words if shared else self.parser.preprocess(sentences)).arrays

    def check_reads_text(self) -> None:
        if not self.parser:
            raise TfnerError(
                "This model has no parser. Pass trees: tag_tokens(sentences, trees). "
                'To train it, use a recipe with trees = "given"'
            )

    def read_tree(self, tree: "Tree") -> BinaryTree:
        return binarize(tree)

    def explaining(self) -> Predictor:
        predictor = copy.copy(self)
        predictor._explains = True
        return predictor

    def prepare(self, sentences: Sequence[Tokens], trees: Trees) -> Work:
        in_python = self._explains or any(trees) or max(map(len, sentences)) > _LONGEST_IN_GRAPH
        if self.parser and self._to_nodes and not in_python:
            return self._by_graphs(self.parser.run, self._to_nodes, sentences)
        return Work(partial(self._predict_by_trees, sentences, trees), list)

    def _predict_by_trees(self, sentences: Sequence[Tokens], trees: Trees) -> list[Prediction]:
        # With neither a tree nor a parser there is no node to classify, as with NOPARSE.
        kept = [index for index, tree in enumerate(trees) if tree or self.parser]
        predictions = [Prediction([], [])] * len(sentences)
        if not kept:
            return predictions
        sentences, given = [sentences[i] for i in kept], [trees[i] for i in kept]
        words = self.preprocess(sentences)
        arrays, whole = dict(words.arrays), [tree for tree in given if tree]
        if self.parser and (self._reads_states or len(whole) < len(given)):
            parses, arrays["states"] = self.parser.parse(self.parser_inputs(sentences, words))
            whole = [tree or parse for tree, parse in zip(given, parses, strict=True)]
        nodes = node_batch(node_table(whole, self.tag_ids), words, self.lexicon)
        probabilities = self._run(arrays | nodes.arrays)["probabilities"]
        decoded = self._decode(
            words.arrays["words"].shape, nodes.arrays["node_spans"], probabilities
        )
        by_tree = np.split(nodes.places, np.cumsum(list(map(len, whole)))[:-1])
        for index, found, tree, places in zip(kept, decoded, whole, by_tree, strict=True):
            if self._explains:
                guesses = list(map(self._guess, probabilities[places]))
                found = found._replace(explanation=JudgedTree((), tree, guesses))
            predictions[index] = found
        return predictions

    def _by_graphs(self, parse: Run, to_nodes: Run, sentences: Sequence[Tokens]) -> Work:
        """The same results, with no tree ever built in Python."""
        words = self.preprocess(sentences)
        listed, spellings = listed_spans(words, self.lexicon), symbols(words.spellings)
        parser_inputs = self.parser_inputs(sentences, words)

        def run() -> tuple[Array, Array]:
            arrays = words.arrays | {"listed": listed, "spellings": spellings}
            arrays |= parse(parser_inputs)
            arrays |= to_nodes(arrays)
            return arrays["node_spans"], self._run(arrays)["probabilities"]

        return Work(run, lambda outputs: self._decode(words.arrays["words"].shape, *outputs))

    def _decode(
        self, shape: tuple[int, ...], spans: Array, probabilities: Array
    ) -> list[Prediction]:
        """`shape` is the batch's [sentence, token], and `spans` are the nodes'."""
        classes = probabilities.argmax(axis=1)
        candidates = np.flatnonzero(classes)
        # With the sentences laid end to end. A stable sort keeps the nodes in order of depth.
        edges = spans[candidates, :1] * shape[1] + spans[candidates, 1:]
        by_start = np.column_stack([candidates, edges])[np.argsort(edges[:, 0], kind="stable")]
        nodes = list(ancestors_win(by_start.tolist()))
        columns = (*spans[nodes].T, classes[nodes], probabilities[nodes, classes[nodes]])
        predictions = [Prediction([], []) for _ in range(shape[0])]
        for row, start, end, number, score in zip(*(c.tolist() for c in columns), strict=True):
            predictions[row].spans.append(Span(start, end, self._labels[number - 1]))
            predictions[row].scores.append(score)
        return predictions

    def _guess(self, probabilities: Array) -> tuple[str, float, float]:
        best = int(probabilities[1:].argmax())
        return self._labels[best], float(probabilities[1 + best]), float(probabilities[0])
