"""Models on a BiLSTM: the sequential baseline, and the constituency parser."""

from collections.abc import Sequence
from typing import Any, TypeVar

import keras
import tensorflow as tf

from tfner.features.tags import tag_names
from tfner.languages.word_classes import CLASS_COUNTS
from tfner.layers.bilstm import BiLSTM
from tfner.layers.token_perceptron import TokenPerceptron
from tfner.layers.word_encoder import Tensors
from tfner.models.network import int_spec
from tfner.models.trainable import TrainableNetwork, cross_entropy
from tfner.settings import RecurrentConfig

R = TypeVar("R", bound=RecurrentConfig)


class RecurrentNetwork(TrainableNetwork[R]):
    def __init__(self, config_type: type[R], arguments: dict[str, Any]) -> None:
        super().__init__(config_type, arguments)
        settings = self.settings
        self.encoder = TokenPerceptron(
            settings.units, CLASS_COUNTS[settings.feature], settings.feature_size, name="encoder"
        )
        self.dropout = keras.layers.Dropout(settings.dropout)
        self.lstms = [BiLSTM(settings.units, name=f"lstm_{i}") for i in range(settings.layers)]

    def input_specs(self) -> list[tf.TensorSpec]:
        return [*super().input_specs(), int_spec("classes", None, None)]

    def states(self, inputs: Tensors, training: bool) -> tf.Tensor:
        vectors = self.word_encoder(inputs, training=training)
        states = self.encoder(vectors, inputs["words"], inputs["classes"])
        for lstm in self.lstms:
            states = lstm(self.dropout(states, training=training), inputs["lengths"])
        return self.dropout(states, training=training)  # [sentence, token, 2 * units]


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
