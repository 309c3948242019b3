"""Propagation through a batch of trees, a level at a time."""

from functools import partial
from typing import Any

import keras
import tensorflow as tf

from tfner.architectures.brnn_cnn import tree_onnx
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_form


@keras.saving.register_keras_serializable("tfner")
class TreeRNN(keras.layers.Layer):
    """`state = relu(input + sum(linked states) @ kernel)` at every node.

    Call it with `[inputs, links, level_splits]`. The nodes of all trees are ordered by depth, and
    `level_splits` are the row splits of that ragged `[level, node]` order. `inputs` is
    `[node, units]`, already projected and with any bias. `links` is `[node, k]`: a node's children
    if `bottom_up`, else its parent, as places in the neighbouring level that count from 1, with 0
    for none. The result is `[node, units]`. It cannot be compiled by XLA.
    """

    gates = 1  # inputs are this many times `units` wide
    _state_parts = 1
    _onnx_cell = staticmethod(tree_onnx.relu_cell)

    def __init__(self, units: int, *, bottom_up: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_jit = False  # XLA needs every level to have the same number of nodes
        self.units = units
        self.bottom_up = bottom_up

    def build(self, input_shape: Any) -> None:
        # Small, since two children add up and a deep tree would otherwise overflow at once.
        initializer = keras.initializers.VarianceScaling(0.25, "fan_in")
        shape = (self.units, self.gates * self.units)
        self.kernel = self.add_weight(shape, initializer, name="kernel")

    def call(self, inputs: list[tf.Tensor]) -> tf.Tensor:
        in_onnx = partial(self._in_onnx, inputs[1].shape[1])
        return either_form(self._in_tensorflow, in_onnx, inputs, [None, self.units])

    def _in_onnx(self, link_count: int, b: Builder, *inputs: str) -> str:
        return tree_onnx.sweep(
            b,
            *inputs,
            cell=self._onnx_cell,
            kernel=self.kernel.numpy(),
            state_size=self._state_parts * self.units,
            link_count=link_count,
            bottom_up=self.bottom_up,
        )

    def _in_tensorflow(self, inputs: tf.Tensor, links: tf.Tensor, splits: tf.Tensor) -> tf.Tensor:
        sizes = tf.cast(splits[1:] - splits[:-1], tf.int64)  # [level]
        count = tf.size(sizes)
        kernel = tf.cast(self.kernel, self.compute_dtype)

        def by_level(dtype: tf.DType, width: int) -> tf.TensorArray:
            return tf.TensorArray(dtype, count, infer_shape=False, element_shape=[None, width])

        input_levels, link_levels = (
            by_level(values.dtype, values.shape[-1]).split(values, sizes)
            for values in (inputs, links)
        )

        def visit(step: Any, previous: Any, outputs: Any) -> Any:
            level = count - 1 - step if self.bottom_up else step
            states = self._step(input_levels.read(level), link_levels.read(level), previous, kernel)
            return step + 1, states, outputs.write(level, states[:, : self.units])

        width = self._state_parts * self.units
        _, _, outputs = tf.while_loop(
            lambda step, *_: step < count,
            visit,
            (0, tf.zeros([0, width], inputs.dtype), by_level(inputs.dtype, self.units)),
            shape_invariants=(tf.TensorShape([]), tf.TensorShape([None, width]), None),
        )
        return tf.ensure_shape(outputs.concat(), [None, self.units])

    def _step(self, inputs: Any, links: Any, previous: Any, kernel: Any) -> tf.Tensor:
        linked = tf.gather(tf.pad(previous, [[1, 0], [0, 0]]), links)  # [node, k, state]
        return self._cell(inputs, linked, kernel)

    def _cell(self, inputs: tf.Tensor, linked: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
        return tf.nn.relu(inputs + tf.reduce_sum(linked, axis=1) @ kernel)

    def compute_output_shape(self, input_shape: Any) -> Any:
        return (input_shape[0][0], self.units)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units, "bottom_up": self.bottom_up}


@keras.saving.register_keras_serializable("tfner")
class TreeLSTM(TreeRNN):
    """The child-sum Tree-LSTM of Tai et al. (2015), called as `TreeRNN` is.

    `inputs` is `[node, 4 * units]`: the input, output, cell and forget gates' shares.
    """

    gates = 4
    _state_parts = 2
    _onnx_cell = staticmethod(tree_onnx.lstm_cell)

    def _cell(self, inputs: tf.Tensor, linked: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
        hidden, memory = tf.split(linked, 2, axis=-1)
        forget = 3 * self.units
        summed = inputs[:, :forget] + tf.reduce_sum(hidden, axis=1) @ kernel[:, :forget]
        input_gate, output_gate, candidate = tf.split(summed, 3, axis=-1)
        forget_gate = tf.sigmoid(inputs[:, None, forget:] + hidden @ kernel[:, forget:])
        memory = tf.sigmoid(input_gate) * tf.tanh(candidate) + tf.reduce_sum(
            forget_gate * memory, axis=1
        )
        return tf.concat([tf.sigmoid(output_gate) * tf.tanh(memory), memory], axis=-1)
