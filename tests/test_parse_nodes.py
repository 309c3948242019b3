"""The tree that a graph builds, against the one that plain Python builds."""

import numpy as np
import pytest

from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.brnn_cnn.nodes import listed_spans, node_batch, node_table
from tfner.architectures.brnn_cnn.parse_nodes import ParseNodes
from tfner.architectures.brnn_cnn.parser import distances
from tfner.architectures.brnn_cnn.parser.predictor import read_trees
from tfner.export.onnx_graphs import to_onnx
from tfner.features.words import word_batch
from tfner.languages import get_language
from tfner.networks.loading import keras_run
from tfner.onnx_backend import onnx_run
from tfner.settings import ParserConfig

PARSER = ParserConfig(
    labels=(),
    vector_size=1,
    pos_tags=("NN", "VB", "UNSEEN", distances.ADDED),
    word_chains=("", "NP", "S VP"),
    gap_chains=("< @", "> @", "< VP", "> NP", "> S VP NP"),
)
TAGS = ["NN", "NP", "S", "VB", "VP"]
LEXICON = Lexicon([["a", "a b"], ["a b", "b a c"], ["c c"]])


@pytest.mark.parametrize("to_run", [keras_run, lambda n: onnx_run(to_onnx(n).SerializeToString())])
def test_random_parses_give_the_same_arrays(to_run):
    run, rng = to_run(ParseNodes(PARSER, TAGS)), np.random.default_rng(0)
    for longest in (1, 2, 3, 9, 9, 9, 40, 300):
        lengths = rng.integers(1, longest + 1, rng.integers(1, 6))
        sentences = [rng.choice(list("abC"), length).tolist() for length in lengths]
        words = word_batch(sentences, get_language("en"), "capitalization")
        shape = words.arrays["words"].shape
        parses = {
            name: rng.integers(len(getattr(PARSER, name)), size=shape, dtype=np.int32)
            for name in ("pos_tags", "word_chains", "gap_chains")
        }
        # Few values make ties, and a single one makes a tree as deep as the sentence is long.
        parses["distances"] = np.float32(rng.integers(-2, 2, shape) * (longest < 300))
        trees = read_trees(PARSER, parses, lengths)
        table = node_table(trees, {tag: number for number, tag in enumerate(TAGS, 1)})
        wanted = node_batch(table, words, LEXICON).arrays
        found = run(words.arrays | parses | {"listed": listed_spans(words, LEXICON)})
        assert found.keys() == wanted.keys() - {"spellings"}
        for name, values in found.items():
            np.testing.assert_array_equal(values, wanted[name], name)
