"""Twinet's twisted block."""

from typing import Any

import keras
import tensorflow as tf

from tfner.architectures.twinet.relu_recurrence import run_relu_rnn


class _HalfIdentity(keras.initializers.Initializer):
    # A ReLU recurrence has nothing to bound it, so it starts out shrinking its state.
    def __call__(self, shape: Any, dtype: Any = None) -> tf.Tensor:
        return 0.5 * tf.eye(shape[0], dtype=dtype)


@keras.saving.register_keras_serializable("tfner")
class TwistedRNN(keras.layers.Layer):
    """Two branches of ReLU RNN, perceptron and reversed ReLU RNN, in opposite orders.

    Maps `[batch, time, features]` to `[batch, time, 4 * units]`: the forward and backward RNN of
    the first branch, then the backward and forward RNN of the second. Masked steps are skipped
    and give zeros. `dropout` applies to each perceptron's output.
    """

    def __init__(self, units: int, *, dropout: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_masking = True
        self.units = units
        self.dropout = keras.layers.Dropout(dropout, dtype=self.dtype_policy)
        # They hold the weights; run_relu_rnn gives the same states as calling them.
        self.rnns = [
            keras.layers.SimpleRNN(
                units,
                activation="relu",
                recurrent_initializer=_HalfIdentity(),
                return_sequences=True,
                go_backwards=backwards,
                zero_output_for_mask=True,
                dtype=self.dtype_policy,
                name=f"rnn_{index}",
            )
            for index, backwards in enumerate((False, True, True, False))
        ]
        self.perceptrons = [
            keras.layers.Dense(units, "relu", dtype=self.dtype_policy, name=f"perceptron_{index}")
            for index in range(2)
        ]

    def build(self, input_shape: Any) -> None:
        inner_shape = (*input_shape[:-1], self.units)
        for branch, perceptron in enumerate(self.perceptrons):
            self.rnns[2 * branch].build(input_shape)
            perceptron.build(inner_shape)
            self.rnns[2 * branch + 1].build(inner_shape)

    def call(self, inputs: tf.Tensor, mask: Any = None, training: bool = False) -> tf.Tensor:
        steps = tf.transpose(inputs, [1, 0, 2])  # [time, batch, features]
        mask = tf.ones(tf.shape(inputs)[:2], tf.bool) if mask is None else mask
        present = tf.cast(tf.transpose(mask), steps.dtype)[..., None]
        outputs = []
        for branch, perceptron in enumerate(self.perceptrons):
            first = run_relu_rnn(self.rnns[2 * branch], steps, present)
            between = self.dropout(perceptron(first), training=training)
            outputs += [first, run_relu_rnn(self.rnns[2 * branch + 1], between, present)]
        return tf.transpose(tf.concat(outputs, axis=-1), [1, 0, 2])

    def compute_output_shape(self, input_shape: Any) -> Any:
        return (*input_shape[:-1], 4 * self.units)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units, "dropout": self.dropout.rate}
