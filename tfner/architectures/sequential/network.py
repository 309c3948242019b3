"""The baseline in Keras."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from tfner.features.tags import tag_names
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.recurrent import RecurrentNetwork
from tfner.networks.trainable import cross_entropy
from tfner.settings import RecurrentConfig


@keras.saving.register_keras_serializable("tfner")
class SequentialTagger(RecurrentNetwork[RecurrentConfig]):
    """The first paper's baseline: each token's tag is classified on its own."""

    def __init__(self, labels: Sequence[str], vector_size: int, **options: Any) -> None:
        sizes = {"labels": list(labels), "vector_size": vector_size}
        super().__init__(RecurrentConfig, sizes | options)
        self.projection = keras.layers.Dense(len(tag_names(labels)), name="projection")

    def call(self, inputs: Tensors, training: bool = False) -> tf.Tensor:
        return self.projection(self.states(inputs, training))

    def infer(self, inputs: Tensors) -> Tensors:
        probabilities = tf.nn.softmax(tf.cast(self(inputs), tf.float32))
        return {
            "tags": tf.argmax(probabilities, -1, tf.int32),
            "scores": tf.reduce_max(probabilities, -1),
        }

    def loss_sum(self, targets: Tensors, outputs: tf.Tensor) -> tf.Tensor:
        return cross_entropy(targets["targets"], outputs)
