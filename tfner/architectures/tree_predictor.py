"""Spans from a network that classifies the nodes of a tree."""

from collections.abc import Sequence

from tfner.architectures.prediction import Prediction, Trees
from tfner.architectures.tree_parser import TreeParser
from tfner.features import Array, Arrays, Run
from tfner.features.lexicon import Lexicon
from tfner.features.nodes import node_batch, node_table
from tfner.features.preprocessor import Preprocessor, Tokens
from tfner.features.words import WordBatch
from tfner.settings import TreeConfig
from tfner.text.spans import Span
from tfner.trees.binary import BinaryTree


class TreePredictor:
    def __init__(
        self,
        run: Run,
        labels: Sequence[str],
        config: TreeConfig,
        preprocessor: Preprocessor,
        lexicon: Lexicon,
        parser: TreeParser | None,
    ) -> None:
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

    def predict(self, sentences: Sequence[Tokens], trees: Trees) -> list[Prediction]:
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
        probabilities = self._run(arrays | nodes.arrays)["probabilities"][nodes.places]
        classes = probabilities.argmax(axis=1)
        first = 0
        for index, tree in zip(kept, whole, strict=True):
            rows = slice(first, first + len(tree))
            predictions[index] = self._decode(tree, classes[rows], probabilities[rows])
            first = rows.stop
        return predictions

    def _decode(self, tree: BinaryTree, classes: Array, probabilities: Array) -> Prediction:
        """Ancestors win: they come first, and hide the nodes under them."""
        prediction = Prediction([], [], tree, probabilities)
        covered = 0
        for index in classes.nonzero()[0].tolist():
            node = tree[index]
            if node.start >= covered:
                label = self._labels[classes[index] - 1]
                prediction.spans.append(Span(node.start, node.end, label))
                prediction.scores.append(float(probabilities[index, classes[index]]))
                covered = node.end
        return prediction
