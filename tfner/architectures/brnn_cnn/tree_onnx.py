"""The tree layers in ONNX: a Loop over the levels, which gathers their states in a sequence."""

from collections.abc import Callable
from functools import reduce

import numpy as np
import onnx

from tfner.arrays import Array
from tfner.networks.layers.onnx_builder import Builder

Cell = Callable[[Builder, str, list[str], Array], tuple[str, str]]  # gives the output and state


def sweep(
    b: Builder,
    inputs: str,
    links: str,
    splits: str,
    *,
    cell: Cell,
    kernel: Array,
    state_size: int,
    link_count: int,
    bottom_up: bool,
) -> str:
    no_node = np.zeros((1, state_size), np.float32)
    splits = b.Unsqueeze(b.Cast(splits, to=onnx.TensorProto.INT64), [1])
    count = b.Sub(b.Size(splits), 1)
    levels = b.Range(b.Sub(count, 1), -1, -1) if bottom_up else b.Range(0, count, 1)
    edges = [b.Gather(splits, b.Add(levels, offset)) for offset in (0, 1)]
    columns = [b.Gather(links, column, axis=1) for column in range(link_count)]

    body = b.nested()
    step, going, previous, done = (body.fresh() for _ in range(4))
    bounds = [body.Gather(edge, step) for edge in edges]
    linked = [body.Gather(previous, body.Slice(column, *bounds)) for column in columns]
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


def relu_cell(b: Builder, inputs: str, linked: list[str], kernel: Array) -> tuple[str, str]:
    hidden = b.Relu(b.Gemm(reduce(b.Add, linked), kernel, inputs))
    return hidden, hidden


def lstm_cell(b: Builder, inputs: str, linked: list[str], kernel: Array) -> tuple[str, str]:
    halves = [b.nodes_of("Split", 2, state, axis=1, num_outputs=2) for state in linked]
    shares = b.nodes_of("Split", 4, inputs, axis=1, num_outputs=4)
    kernels = np.split(kernel, 4, axis=1)
    summed = reduce(b.Add, (hidden for hidden, _ in halves))
    input_gate, output_gate, candidate = (b.Gemm(summed, kernels[i], shares[i]) for i in range(3))
    kept = [
        b.Mul(b.Sigmoid(b.Gemm(hidden, kernels[3], shares[3])), memory) for hidden, memory in halves
    ]
    memory = reduce(b.Add, kept, b.Mul(b.Sigmoid(input_gate), b.Tanh(candidate)))
    hidden = b.Mul(b.Sigmoid(output_gate), b.Tanh(memory))
    return hidden, b.Concat(hidden, memory, axis=1)
