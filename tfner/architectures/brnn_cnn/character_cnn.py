"""Word embeddings from characters, after Kim et al. (2016)."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf


@keras.saving.register_keras_serializable("tfner")
class CharacterCNN(keras.layers.Layer):
    """Convolutions of width 1, 2, 3..., a maximum over the word, and one highway layer.

    Maps `[word, position]` symbols, with 0 for padding, to `[word, sum(filters)]`. Symbols are
    one-hot, or embedded if `symbol_size` is given.
    """

    def __init__(
        self,
        alphabet_size: int,
        filters: Sequence[int] = (40, 80, 120),
        *,
        symbol_size: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.alphabet_size = alphabet_size
        self.filters = list(filters)
        self.symbol_size = symbol_size
        policy = self.dtype_policy
        self.convolutions = [
            keras.layers.Dense(count, dtype=policy, name=f"width_{width}")
            for width, count in enumerate(filters, 1)
        ]
        closed = keras.initializers.Constant(-2.0)
        self.gate = keras.layers.Dense(
            sum(filters), "sigmoid", bias_initializer=closed, dtype=policy, name="gate"
        )
        self.transform = keras.layers.Dense(sum(filters), "relu", dtype=policy, name="transform")

    def build(self, input_shape: Any) -> None:
        if self.symbol_size:
            shape = (self.alphabet_size, self.symbol_size)
            self.symbols = self.add_weight(
                shape, keras.initializers.RandomNormal(0, 0.5), name="symbols"
            )
        for width, convolution in enumerate(self.convolutions, 1):
            convolution.build((None, width * (self.symbol_size or self.alphabet_size)))
        self.gate.build((None, sum(self.filters)))
        self.transform.build((None, sum(self.filters)))

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        table = self.symbols if self.symbol_size else tf.eye(self.alphabet_size)
        table = tf.cast(table, self.compute_dtype)
        symbols = tf.gather(tf.concat([tf.zeros_like(table[:1]), table[1:]], 0), inputs)
        pooled = []
        windows = symbols  # [word, position, width * size]
        for width, convolution in enumerate(self.convolutions, 1):
            if width > 1:
                windows = tf.concat([windows[:, :-1], symbols[:, width - 1 :]], axis=-1)
            pooled.append(tf.reduce_max(convolution(windows), axis=1))
        features = tf.tanh(tf.concat(pooled, axis=-1))
        gate = self.gate(features)
        return gate * self.transform(features) + (1 - gate) * features

    def compute_output_shape(self, input_shape: Any) -> Any:
        return (input_shape[0], sum(self.filters))

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "alphabet_size": self.alphabet_size,
            "filters": self.filters,
            "symbol_size": self.symbol_size,
        }
