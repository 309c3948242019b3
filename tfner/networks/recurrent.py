"""The BiLSTM body of the sequential baseline and of the constituency parser."""

from typing import Any, TypeVar

import keras
import tensorflow as tf

from tfner.languages.word_classes import CLASS_COUNTS
from tfner.networks.layers.bilstm import BiLSTM
from tfner.networks.layers.token_perceptron import TokenPerceptron
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import int_spec
from tfner.networks.trainable import TrainableNetwork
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
