"""Trees from the network that predicts their distances."""

from collections.abc import Iterator, Sequence

from tfner.architectures.brnn_cnn.parser import distances
from tfner.architectures.prediction import BATCH_TOKENS
from tfner.arrays import Array, Arrays, Run
from tfner.features.batching import batches_by_length
from tfner.features.preprocessor import Preprocessor, Tokens
from tfner.features.words import WordBatch
from tfner.settings import ParserConfig
from tfner.trees.binary import BinaryTree


class TreeParser:
    def __init__(self, run: Run, config: ParserConfig, preprocessor: Preprocessor) -> None:
        self.run = run
        self.config = config
        self.preprocessor = preprocessor

    def preprocess(self, sentences: Sequence[Tokens]) -> WordBatch:
        return self.preprocessor(sentences, self.config.feature)

    def parse_all(self, sentences: Sequence[Tokens]) -> Iterator[tuple[int, BinaryTree]]:
        """Each sentence's place and its tree, in any order."""
        lengths = [len(sentence) for sentence in sentences]
        for batch in batches_by_length(range(len(sentences)), lengths, BATCH_TOKENS):
            trees, _ = self.parse(self.preprocess([sentences[i] for i in batch]).arrays)
            yield from zip(batch, trees, strict=True)

    def parse(self, arrays: Arrays) -> tuple[list[BinaryTree], Array]:
        """The trees, and the states that they were read from."""
        outputs = self.run(arrays)
        return read_trees(self.config, outputs, arrays["lengths"]), outputs["states"]


def read_trees(config: ParserConfig, outputs: Arrays, lengths: Array) -> list[BinaryTree]:
    word_labels = [chain.split() for chain in config.word_chains]
    gap_labels = [chain.split() for chain in config.gap_chains]
    names = ("distances", "pos_tags", "word_chains", "gap_chains")
    rows = zip(lengths.tolist(), *(outputs[name].tolist() for name in names), strict=True)
    return [
        distances.decode(
            gaps[: length - 1],
            [config.pos_tags[tag] for tag in tags[:length]],
            [word_labels[chain] for chain in word_chains],
            [gap_labels[chain] for chain in gap_chains],
        )
        for length, gaps, tags, word_chains, gap_chains in rows
    ]
