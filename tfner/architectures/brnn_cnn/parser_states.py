"""A tree network as it is trained: behind the frozen parser whose states it reads."""

import tensorflow as tf

from tfner.architectures.brnn_cnn.parser.network import Parser
from tfner.architectures.brnn_cnn.settings import PARSER_PREFIX
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network


class WithParserStates(Network):
    """The states are computed on the training device. They are too large to keep for a corpus."""

    def __init__(self, tagger: Network, parser: Parser) -> None:
        super().__init__()
        self.tagger = tagger
        self.parser = parser
        self.parser.trainable = False
        self.built = True

    def input_specs(self) -> list[tf.TensorSpec]:
        return [
            *(spec for spec in self.tagger.input_specs() if spec.name != "states"),
            *(
                tf.TensorSpec(spec.shape, spec.dtype, PARSER_PREFIX + spec.name)
                for spec in self.parser.input_specs()
            ),
        ]

    def call(self, inputs: Tensors, training: bool = False) -> tf.Tensor:
        return self.tagger(self._with_states(inputs), training=training)

    def infer(self, inputs: Tensors) -> Tensors:
        return self.tagger.infer(self._with_states(inputs))

    def _with_states(self, inputs: Tensors) -> Tensors:
        own = {spec.name: inputs[PARSER_PREFIX + spec.name] for spec in self.parser.input_specs()}
        return inputs | {"states": tf.stop_gradient(self.parser.states(own, training=False))}
