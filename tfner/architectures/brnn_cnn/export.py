"""What BRNN-CNN adds to an export: the graph of nodes, and its lexicons in each kind of graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import tensorflow as tf
from nltk import Tree

from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.brnn_cnn.parse_nodes import ParseNodes
from tfner.architectures.brnn_cnn.parsing_tagger import ParsingTagger
from tfner.architectures.brnn_cnn.resources import TreeResources
from tfner.architectures.prediction import Trees
from tfner.export.model_export import ModelExport
from tfner.export.serving import hash_table
from tfner.export.single_file import look_up, symbols_in_onnx
from tfner.export.spellings import with_cased_forms
from tfner.features.preprocessor import Tokens
from tfner.features.words import END, SPELLING_LENGTH, START, SYMBOLS
from tfner.networks.layers import onnx_builder
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network
from tfner.storage.names import NODES
from tfner.trees.binary import binarize


@dataclass
class TreeExport(ModelExport):
    resources: TreeResources

    def whole(self) -> Network | None:
        config = self.resources.config
        return ParsingTagger(config, self.networks) if config.parser and super().whole() else None

    def weightless_graphs(self) -> dict[str, Network]:
        config = self.resources.config
        return {NODES: ParseNodes(config.parser, config.network.node_tags)} if config.parser else {}

    def sample_trees(self, sentences: Sequence[Tokens]) -> Trees:
        """A model with no parser gets flat trees."""
        if self.resources.config.parser:
            return super().sample_trees(sentences)
        return [binarize(Tree("S", [Tree("NN", [t]) for t in tokens])) for tokens in sentences]

    def onnx_inputs(self, b: Builder, keys: str, words: str) -> dict[str, str]:
        listed = listed_in_onnx(b, keys, self.resources.lexicon)
        return {"listed": listed, "spellings": symbols_in_onnx(b, words)}

    def serving_inputs(self) -> "ServingInputs":
        return ServingInputs(self.resources.lexicon)


def listed_in_onnx(b: Builder, keys: str, lexicon: Lexicon) -> str:
    """`Lexicon.find`, from [sentence, token] strings."""
    phrases = [b.Unsqueeze(keys, [2])]  # by length
    following = b.StringConcat(np.array(" ", object), phrases[0])
    padding = b.Expand(np.array(" ", object), b.Shape(b.Slice(following, [0], [1], [1])))
    for _ in range(1, lexicon.longest):
        following = b.Concat(b.Slice(following, [1], [onnx_builder.END], [1]), padding, axis=1)
        phrases.append(b.StringConcat(phrases[-1], following))
    return look_up(b, b.Concat(*phrases, axis=2), with_cased_forms(lexicon.bits))


class ServingInputs(tf.Module):
    """`Lexicon.find` and `features.words.symbols` in TensorFlow."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self.bits = hash_table(lexicon.bits)
        self._longest = lexicon.longest

    def __call__(self, keys: tf.Tensor, words: tf.Tensor) -> Tensors:
        from tfner.export.graph_tokenizer import strip_accents  # it needs tensorflow-text

        firsts = strip_accents(tf.strings.substr(words, 0, SPELLING_LENGTH - 2, "UTF8_CHAR"))
        points = tf.strings.unicode_decode(chr(START) + firsts + chr(END), "UTF-8")
        points = tf.minimum(points.to_tensor(shape=[None, SPELLING_LENGTH]), len(SYMBOLS) - 1)
        return {"listed": self.listed(keys), "spellings": tf.gather(SYMBOLS, points)}

    def listed(self, keys: tf.Tensor) -> tf.Tensor:
        padded = tf.pad(keys, [[0, 0], [0, self._longest]], constant_values="")
        phrases = [keys]  # by length
        for last in range(1, self._longest):
            following = padded[:, last : last - self._longest]
            phrases.append(tf.strings.join([phrases[-1], following], " "))
        return self.bits.lookup(tf.stack(phrases, axis=2))
