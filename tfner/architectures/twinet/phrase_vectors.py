"""What a character learns from the known words that cover it, however the text is segmented."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf
from onnx import TensorProto

from tfner.architectures.twinet.phrases import (
    LENGTHS,
    SLOTS,
    VALUE_SCALE,
    PhraseTable,
    address,
    extend_key,
)
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_form

_UNITS = 32


class PhraseVectors(keras.layers.Layer):
    """The look-up is in the graph, so that every export has it and needs no more inputs."""

    def __init__(self, sizes: Sequence[int], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.buckets, count, size = sizes
        place_type = "int16" if count < 2**15 else "int32"
        self.marks = self._frozen("marks", (self.buckets, SLOTS), "int16")
        self.places = self._frozen("places", (self.buckets, SLOTS), place_type)
        self.values = self._frozen("values", (count, size), "int8")
        self.perceptron = keras.layers.Dense(_UNITS, "relu", name="perceptron")

    def _frozen(self, name: str, shape: tuple[int, int], dtype: str) -> keras.Variable:
        return self.add_weight(shape, "zeros", dtype, trainable=False, name=name)

    def fill(self, table: PhraseTable) -> None:
        for name, array in table._asdict().items():
            getattr(self, name).assign(array)

    def call(self, rows: tf.Tensor) -> tf.Tensor:
        """`[sentence, token]` rows, 0 at padding, to a vector for each length and place in it."""
        width = tf.shape(rows)[1]
        padded = tf.pad(tf.cast(rows, tf.int64), [[0, 0], [0, max(LENGTHS)]])
        key, parts = tf.zeros_like(padded[:, :width]), []
        for length in range(1, max(LENGTHS) + 1):
            key = extend_key(key, padded[:, length - 1 : length - 1 + width])
            if length in LENGTHS:
                starting = self._look_up(key)  # [sentence, token, _UNITS]
                for place in range(length):
                    parts.append(tf.pad(starting, [[0, 0], [place, 0], [0, 0]])[:, :width])
        return tf.concat(parts, axis=-1)

    def _look_up(self, key: tf.Tensor) -> tf.Tensor:
        bucket, mark = address(key, self.buckets)
        marks, places = (_gather(table, bucket, tf.int32) for table in (self.marks, self.places))
        matches = tf.cast(tf.equal(marks, tf.cast(mark, tf.int32)[..., None]), tf.int32)
        place = tf.reduce_max(matches * places, axis=-1)
        found = tf.cast(tf.reduce_max(matches, axis=-1, keepdims=True), self.compute_dtype)
        vectors = _gather(self.values, place, self.compute_dtype) / VALUE_SCALE
        return self.perceptron(vectors) * found


def _gather(table: keras.Variable, indices: tf.Tensor, dtype: Any) -> tf.Tensor:
    """Rows of a table of small integers, through float32, which holds them exactly."""

    def in_tensorflow(indices: tf.Tensor) -> tf.Tensor:
        # A GPU can cast int8 and int16, but it has no kernel to gather them.
        return tf.gather(tf.cast(tf.convert_to_tensor(table), tf.float32), indices)

    def in_onnx(b: Builder, indices: str) -> str:
        return b.Cast(b.Gather(b.shared(table), indices), to=TensorProto.FLOAT)

    shape = [*indices.shape, table.shape[1]]
    return tf.cast(either_form(in_tensorflow, in_onnx, [indices], shape), dtype)
