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
    """The inputs come from a ReLU or from another LSTM."""
    sample_inputs, sample_lengths, sample_states = samples
    present = np.arange(sample_inputs.shape[1]) < sample_lengths[:, None]
    values, units = sample_inputs[present], biases.shape[1] // 4
    input_grid = Grid.of_relu(values) if values.min() >= 0 else Grid.of_tanh(values.shape[1])
    state_grid = Grid.of_tanh(units)
    framed = np.pad(sample_states, [(0, 0), (1, 1), (0, 0)])
    previous = framed[:, :-2, :units], framed[:, 2:, units:]
    grid = Grid.joined(input_grid, state_grid)
    layers = [
        Dense.fit(kernel, bias, grid, np.hstack([values, before[present]]))
        for kernel, bias, before in zip(kernels, biases, previous, strict=True)
    ]

    def one_way(layer: Dense, steps: str) -> str:
        def advance(body: Builder, hidden: str, memory: str, step: str) -> list[str]:
            sums = layer.to_floats(body, body.Concat(step, hidden, axis=1))
            shares = body.nodes_of("Split", 4, sums, axis=1, num_outputs=4)
            input_gate, forget_gate, output_gate = (body.Sigmoid(shares[n]) for n in (0, 1, 3))
            memory = body.Add(
                body.Mul(input_gate, body.Tanh(shares[2])), body.Mul(forget_gate, memory)
            )
            hidden = body.Mul(output_gate, body.Tanh(memory))
            return [state_grid.quantize(body, hidden), memory, hidden]

        return b.scan(advance, [state_grid.quantize(b, zeros), zeros], [steps])[0]

    def flipped(values: str) -> str:
        return b.ReverseSequence(values, lengths, time_axis=0, batch_axis=1)

    lengths = b.Cast(lengths, to=TensorProto.INT64)
    zeros = b.Expand(np.zeros((1, units), np.float32), b.Concat(b.Shape(lengths), [1], axis=0))
    steps = b.Transpose(input_grid.quantize(b, inputs), perm=[1, 0, 2])  # [time, batch, features]
    both = one_way(layers[0], steps), flipped(one_way(layers[1], flipped(steps)))
    return b.Transpose(b.Concat(*both, axis=2), perm=[1, 0, 2])
