"""Where a network of added labels may overrule the networks before it.

It learnt from little data. On other text it takes any name for one of its own, so it is trusted
over an older network only in sentences like that data, and only against the labels that its own
overlapped there.
"""

from typing import Any

import keras
import tensorflow as tf

from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import token_mask

_LEAST_EVIDENCE = -1.0  # nats, for the training data against general text


class Scope(keras.layers.Layer):
    """Its weights are fitted by `tfner.train.recipes.scope_fitting`, and no optimizer sees them."""

    def __init__(self, label_count: int, vector_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.overlapped = self._fitted("overlapped", 1 + label_count)  # "no entity" comes first
        self.direction = self._fitted("direction", vector_size, 1)
        self.offset = self._fitted("offset", 1)

    def _fitted(self, name: str, *shape: int) -> keras.Variable:
        return self.add_weight(shape, "zeros", trainable=False, name=name)

    def covers(self, inputs: Tensors) -> tf.Tensor:
        """[sentence, 1 + label]: 1 where an older entity with that label may be overruled."""
        present = tf.cast(token_mask(inputs), tf.float32)
        evidence = present * self.offset
        if "vectors" in inputs:  # with any other encoder, all text is in scope
            by_word = tf.squeeze(inputs["vectors"] @ self.direction, 1)
            evidence += present * tf.gather(by_word, inputs["words"])
        is_alike = tf.reduce_sum(evidence, axis=1, keepdims=True) > _LEAST_EVIDENCE
        return tf.cast(is_alike, tf.float32) * self.overlapped
