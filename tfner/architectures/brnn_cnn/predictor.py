"""Spans from a network that classifies the nodes of a tree."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.brnn_cnn.nodes import listed_spans, node_batch, node_table
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.architectures.prediction import Prediction, Predictor, Trees, Work
from tfner.arrays import Array, Arrays, Run
from tfner.features.preprocessor import Preprocessor, Tokens
from tfner.features.words import WordBatch, symbols
from tfner.settings import TreeConfig
from tfner.text.spans import Span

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

    def prepare(self, sentences: Sequence[Tokens], trees: Trees, keep_trees: bool) -> Work:
        is_plain = not (keep_trees or any(trees)) and max(map(len, sentences)) <= _LONGEST_IN_GRAPH
        if self.parser and self.parser.to_nodes and is_plain:
            return self._by_graphs(self.parser.run, self.parser.to_nodes, sentences)
        return Work(partial(self._predict_by_trees, sentences, trees, keep_trees), list)

    def _predict_by_trees(
        self, sentences: Sequence[Tokens], trees: Trees, keep_trees: bool
    ) -> list[Prediction]:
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
        decoded = self._decode(len(kept), nodes.arrays["node_spans"], probabilities)
        by_tree = np.split(nodes.places, np.cumsum(list(map(len, whole)))[:-1])
        for index, found, tree, places in zip(kept, decoded, whole, by_tree, strict=True):
            # A window's nodes, kept alive, would cost a sixth of the time in garbage collection.
            whole_found = Prediction(found.spans, found.scores, tree, probabilities[places])
            predictions[index] = whole_found if keep_trees else found
        return predictions

    def _by_graphs(self, parse: Run, to_nodes: Run, sentences: Sequence[Tokens]) -> Work:
        """The same results, with no tree ever built in Python."""
        words, count = self.preprocess(sentences), len(sentences)
        listed, spellings = listed_spans(words, self.lexicon), symbols(words.spellings)
        parser_inputs = self.parser_inputs(sentences, words)

        def run() -> tuple[Array, Array]:
            arrays = words.arrays | {"listed": listed, "spellings": spellings}
            arrays |= parse(parser_inputs)
            arrays |= to_nodes(arrays)
            return arrays["node_spans"], self._run(arrays)["probabilities"]

        return Work(run, lambda outputs: self._decode(count, *outputs))

    def _decode(self, count: int, spans: Array, probabilities: Array) -> list[Prediction]:
        """Ancestors win. The nodes are ordered by depth, so they come first at each start."""
        classes = probabilities.argmax(axis=1)
        nodes = np.flatnonzero(classes)
        nodes = nodes[np.lexsort((spans[nodes, 1], spans[nodes, 0]))]
        columns = (*spans[nodes].T, classes[nodes], probabilities[nodes, classes[nodes]])
        predictions = [Prediction([], []) for _ in range(count)]
        for row, start, end, number, score in zip(*(c.tolist() for c in columns), strict=True):
            found = predictions[row]
            if not found.spans or start >= found.spans[-1].end:
                found.spans.append(Span(start, end, self._labels[number - 1]))
                found.scores.append(score)
        return predictions
