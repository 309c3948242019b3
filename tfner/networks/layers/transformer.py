"""A transformer block as in BERT, over sequences that lie end to end.

Only attention needs them padded. Nearly all the work is in the dense layers, which see no padding.
"""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from onnx import TensorProto

from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_form

_HIDDEN = -1e9  # a score that softmax turns into exactly 0


def packing(lengths: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """The item in each `[sequence, place]`; each item's slot there, flattened; and the mask."""
    places = tf.range(tf.reduce_max(lengths))
    present = places < lengths[:, None]
    items = tf.where(present, tf.cumsum(lengths, exclusive=True)[:, None] + places, 0)
    return items, tf.cast(tf.where(tf.reshape(present, [-1]))[:, 0], tf.int32), present


class LayerNorm(keras.layers.LayerNormalization):
    def __init__(self, size: int, epsilon: float, **kwargs: Any) -> None:
        super().__init__(epsilon=epsilon, **kwargs)
        self.build((None, size))

    def in_onnx(self, b: Builder, x: str) -> str:
        return b.LayerNormalization(x, self.gamma.numpy(), self.beta.numpy(), epsilon=self.epsilon)


class _Dense(keras.layers.Dense):
    def __init__(self, inputs: int, outputs: int, name: str) -> None:
        super().__init__(outputs, kernel_initializer="zeros", name=name)
        self.build((None, inputs))

    def in_onnx(self, b: Builder, x: str) -> str:
        return b.Add(b.MatMul(x, self.kernel.numpy()), self.bias.numpy())


class TransformerBlock(keras.layers.Layer):
    def __init__(self, size: int, heads: int, inner_size: int, epsilon: float, name: str) -> None:
        super().__init__(name=name)
        self._size, self._heads, self._depth = size, heads, size // heads
        self.query_key_value = _Dense(size, 3 * size, "query_key_value")
        self.attention_output = _Dense(size, size, "attention_output")
        self.attention_norm = LayerNorm(size, epsilon, name="attention_norm")
        self.inner = _Dense(size, inner_size, "inner")
        self.outer = _Dense(inner_size, size, "outer")
        self.output_norm = LayerNorm(size, epsilon, name="output_norm")
        self.built = True

    def call(
        self,
        states: tf.Tensor,
        wanted: tf.Tensor,
        items: tf.Tensor,
        slots: tf.Tensor,
        present: tf.Tensor,
    ) -> tf.Tensor:
        """The next states of `wanted`, which are the rows of `states` that lie in `slots`."""
        inputs = [states, wanted, items, slots, present]
        return either_form(self._in_tensorflow, self._in_onnx, inputs, [None, self._size])

    def _in_tensorflow(self, *inputs: tf.Tensor) -> tf.Tensor:
        states, wanted, items, slots, present = inputs
        padded = tf.gather(self.query_key_value(states), items)
        padded = tf.reshape(padded, [-1, tf.shape(items)[1], 3, self._heads, self._depth])
        # Each is [sequence, head, place, depth].
        queries, keys, values = tf.unstack(tf.transpose(padded, [2, 0, 3, 1, 4]))
        scores = tf.cast(tf.matmul(queries, keys, transpose_b=True), tf.float32)
        scores = scores * self._depth**-0.5 + tf.where(present, 0.0, _HIDDEN)[:, None, None]
        mixed = tf.cast(tf.nn.softmax(scores), values.dtype) @ values
        mixed = tf.gather(tf.reshape(tf.transpose(mixed, [0, 2, 1, 3]), [-1, self._size]), slots)
        wanted = self.attention_norm(wanted + self.attention_output(mixed))
        inner = self.inner(wanted)
        inner *= 0.5 + 0.5 * tf.math.erf(inner * 0.5**0.5)  # GELU; tf.nn's uses erfc, which is slow
        return self.output_norm(wanted + self.outer(inner))

    def _in_onnx(self, b: Builder, *inputs: str) -> str:
        """Written out, since the converter would copy every weight many times over."""
        states, wanted, items, slots, present = inputs
        number = np.float32
        padded = b.Gather(self.query_key_value.in_onnx(b, states), items)
        padded = b.Reshape(padded, [0, 0, 3 * self._heads, self._depth])
        by_head = b.Transpose(padded, perm=[0, 2, 1, 3])
        queries, keys, values = b.nodes_of("Split", 3, by_head, axis=1, num_outputs=3)
        scores = b.MatMul(queries, b.Transpose(keys, perm=[0, 1, 3, 2]))
        hidden = b.Mul(b.Cast(b.Not(present), to=TensorProto.FLOAT), number(_HIDDEN))
        scores = b.Add(b.Mul(scores, number(self._depth**-0.5)), b.Unsqueeze(hidden, [1, 2]))
        mixed = b.Transpose(b.MatMul(b.Softmax(scores), values), perm=[0, 2, 1, 3])
        mixed = b.Gather(b.Reshape(mixed, [-1, self._size]), slots)
        wanted = b.Add(wanted, self.attention_output.in_onnx(b, mixed))
        wanted = self.attention_norm.in_onnx(b, wanted)
        inner = self.inner.in_onnx(b, wanted)
        # GELU, in the form that ONNX Runtime fuses.
        gate = b.Add(b.Erf(b.Div(inner, number(math.sqrt(2)))), number(1))
        inner = b.Mul(b.Mul(inner, gate), number(0.5))
        return self.output_norm.in_onnx(b, b.Add(wanted, self.outer.in_onnx(b, inner)))
