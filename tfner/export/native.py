"""ONNX's own recurrent operators, in place of the loops that tf2onnx would write.

Those loops are three times slower, and it cannot convert the tree layers' at all. While a network
is traced, each such layer leaves a placeholder, which is then swapped for the nodes built here.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import keras
import numpy as np
import onnx
import tensorflow as tf

from tfner.export import native_crf
from tfner.export.graph import Builder
from tfner.layers import CRF, TreeLSTM, TreeRNN, TwistedRNN
from tfner.layers.bilstm import BiLSTM

PLACEHOLDER = "PyFunc"
_SHUT = 1e30  # taken from a padded step, so that ReLU leaves its state at zero
Build = Callable[..., str]


class Substitutes:
    def __init__(self) -> None:
        self._builders: dict[bytes, Build] = {}

    @contextmanager
    def within(self, network: keras.Model) -> Iterator[None]:
        hooks: dict[type, Callable[..., Any]] = {
            TwistedRNN: self._rnn,
            BiLSTM: self._bilstm,
            TreeRNN: self._tree,
            CRF: self._crf,
        }
        hooked = [
            (layer, hook)
            for layer in network.layers
            for kind, hook in hooks.items()
            if isinstance(layer, kind)
        ]
        for layer, hook in hooked:
            vars(layer)["_run"] = partial(hook, layer)
        try:
            yield
        finally:
            for layer, _ in hooked:
                del vars(layer)["_run"]

    def swap(self, graph: onnx.GraphProto) -> None:
        builder = Builder("native")
        for node in graph.node:
            if node.op_type != PLACEHOLDER:
                builder.nodes.append(node)
                continue
            token = onnx.helper.get_node_attr_value(node, "token")
            builder.name(self._builders[token](builder, *node.input), node.output[0])
        builder.constants += graph.initializer
        builder.replace_contents(graph)

    def _leave(self, build: Build, inputs: Sequence[tf.Tensor], shape: Sequence[Any]) -> tf.Tensor:
        token = f"native_{len(self._builders)}"
        self._builders[token.encode()] = build
        (output,) = tf.raw_ops.PyFunc(input=inputs, token=token, Tout=[tf.float32])
        return tf.ensure_shape(output, shape)

    def _rnn(self, layer: TwistedRNN, rnn: Any, inputs: tf.Tensor, present: tf.Tensor) -> tf.Tensor:
        with tf.init_scope():
            build = partial(_relu_rnn, rnn.get_weights(), rnn.go_backwards)
        return self._leave(build, [inputs, (present - 1) * _SHUT], [None, None, layer.units])

    def _bilstm(self, layer: BiLSTM, inputs: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        with tf.init_scope():
            build = partial(_bilstm, np.array(layer.kernels), np.array(layer.biases))
        return self._leave(build, [inputs, lengths], [None, None, 2 * layer.units])

    def _crf(self, layer: CRF, emissions: tf.Tensor, mask: tf.Tensor) -> tuple[Any, Any]:
        with tf.init_scope():
            build = partial(native_crf.decode, native_crf.tables(*layer._tables()))
        tags, scores = tf.unstack(self._leave(build, [emissions, mask], [2, None, None]))
        return tf.cast(tags, tf.int32), scores

    def _tree(self, layer: TreeRNN, inputs: tf.RaggedTensor, links: tf.RaggedTensor) -> tf.Tensor:
        with tf.init_scope():
            build = partial(
                _sweep, layer.kernel.numpy(), layer.bottom_up, isinstance(layer, TreeLSTM)
            )
        return self._leave(
            build, [inputs.values, links.values, inputs.row_splits], [None, layer.units]
        )


def _relu_rnn(weights: list[Any], backwards: bool, b: Builder, inputs: str, padding: str) -> str:
    """A Scan of one fused product. ONNX Runtime's RNN operator takes two thirds longer."""
    kernel, recurrent, bias = weights

    def advance(body: Builder, state: str, projected: str) -> list[str]:
        state = body.Relu(body.Gemm(state, recurrent, projected))
        return [state, body.Identity(state)]

    projected = b.Add(b.Add(b.MatMul(inputs, kernel), bias), padding)
    zeros = b.Expand(np.float32(0), b.Shape(projected, start=1))
    return b.scan(advance, [zeros], [projected], backwards=[int(backwards)])[0]


def _bilstm(kernels: Any, biases: Any, b: Builder, inputs: str, lengths: str) -> str:
    units = biases.shape[1] // 4
    order = np.arange(4 * units).reshape(4, -1)[[0, 3, 1, 2]].ravel()  # ONNX's i, o, f, c
    kernels, biases = kernels.transpose(0, 2, 1)[:, order], biases[:, order]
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


def _sweep(
    kernel: Any, bottom_up: bool, is_lstm: bool, b: Builder, inputs: str, links: str, splits: str
) -> str:
    """A Loop over the levels, which gathers their states in a sequence."""
    units = len(kernel)
    no_node = np.zeros((1, units * (2 if is_lstm else 1)), np.float32)
    splits = b.Cast(splits, to=onnx.TensorProto.INT64)
    count = b.Sub(b.Size(splits), 1)

    body = b.nested()
    step, going, previous, done = (body.fresh() for _ in range(4))
    level = body.Sub(body.Sub(count, 1), step) if bottom_up else step
    bounds = [body.Gather(splits, body.Add(level, [offset])) for offset in (0, 1)]
    linked = body.Gather(previous, body.Slice(links, *bounds))  # [node, k, state]
    cell = _lstm_cell if is_lstm else _relu_cell
    hidden, states = cell(body, body.Slice(inputs, *bounds), linked, kernel)
    outputs = [
        body.Identity(going),
        body.Concat(no_node, states, axis=0),
        body.SequenceInsert(done, hidden, *[0] * bottom_up),
    ]
    kinds = ["bool", "matrix", "sequence"]
    graph = body.subgraph([step, going, previous, done], ["int64", *kinds], outputs, kinds)
    _, levels = b.nodes_of("Loop", 2, count, np.True_, no_node, b.SequenceEmpty(), body=graph)
    return b.ConcatFromSequence(levels, axis=0)


def _relu_cell(b: Builder, inputs: str, linked: str, kernel: Any) -> tuple[str, str]:
    hidden = b.Relu(b.Add(inputs, b.MatMul(b.ReduceSum(linked, [1], keepdims=0), kernel)))
    return hidden, hidden


def _lstm_cell(b: Builder, inputs: str, linked: str, kernel: Any) -> tuple[str, str]:
    hidden, memory = b.nodes_of("Split", 2, linked, axis=2, num_outputs=2)
    shares = b.nodes_of("Split", 4, inputs, axis=1, num_outputs=4)
    kernels = np.split(kernel, 4, axis=1)
    summed = b.ReduceSum(hidden, [1], keepdims=0)
    admit, emit, candidate = (b.Add(shares[i], b.MatMul(summed, kernels[i])) for i in range(3))
    keep = b.Sigmoid(b.Add(b.Unsqueeze(shares[3], [1]), b.MatMul(hidden, kernels[3])))
    kept = b.ReduceSum(b.Mul(keep, memory), [1], keepdims=0)
    memory = b.Add(b.Mul(b.Sigmoid(admit), b.Tanh(candidate)), kept)
    hidden = b.Mul(b.Sigmoid(emit), b.Tanh(memory))
    return hidden, b.Concat(hidden, memory, axis=1)
