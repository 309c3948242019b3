"""Matrix products of bytes: unsigned inputs and signed weights, which CPUs multiply fastest."""

from typing import NamedTuple

import numpy as np

from tfner.arrays import Array
from tfner.networks.layers.onnx_builder import Builder

# A CPU without VNNI adds the products of two neighbouring weights in 16 bits, and saturates.
# 255 times this still fits, so such a CPU gives exactly the same sums.
LARGEST_PAIR = 128
# Constant inputs that carry a bias, since ONNX's product of bytes takes none. Each has a 0 before
# it, so that it is alone in its pair whether an odd or an even number of inputs comes first.
BIAS_INPUTS = np.array([0, 255, 0, 255, 0, 255, 0, 1], np.uint8)
_LARGEST_BIAS = 80_000  # in steps of a weight; safely under what those can carry
_HEADROOM = 1.2  # over the largest value in the samples
_DAMPING = 0.03  # how little the samples' correlations are trusted


class Grid(NamedTuple):
    """Fixed scales, one a channel: a byte stands for `(byte - zero) * step`."""

    steps: Array
    zeros: Array

    @classmethod
    def of_relu(cls, samples: Array) -> "Grid":
        """For `[sample, channel]` values that are never negative."""
        peaks = samples.max(axis=0)
        # A channel that the samples seldom wake may rise as high as any other.
        peaks = np.maximum(peaks, max(0.9 * np.median(peaks), 1e-6))
        return cls((_HEADROOM * peaks / 255).astype(np.float32), np.zeros(len(peaks), np.float32))

    @classmethod
    def of_tanh(cls, size: int) -> "Grid":
        return cls(np.full(size, 1 / 127, np.float32), np.full(size, 128, np.float32))

    @classmethod
    def joined(cls, *grids: "Grid") -> "Grid":
        return cls(*map(np.concatenate, zip(*grids, strict=True)))

    def quantize(self, b: Builder, values: str) -> str:
        zero = np.uint8(self.zeros[0])
        if (self.steps == self.steps[0]).all():
            return b.QuantizeLinear(values, self.steps[0], zero)
        # ONNX Runtime is slow with a scale for each place on the last axis.
        return b.QuantizeLinear(b.Mul(values, 1 / self.steps), np.float32(1), zero)


class Dense(NamedTuple):
    """`(bytes @ weights) * scales + bias`."""

    weights: Array
    scales: Array
    bias: Array

    @classmethod
    def fit(cls, kernel: Array, bias: Array, grid: Grid, samples: Array) -> "Dense":
        """Stands for `x @ kernel + bias`, where x lies on the grid and is like the samples."""
        kernel = kernel * grid.steps[:, None]  # [input, output], for inputs counted in steps
        scales = np.maximum(column_scales(kernel), np.abs(bias) / _LARGEST_BIAS)  # [output]
        in_steps = samples / grid.steps  # [sample, input]
        means = in_steps.mean(axis=0)
        weights = round_weights(kernel / scales, in_steps - means)
        rounded = weights * scales
        # The bias takes up the mean error of the rounding, and the inputs' zero points.
        return cls(weights, scales, bias + means @ (kernel - rounded) - grid.zeros @ rounded)

    def to_floats(self, b: Builder, values: str) -> str:
        """Of `[row, channel]` bytes. ONNX Runtime fuses these four into one integer product."""
        zeros = np.zeros(len(self.scales), np.int8)
        return b.Gemm(
            b.DequantizeLinear(values, np.float32(1), np.uint8(0)),
            b.DequantizeLinear(self.weights, self.scales, zeros, axis=1),
            b.DequantizeLinear(np.int32(np.rint(self.bias / self.scales)), self.scales, axis=0),
        )

    def to_relu_bytes(self, b: Builder, values: str, grid: Grid) -> str:
        """`values` end in BIAS_INPUTS. Saturating at 0 is the ReLU."""
        weights = np.concatenate([self.weights, _bias_rows(self.bias / self.scales)])
        one, zero = np.float32(1), np.uint8(0)
        scales, zeros = self.scales / grid.steps, np.zeros(len(self.scales), np.int8)
        return b.QLinearMatMul(values, one, zero, weights, scales, zeros, one, zero)


def _bias_rows(bias: Array) -> Array:
    """[bias input, output]: weights whose products with BIAS_INPUTS add up to the bias."""
    rows = np.zeros((len(BIAS_INPUTS), len(bias)), np.int8)
    for place in np.flatnonzero(BIAS_INPUTS):
        remaining = bias - BIAS_INPUTS.astype(int) @ rows
        rows[place] = np.rint(remaining / BIAS_INPUTS[place]).clip(-127, 127)
    return rows


def column_scales(kernel: Array) -> Array:
    """[output]: the least step at which each weight fits a byte, and no pair is too large."""
    pairs = np.abs(kernel[:-1:2] + kernel[1::2]).max(axis=0, initial=0) / LARGEST_PAIR
    scales = np.maximum(np.abs(kernel).max(axis=0) / 127, pairs)
    return np.asarray(np.maximum(scales, 1e-30), np.float32)


def round_weights(kernel: Array, samples: Array | None = None) -> Array:
    """Rounds an [input, output] kernel a row at a time, keeping each pair within LARGEST_PAIR.

    With samples of the input, later rows make up for each row's error (Frantar et al., 2023).
    """
    kernel = kernel.astype(np.float64)
    shares = None if samples is None else _error_shares(samples)
    weights = np.zeros(kernel.shape, np.int8)
    for row, wanted in enumerate(kernel):
        partner = weights[row - 1].astype(int) if row % 2 else 0
        in_pair = np.rint(wanted).clip(-LARGEST_PAIR - partner, LARGEST_PAIR - partner)
        weights[row] = in_pair.clip(-127, 127)
        if shares is not None:
            kernel[row + 1 :] -= np.outer(shares[row, row + 1 :], wanted - weights[row])
    return weights


def _error_shares(samples: Array) -> Array:
    """[row, later row]: how much of a row's error each later one takes, by their correlation."""
    moments = (samples.T @ samples).astype(np.float64)
    moments += (_DAMPING * np.diag(moments).mean() + 1e-6) * np.eye(len(moments))
    factor = np.linalg.cholesky(np.linalg.inv(moments)).T
    return factor / np.diag(factor)[:, None]
