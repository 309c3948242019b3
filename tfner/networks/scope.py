"""Where a network of added labels may overrule the networks before it."""

from typing import Any

import keras
import tensorflow as tf

from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import token_mask


class Scope(keras.layers.Layer):
    """Against the labels that its own overlapped in training. No optimizer sees its weights."""

    def __init__(self, label_count: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.overlapped = self._fixed("overlapped", 1 + label_count)  # "no entity" comes first

    def _fixed(self, name: str, *shape: int) -> keras.Variable:
        return self.add_weight(shape, "zeros", trainable=False, name=name)

    def covers(self, inputs: Tensors) -> tf.Tensor:
        """[sentence, 1 + label]: 1 where an older entity with that label may be overruled."""
        return tf.ones_like(inputs["lengths"], tf.float32)[:, None] * self.overlapped


class DiscriminantScope(Scope):
    """That of model format 2, which covers only sentences whose words are like its data's."""

    def __init__(self, label_count: int, vector_size: int, **kwargs: Any) -> None:
        super().__init__(label_count, **kwargs)
        self.direction = self._fixed("direction", vector_size, 1)
        self.offset = self._fixed("offset", 1)

    def covers(self, inputs: Tensors) -> tf.Tensor:
        present = tf.cast(token_mask(inputs), tf.float32)
        log_odds = present * self.offset  # [sentence, token]
        if "vectors" in inputs:  # with any other encoder, all text is in scope
            by_word = tf.squeeze(inputs["vectors"] @ self.direction, 1)
            log_odds += present * tf.gather(by_word, inputs["words"])
        is_alike = tf.reduce_sum(log_odds, axis=1, keepdims=True) > -1.0
        return tf.cast(is_alike, tf.float32) * self.overlapped
