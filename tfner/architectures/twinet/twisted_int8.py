"""Twinet's twisted block and its projection in ONNX, with every activation a byte.

A step of an RNN is one product, of its state beside its input. Sentences are reversed for the
backward RNNs, so padding always comes last and needs no mask, and two RNNs share each loop.
The `_fit` functions choose a layer's bytes on sample sentences, and the others write the graph.
"""

from typing import NamedTuple

import keras
import numpy as np
from onnx import TensorProto

from tfner.architectures.twinet.twisted import TwistedRNN
from tfner.arrays import Array
from tfner.networks.layers.int8_products import BIAS_INPUTS, Dense, Grid
from tfner.networks.layers.onnx_builder import END, Builder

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
    state_copies: int = 0  # of an RNN, which reads [state, ..., state, input]

    def apply(self, b: Builder, values: str) -> str:
        """From bytes that end in BIAS_INPUTS to bytes."""
        return self.dense.to_relu_bytes(b, values, self.output.grid)


class _Branch(NamedTuple):
    first: _Layer
    perceptron: _Layer
    second: _Layer


def emissions(
    block: TwistedRNN,
    projection: keras.layers.Dense,
    samples: list[Array],
    b: Builder,
    tokens: str,
    lengths: str,
) -> str:
    """From float `tokens`, [sentence, token, units], to float [sentence, token, tag]."""
    sample_tokens, sample_lengths, _ = samples
    present = np.arange(sample_tokens.shape[1]) < sample_lengths[:, None]
    inputs = _Signal.of(sample_tokens[present])
    upper, lower = (_fit_branch(block, number, inputs, present) for number in range(2))
    outputs = [layer.output for own in (upper, lower) for layer in (own.first, own.second)]

    steps = b.Transpose(inputs.grid.quantize(b, tokens), perm=[1, 0, 2])  # [time, batch, units]
    states = _run_branches(b, upper, lower, steps, b.Cast(lengths, to=TensorProto.INT64))
    return b.Transpose(_project(b, projection, outputs, states), perm=[1, 0, 2])


def _run_branches(b: Builder, upper: _Branch, lower: _Branch, steps: str, lengths: str) -> str:
    """The four RNNs' states, [time, batch, 4 * units]. The upper branch runs forward first."""
    bias_inputs = b.Expand(BIAS_INPUTS, b.Concat(b.Shape(steps, end=2), [1], axis=0))

    def biased(values: str) -> str:
        return b.Concat(values, bias_inputs, axis=2)

    def flipped(values: str) -> str:
        return b.ReverseSequence(values, lengths, time_axis=0, batch_axis=1)

    inputs = biased(steps)
    upper_first, lower_first = _recur(b, [upper.first, lower.first], [inputs, flipped(inputs)])
    lower_first = flipped(lower_first)
    upper_middle = upper.perceptron.apply(b, biased(upper_first))
    lower_middle = lower.perceptron.apply(b, biased(lower_first))
    middles = [biased(flipped(upper_middle)), biased(lower_middle)]
    upper_second, lower_second = _recur(b, [upper.second, lower.second], middles)
    return b.Concat(upper_first, flipped(upper_second), lower_first, lower_second, axis=2)


def _recur(b: Builder, rnns: list[_Layer], sequences: list[str]) -> list[str]:
    """Runs each RNN forward over its sequence, in one loop. Gives [time, batch, units] for each.

    The loop carries each state already joined to the next input, which saves a copy. So it starts
    from zeros beside the first input, and reads the sequences one step ahead.
    """
    units, copies = rnns[0].output.values.shape[1], rnns[0].state_copies

    def advance(body: Builder, *values: str) -> list[str]:
        carried, next_inputs = values[: len(rnns)], values[len(rnns) :]
        states = [rnn.apply(body, joined) for rnn, joined in zip(rnns, carried, strict=True)]
        pairs = zip(states, next_inputs, strict=True)
        return [*(body.Concat(*[state] * copies, step, axis=1) for state, step in pairs), *states]

    starts = [b.Pad(b.Gather(steps, 0), [0, copies * units, 0, 0]) for steps in sequences]
    ahead = [b.Concat(b.Slice(s, [1], [END]), b.Slice(s, [0], [1]), axis=0) for s in sequences]
    return b.scan(advance, starts, ahead)


def _project(b: Builder, layer: keras.layers.Dense, signals: list[_Signal], states: str) -> str:
    """[time, batch, tag]. No later layer evens out its errors, so a second product mends them."""
    grid = Grid.joined(*(signal.grid for signal in signals))
    values = np.hstack([signal.values for signal in signals])
    kernel, bias = layer.get_weights()
    coarse = Dense.fit(kernel, bias, grid, values)._replace(bias=bias)
    error = kernel - coarse.weights * coarse.scales / grid.steps[:, None]
    fine = Dense.fit(error, np.zeros_like(bias), grid, values)
    rows = b.Flatten(states, axis=2)  # [time * batch, 4 * units]
    sums = b.Add(coarse.to_floats(b, rows), fine.to_floats(b, rows))
    return b.Reshape(sums, b.Concat(b.Shape(states, end=2), [len(bias)], axis=0))


def _fit_branch(block: TwistedRNN, number: int, inputs: _Signal, present: Array) -> _Branch:
    first = _fit_rnn(block.rnns[2 * number], inputs, present, _FIRST_STATE_COPIES)
    perceptron = _fit_perceptron(block.perceptrons[number], first.output)
    second = _fit_rnn(block.rnns[2 * number + 1], perceptron.output, present, copies=1)
    return _Branch(first, perceptron, second)


def _fit_perceptron(layer: keras.layers.Dense, inputs: _Signal) -> _Layer:
    kernel, bias = layer.get_weights()
    output = _Signal.of(np.maximum(inputs.values @ kernel + bias, 0))
    return _Layer(Dense.fit(kernel, bias, inputs.grid, inputs.values), output)


def _fit_rnn(rnn: keras.layers.SimpleRNN, inputs: _Signal, present: Array, copies: int) -> _Layer:
    """A step is a dense layer, from the state before it and its input to the state after it."""
    kernel, recurrent, bias = rnn.get_weights()
    before, after, projected = np.zeros((3, *present.shape, rnn.units), np.float32)
    projected[present] = inputs.values @ kernel + bias  # [sentence, token, units]
    state = before[:, 0]
    for time in range(present.shape[1])[:: -1 if rnn.go_backwards else 1]:
        before[:, time] = state
        state = np.maximum(projected[:, time] + state @ recurrent, 0) * present[:, time, None]
        after[:, time] = state

    output = _Signal.of(after[present])
    grid = Grid.joined(*[output.grid] * copies, inputs.grid)
    values = np.hstack([*[before[present]] * copies, inputs.values])
    joined_kernel = np.vstack([*[recurrent / copies] * copies, kernel])
    return _Layer(Dense.fit(joined_kernel, bias, grid, values), output, copies)
