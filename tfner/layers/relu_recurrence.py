"""A ReLU SimpleRNN's recurrence, with its gradient written out.

Keras multiplies the inputs, and adds up both kernels' gradients, once at every step. Here each is
one large product outside the loop, which trains about twice as fast on a CPU.
"""

from typing import Any

import keras
import tensorflow as tf


def run_relu_rnn(rnn: keras.layers.SimpleRNN, inputs: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
    """`inputs` is [time, batch, features] and `present` is [time, batch, 1], of ones and zeros."""
    kernel, recurrent, bias = (tf.cast(weight, inputs.dtype) for weight in rnn.cell.weights)
    backwards = rnn.go_backwards
    shape = [tf.shape(inputs)[0], tf.shape(inputs)[1], rnn.units]
    flat = tf.nn.bias_add(tf.reshape(inputs, [-1, inputs.shape[-1]]) @ kernel, bias)

    @tf.custom_gradient
    def recur(projected: tf.Tensor, recurrent: tf.Tensor) -> Any:
        def advance(state: tf.Tensor, step: Any) -> tf.Tensor:
            return _keep(step[1], tf.nn.relu(step[0] + state @ recurrent), state)

        zeros = tf.zeros(shape[1:], inputs.dtype)
        states = tf.scan(advance, (projected, present), zeros, reverse=backwards)
        outputs = states * present

        def gradient(upstream: tf.Tensor) -> Any:
            def retreat(state: Any, step: Any) -> Any:
                delta = tf.raw_ops.ReluGrad(gradients=state[0] + step[0], features=step[1])
                return _keep(step[2], delta @ transposed, state[0]), delta

            transposed = tf.transpose(recurrent)
            steps = (upstream, outputs, present)
            _, deltas = tf.scan(retreat, steps, (zeros, zeros), reverse=not backwards)
            pairs = (states[1:], deltas[:-1]) if backwards else (states[:-1], deltas[1:])
            before, after = (tf.reshape(values, [-1, rnn.units]) for values in pairs)
            return deltas, tf.matmul(before, after, transpose_a=True)

        return outputs, gradient

    return recur(tf.reshape(flat, shape), recurrent)


def _keep(present: tf.Tensor, new: tf.Tensor, old: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.Select(condition=present[:, 0] > 0, x=new, y=old)
