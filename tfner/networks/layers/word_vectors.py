"""Word embeddings: a frozen table that stays outside the graph, plus what training adds to it."""

from typing import Any

import keras
import tensorflow as tf

from tfner.networks.layers.word_encoder import Tensors, WordEncoder


class WordVectors(WordEncoder):
    """Adds a trained correction to the vectors of the table's first `trainable_words` rows.

    With `rank` 0 that equals training those rows themselves. A small rank keeps the model small.
    """

    def __init__(self, size: int, trainable_words: int, rank: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.trainable_words = trainable_words
        self.size = size
        self.rank = rank
        if trainable_words:
            self.table = self.add_weight((trainable_words, rank or size), "zeros", name="table")
        if trainable_words and rank:
            spread = keras.initializers.RandomNormal(stddev=rank**-0.5)
            self.basis = self.add_weight((rank, size), spread, name="basis")

    def input_specs(self) -> list[tf.TensorSpec]:
        return [
            tf.TensorSpec([None, self.size], tf.float32, "vectors"),
            tf.TensorSpec([None], tf.int32, "rows"),
        ]

    def call(self, inputs: Tensors, training: bool = False) -> tf.Tensor:
        vectors, rows = tf.cast(inputs["vectors"], self.compute_dtype), inputs["rows"]
        if not self.trainable_words:
            return vectors
        is_trained = tf.cast(rows < self.trainable_words, rows.dtype)
        correction = tf.gather(tf.convert_to_tensor(self.table), rows * is_trained)
        correction *= tf.cast(is_trained, correction.dtype)[:, None]
        return vectors + (correction @ self.basis if self.rank else correction)
