"""The Keras half of an encoder."""

import keras
import tensorflow as tf

Tensors = dict[str, tf.Tensor]


class WordEncoder(keras.layers.Layer):
    """Maps a batch's arrays to `[word, size]`: the rows that the array `words` points to."""

    learning_rate: float | None = None  # the default for pretrained weights, which need their own

    def input_specs(self) -> list[tf.TensorSpec]:
        """The named arrays that it reads, which its preprocessor makes."""
        raise NotImplementedError

    def call(self, inputs: Tensors, training: bool = False) -> tf.Tensor:
        raise NotImplementedError
