"""A bidirectional LSTM in ONNX, with products of bytes. Its gates and memory stay float32.

ONNX Runtime's own int8 LSTM takes its scales from the whole batch.
"""

import numpy as np
from onnx import TensorProto

from tfner.arrays import Array
from tfner.networks.layers.int8_products import Dense, Grid
from tfner.networks.layers.onnx_builder import Builder


def states(
    kernels: Array, biases: Array, samples: list[Array], b: Builder, inputs: str, lengths: str
) -> str:
    """From [sentence, token, features], of a ReLU or an LSTM, to [sentence, token, 2 * units]."""
    input_grid, (forward, backward) = _fit(kernels, biases, samples)
    lengths = b.Cast(lengths, to=TensorProto.INT64)

    def flipped(values: str) -> str:
        return b.ReverseSequence(values, lengths, time_axis=0, batch_axis=1)

    steps = b.Transpose(input_grid.quantize(b, inputs), perm=[1, 0, 2])  # [time, batch, features]
    both = _recur(b, forward, steps), flipped(_recur(b, backward, flipped(steps)))
    return b.Transpose(b.Concat(*both, axis=2), perm=[1, 0, 2])


def _fit(kernels: Array, biases: Array, samples: list[Array]) -> tuple[Grid, list[Dense]]:
    """The inputs' grid, and for each direction the layer from [input, state] to the gates."""
    inputs, lengths, outputs = samples
    present = np.arange(inputs.shape[1]) < lengths[:, None]
    values, units = inputs[present], biases.shape[1] // 4
    input_grid = Grid.of_relu(values) if values.min() >= 0 else Grid.of_tanh(values.shape[1])
    grid = Grid.joined(input_grid, Grid.of_tanh(units))
    framed = np.pad(outputs, [(0, 0), (1, 1), (0, 0)])
    previous_states = framed[:, :-2, :units], framed[:, 2:, units:]
    return input_grid, [
        Dense.fit(kernel, bias, grid, np.hstack([values, previous[present]]))
        for kernel, bias, previous in zip(kernels, biases, previous_states, strict=True)
    ]


def _recur(b: Builder, layer: Dense, steps: str) -> str:
    """Runs forward over bytes. Gives float states, [time, batch, units]."""
    units = len(layer.bias) // 4
    state_grid = Grid.of_tanh(units)

    def advance(body: Builder, hidden: str, memory: str, step: str) -> list[str]:
        sums = layer.to_floats(body, body.Concat(step, hidden, axis=1))  # [batch, 4 * units]
        shares = body.nodes_of("Split", 4, sums, axis=1, num_outputs=4)
        input_gate, forget_gate, output_gate = (body.Sigmoid(shares[n]) for n in (0, 1, 3))
        memory = body.Add(body.Mul(input_gate, body.Tanh(shares[2])), body.Mul(forget_gate, memory))
        hidden = body.Mul(output_gate, body.Tanh(memory))
        return [state_grid.quantize(body, hidden), memory, hidden]

    zeros = b.Expand(0.0, b.Concat(b.Shape(steps, start=1, end=2), [units], axis=0))
    return b.scan(advance, [state_grid.quantize(b, zeros), zeros], [steps])[0]
