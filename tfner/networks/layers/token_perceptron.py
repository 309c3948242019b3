"""The first layer of the sequence models."""

from typing import Any

import keras
import tensorflow as tf


class TokenPerceptron(keras.layers.Layer):
    """A perceptron over each token's word vector and class vector, side by side."""

    def __init__(self, units: int, class_count: int, class_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.word_part = keras.layers.Dense(units, name="word_part")
        self.class_part = keras.layers.Dense(units, use_bias=False, name="class_part")
        spread = keras.initializers.RandomNormal(stddev=0.5)
        self.classes = self.add_weight((class_count, class_size), spread, name="classes")

    def call(
        self, vectors: tf.Tensor, words: tf.Tensor, classes: tf.Tensor, extra: Any = None
    ) -> tf.Tensor:
        # Each distinct word and class is projected once, and only then spread over the tokens.
        by_word = tf.gather(self.word_part(vectors), words)
        by_class = tf.gather(self.class_part(tf.convert_to_tensor(self.classes)), classes)
        summed = by_word + by_class  # [sentence, token, units]
        return tf.nn.relu(summed if extra is None else summed + extra)
