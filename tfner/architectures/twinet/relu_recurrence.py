"""A ReLU SimpleRNN's recurrence, with its gradient written out.

Keras multiplies the inputs, and adds up both kernels' gradients, once at every step. Here each is
one large product outside the loop, which trains about twice as fast on a CPU.
"""

from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_form

_SHUT = np.float32(1e30)  # taken from a padded step, so that ReLU leaves its state at zero


def run_relu_rnn(rnn: keras.layers.SimpleRNN, inputs: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    """`inputs` is [time, batch, features] and `present` is [time, batch, 1], of ones and zeros."""
    forms = partial(_in_tensorflow, rnn), partial(_in_onnx, rnn)
    return either_form(*forms, [inputs, present], [None, None, rnn.units])


def _in_onnx(rnn: keras.layers.SimpleRNN, b: Builder, inputs: str, present: str) -> str:
    """A Scan of one fused product. ONNX Runtime's RNN operator takes two thirds longer."""
    kernel, recurrent, bias = rnn.get_weights()

    def advance(body: Builder, state: str, projected: str) -> list[str]:
        state = body.Relu(body.Gemm(state, recurrent, projected))
        return [state, body.Identity(state)]

    padding = b.Mul(b.Sub(present, np.float32(1)), _SHUT)
    projected = b.Add(b.Add(b.MatMul(inputs, kernel), bias), padding)
    zeros = b.Expand(np.float32(0), b.Shape(projected, start=1))
    return b.scan(advance, [zeros], [projected], backwards=rnn.go_backwards)[0]


def _in_tensorflow(rnn: keras.layers.SimpleRNN, inputs: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    kernel, recurrent, bias = (tf.cast(weight, inputs.dtype) for weight in rnn.cell.weights)
    backwards = rnn.go_backwards
    shape = [tf.shape(inputs)[0], tf.shape(inputs)[1], rnn.units]
    flat = tf.nn.bias_add(tf.reshape(inputs, [-1, inputs.shape[-1]]) @ kernel, bias)

    @tf.custom_gradient
    def recur(projected: tf.Tensor, recurrent: tf.Tensor) -> Any:
        def advance(state: tf.Tensor, step: Any) -> tf.Tensor:
            return _where_present(step[1], tf.nn.relu(step[0] + state @ recurrent), state)

        zeros = tf.zeros(shape[1:], inputs.dtype)
        states = tf.scan(advance, (projected, present), zeros, reverse=backwards)
        outputs = states * present

        def gradient(upstream: tf.Tensor) -> Any:
            def retreat(state: Any, step: Any) -> Any:
                delta = tf.raw_ops.ReluGrad(gradients=state[0] + step[0], features=step[1])
                return _where_present(step[2], delta @ transposed, state[0]), delta

            transposed = tf.transpose(recurrent)
            steps = (upstream, outputs, present)
            _, deltas = tf.scan(retreat, steps, (zeros, zeros), reverse=not backwards)
            pairs = (states[1:], deltas[:-1]) if backwards else (states[:-1], deltas[1:])
            before, after = (tf.reshape(values, [-1, rnn.units]) for values in pairs)
            return deltas, tf.matmul(before, after, transpose_a=True)

        return outputs, gradient

    return recur(tf.reshape(flat, shape), recurrent)


def _where_present(present: tf.Tensor, new: tf.Tensor, old: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.Select(condition=present[:, 0] > 0, x=new, y=old)
