"""BRNN-CNN whole: the parser, the tree, the tree network and the decoding, as one network."""

from collections.abc import Mapping
from typing import Any

import tensorflow as tf

from tfner.architectures.brnn_cnn.decoding import ancestors_win
from tfner.architectures.brnn_cnn.parse_nodes import ParseNodes
from tfner.architectures.brnn_cnn.settings import PARSER_PREFIX
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network
from tfner.storage.config import ModelConfig

_FROM_TABLE = ("vectors", "rows")


class ParsingTagger(Network):
    """Gives tags and scores, as a sequence model does. Its encoders are word vectors."""

    def __init__(self, config: ModelConfig[Any], networks: Mapping[str, Network]) -> None:
        super().__init__()
        assert config.parser
        self.parser, self.tagger = networks["parser"], networks["tagger"]
        self.nodes = ParseNodes(config.parser, config.network.node_tags)
        self._renamed = _FROM_TABLE if config.parser_vectors else ()
        self.built = True

    def _outer_name(self, name: str) -> str:
        """Of one of the parser's inputs."""
        return PARSER_PREFIX + name if name in self._renamed else name

    def input_specs(self) -> list[tf.TensorSpec]:
        own = (*self.tagger.input_specs(), *self.nodes.input_specs())
        specs = {s.name: s for s in own if s.name in (*_FROM_TABLE, "spellings", "listed")}
        for spec in self.parser.input_specs():
            name = self._outer_name(spec.name)
            specs[name] = tf.TensorSpec(spec.shape, spec.dtype, name)
        return list(specs.values())

    def infer(self, inputs: Tensors) -> Tensors:
        inputs = inputs | {"lengths": tf.maximum(inputs["lengths"], 1)}  # no tree is empty
        names = (spec.name for spec in self.parser.input_specs())
        inputs |= self.parser.infer({name: inputs[self._outer_name(name)] for name in names})
        inputs |= self.nodes.infer(inputs)
        return ancestors_win(inputs, self.tagger.infer(inputs)["probabilities"])
