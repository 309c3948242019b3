"""The tree layers in ONNX: a Loop over the levels, which gathers their states in a sequence."""

from collections.abc import Callable

import numpy as np
import onnx

from tfner.features import Array
from tfner.layers.onnx_builder import Builder

Cell = Callable[[Builder, str, str, Array], tuple[str, str]]  # gives the output and the state


def sweep(
    b: Builder,
    inputs: str,
    links: str,
    splits: str,
    *,
    cell: Cell,
    kernel: Array,
    state_size: int,
    bottom_up: bool,
) -> str:
    no_node = np.zeros((1, state_size), np.float32)
    splits = b.Cast(splits, to=onnx.TensorProto.INT64)
    count = b.Sub(b.Size(splits), 1)

    body = b.nested()
    step, going, previous, done = (body.fresh() for _ in range(4))
    level = body.Sub(body.Sub(count, 1), step) if bottom_up else step
    bounds = [body.Gather(splits, body.Add(level, [offset])) for offset in (0, 1)]
    linked = body.Gather(previous, body.Slice(links, *bounds))  # [node, k, state]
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


def relu_cell(b: Builder, inputs: str, linked: str, kernel: Array) -> tuple[str, str]:
    hidden = b.Relu(b.Add(inputs, b.MatMul(b.ReduceSum(linked, [1], keepdims=0), kernel)))
    return hidden, hidden


def lstm_cell(b: Builder, inputs: str, linked: str, kernel: Array) -> tuple[str, str]:
    hidden, memory = b.nodes_of("Split", 2, linked, axis=2, num_outputs=2)
    shares = b.nodes_of("Split", 4, inputs, axis=1, num_outputs=4)
    kernels = np.split(kernel, 4, axis=1)
    summed = b.ReduceSum(hidden, [1], keepdims=0)
    input_gate, output_gate, candidate = (
        b.Add(shares[i], b.MatMul(summed, kernels[i])) for i in range(3)
    )
    forget_gate = b.Sigmoid(b.Add(b.Unsqueeze(shares[3], [1]), b.MatMul(hidden, kernels[3])))
    kept = b.ReduceSum(b.Mul(forget_gate, memory), [1], keepdims=0)
    memory = b.Add(b.Mul(b.Sigmoid(input_gate), b.Tanh(candidate)), kept)
    hidden = b.Mul(b.Sigmoid(output_gate), b.Tanh(memory))
    return hidden, b.Concat(hidden, memory, axis=1)
