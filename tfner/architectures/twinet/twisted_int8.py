"""Twinet's twisted block and its projection in ONNX, with every activation a byte.

A step of an RNN is one product, of its state beside its input. Sentences are reversed for the
backward RNNs, so padding always comes last and needs no mask, and two RNNs share each loop.
"""

from typing import NamedTuple

import keras
import numpy as np
from onnx import TensorProto

from tfner.architectures.twinet.twisted import TwistedRNN
from tfner.arrays import Array
from tfner.networks.layers.int8_products import BIAS_INPUTS, Dense, Grid
from tfner.networks.layers.onnx_builder import Builder

# The first RNNs' errors reach every layer. Reading their state twice adds a bit to its weights.
_FIRST_STATE_COPIES = 2


class _Signal(NamedTuple):
    """One layer's output over the samples, [token, units], and the grid that suits it."""

    values: Array
    grid: Grid

    @classmethod
    def of(cls, values: Array) -> "_Signal":
        return cls(values, Grid.of_relu(values))


class _Layer(NamedTuple):
    dense: Dense
    output: _Signal
    state_copies: int = 0

    def apply(self, b: Builder, values: str) -> str:
        return self.dense.to_relu_bytes(b, values, self.output.grid)


def emissions(
    block: TwistedRNN,
    projection: keras.layers.Dense,
    samples: list[Array],
    b: Builder,
    tokens: str,
    lengths: str,
) -> str:
    present = np.arange(samples[0].shape[1]) < samples[1][:, None]
    inputs = _Signal.of(samples[0][present])
    firsts = [_fit_rnn(rnn, inputs, present, _FIRST_STATE_COPIES) for rnn in block.rnns[::2]]
    middles = list(map(_fit_perceptron, block.perceptrons, (own.output for own in firsts)))
    seconds = [
        _fit_rnn(rnn, middle.output, present, 1)
        for rnn, middle in zip(block.rnns[1::2], middles, strict=True)
    ]
    outputs = [layer.output for layer in (firsts[0], seconds[0], firsts[1], seconds[1])]
    grid, values = Grid.joined(*(o.grid for o in outputs)), np.hstack([o.values for o in outputs])
    # Nothing after the projection evens out its errors, so a second product makes up for them.
    kernel, bias = projection.get_weights()
    coarse = Dense.fit(kernel, bias, grid, values)
    missing = kernel - coarse.weights * coarse.scales / grid.steps[:, None]
    fine = Dense.fit(missing, 0 * bias, grid, values)
    coarse = coarse._replace(bias=bias)

    lengths = b.Cast(lengths, to=TensorProto.INT64)
    steps = b.Transpose(inputs.grid.quantize(b, tokens), perm=[1, 0, 2])  # [time, batch, units]
    constants = b.Expand(BIAS_INPUTS, b.Concat(b.Shape(steps, end=2), [1], axis=0))

    def flipped(values: str) -> str:
        return b.ReverseSequence(values, lengths, time_axis=0, batch_axis=1)

    def biased(values: str) -> str:
        return b.Concat(values, constants, axis=2)

    steps = biased(steps)
    forward, backward = _recur(b, firsts, [steps, flipped(steps)])
    backward = flipped(backward)
    upper, lower = (
        m.apply(b, biased(x)) for m, x in zip(middles, (forward, backward), strict=True)
    )
    upper, lower = _recur(b, seconds, [biased(flipped(upper)), biased(lower)])
    states = b.Concat(forward, flipped(upper), backward, lower, axis=2)
    rows = b.Flatten(states, axis=2)
    sums = b.Add(coarse.to_floats(b, rows), fine.to_floats(b, rows))
    sums = b.Reshape(sums, b.Concat(b.Shape(states, end=2), [len(bias)], axis=0))
    return b.Transpose(sums, perm=[1, 0, 2])


def _recur(b: Builder, layers: list[_Layer], sequences: list[str]) -> list[str]:
    """The loop carries each state already joined to the next input, which saves a copy."""

    def advance(body: Builder, *inputs: str) -> list[str]:
        states = [layer.apply(body, joined) for layer, joined in zip(layers, inputs, strict=False)]
        pairs = zip(states, inputs[len(layers) :], strict=True)
        return [*(body.Concat(*[state] * copies, step, axis=1) for state, step in pairs), *states]

    def following(steps: str) -> str:
        return b.Concat(b.Slice(steps, [1], [1 << 31]), b.Slice(steps, [0], [1]), axis=0)

    units, copies = layers[0].output.values.shape[1], layers[0].state_copies
    starts = [b.Pad(b.Gather(steps, 0), [0, copies * units, 0, 0]) for steps in sequences]
    return b.scan(advance, starts, [following(steps) for steps in sequences])


def _fit_perceptron(layer: keras.layers.Dense, inputs: _Signal) -> _Layer:
    kernel, bias = layer.get_weights()
    output = _Signal.of(np.maximum(inputs.values @ kernel + bias, 0))
    return _Layer(Dense.fit(kernel, bias, inputs.grid, inputs.values), output)


def _fit_rnn(rnn: keras.layers.SimpleRNN, inputs: _Signal, present: Array, copies: int) -> _Layer:
    kernel, recurrent, bias = rnn.get_weights()
    before, after, projected = np.zeros((3, *present.shape, rnn.units), np.float32)
    projected[present] = inputs.values @ kernel + bias
    state = before[:, 0]
    for time in range(present.shape[1])[:: -1 if rnn.go_backwards else 1]:
        before[:, time] = state
        state = np.maximum(projected[:, time] + state @ recurrent, 0) * present[:, time, None]
        after[:, time] = state
    output = _Signal.of(after[present])
    grid = Grid.joined(*[output.grid] * copies, inputs.grid)
    values = np.hstack([*[before[present]] * copies, inputs.values])
    kernel = np.vstack([*[recurrent / copies] * copies, kernel])
    return _Layer(Dense.fit(kernel, bias, grid, values), output, copies)
