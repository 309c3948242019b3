"""A bidirectional LSTM with its gradient written out, so that the large products leave the loop.

TensorFlow's fused BlockLSTMV2 will not do: its gradient reads the gates in the wrong order.
"""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tfner.arrays import Array
from tfner.networks.layers import bilstm_int8
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_form, either_precision


class BiLSTM(keras.layers.Layer):
    """Maps `[batch, time, features]` and lengths to `[batch, time, 2 * units]`."""

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**{**kwargs, "dtype": "float32"})
        self.units = units

    def build(self, inputs_shape: Any) -> None:
        # The rows are the input's, then the state's. The gates are input, forget, cell, output.
        shape = (inputs_shape[-1] + self.units, 4 * self.units)
        open_forget_gate = keras.initializers.Constant(
            [value for value in (0.0, 1.0, 0.0, 0.0) for _ in range(self.units)]
        )
        sides = ("forward", "backward")
        self.kernels = [self.add_weight(shape, "glorot_uniform", name=side) for side in sides]
        self.biases = [
            self.add_weight(shape[1:], open_forget_gate, name=f"{side}_bias") for side in sides
        ]

    def call(self, inputs: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        shape = [None, None, 2 * self.units]

        def in_float(*both: tf.Tensor) -> tf.Tensor:
            return either_form(self._in_tensorflow, self._in_onnx, both, shape)

        return either_precision(in_float, self._in_int8, [inputs, lengths], shape)

    def _in_int8(self, samples: list[Array], b: Builder, inputs: str, lengths: str) -> str:
        weights = np.array(self.kernels), np.array(self.biases)
        return bilstm_int8.states(*weights, samples, b, inputs, lengths)

    def _in_onnx(self, b: Builder, inputs: str, lengths: str) -> str:
        units = self.units
        order = np.arange(4 * units).reshape(4, -1)[[0, 3, 1, 2]].ravel()  # ONNX's i, o, f, c
        kernels = np.array(self.kernels).transpose(0, 2, 1)[:, order]
        biases = np.array(self.biases)[:, order]
        states = b.LSTM(
            b.Transpose(inputs, perm=[1, 0, 2]),
            kernels[..., :-units],
            kernels[..., -units:],
            np.concatenate([biases, 0 * biases], axis=1),
            lengths,
            direction="bidirectional",
            hidden_size=units,
        )
        return b.Reshape(b.Transpose(states, perm=[2, 0, 1, 3]), [0, 0, -1])

    def _in_tensorflow(self, inputs: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        steps = tf.transpose(inputs, [1, 0, 2])  # [time, batch, features]
        flat = tf.reshape(steps, [-1, inputs.shape[-1]])
        shape = [tf.shape(steps)[0], tf.shape(steps)[1], 4 * self.units]
        present = tf.cast(tf.range(shape[0])[:, None] < lengths, tf.float32)[..., None]
        states = []
        for kernel, bias, backwards in zip(self.kernels, self.biases, (False, True), strict=True):
            for_input, recurrent = tf.split(kernel, [-1, self.units])
            projected = tf.reshape(tf.nn.bias_add(flat @ for_input, bias), shape)
            states.append(_recur(projected, recurrent, present, backwards))
        return tf.transpose(tf.concat(states, axis=-1), [1, 0, 2])


def _recur(projected: tf.Tensor, recurrent: tf.Tensor, present: tf.Tensor, backwards: bool) -> Any:
    units = recurrent.shape[0]
    zeros = tf.zeros([tf.shape(projected)[1], units])
    sigmoid_slope, tanh_slope = tf.raw_ops.SigmoidGrad, tf.raw_ops.TanhGrad

    @tf.custom_gradient
    def recur(projected: tf.Tensor, recurrent: tf.Tensor) -> Any:
        def advance(state: Any, step: Any) -> Any:
            hidden, before = state[:2]
            step_inputs, is_present = step
            gates = tf.split(step_inputs + hidden @ recurrent, 4, axis=1)  # each [batch, units]
            # A shut input gate holds the state at zero until a backward pass leaves the padding.
            input_gate = tf.sigmoid(gates[0]) * is_present
            forget_gate, output_gate = tf.sigmoid(gates[1]), tf.sigmoid(gates[3])
            candidate = tf.tanh(gates[2])
            memory = input_gate * candidate + forget_gate * before
            squashed = tf.tanh(memory)
            return (
                output_gate * squashed,
                memory,
                before,
                input_gate,
                forget_gate,
                candidate,
                output_gate,
                squashed,
            )

        hidden, _, *saved = tf.scan(advance, (projected, present), (zeros,) * 8, reverse=backwards)

        def gradient(upstream: tf.Tensor) -> Any:
            def retreat(state: Any, step: Any) -> Any:
                from_above, before, input_gate, forget_gate, candidate, output_gate, squashed = step
                to_hidden = from_above + state[0] @ transposed
                to_memory = state[1] + tanh_slope(y=squashed, dy=to_hidden * output_gate)
                gates = [
                    sigmoid_slope(y=input_gate, dy=to_memory * candidate),
                    sigmoid_slope(y=forget_gate, dy=to_memory * before),
                    tanh_slope(y=candidate, dy=to_memory * input_gate),
                    sigmoid_slope(y=output_gate, dy=to_hidden * squashed),
                ]
                return tf.concat(gates, axis=1), to_memory * forget_gate

            transposed = tf.transpose(recurrent)
            start = (tf.zeros_like(projected[0]), zeros)
            deltas, _ = tf.scan(retreat, (upstream, *saved), start, reverse=not backwards)
            before, after = (hidden[1:], deltas[:-1]) if backwards else (hidden[:-1], deltas[1:])
            before, after = tf.reshape(before, [-1, units]), tf.reshape(after, [-1, 4 * units])
            return deltas, tf.matmul(before, after, transpose_a=True)

        return hidden, gradient

    return recur(projected, recurrent)
