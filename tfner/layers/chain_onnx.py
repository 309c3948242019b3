"""`CRF.decode` in ONNX, with as few operators a step as will do: each costs a microsecond.

One more tag stands for all that lies outside the sentence. Its transitions are the start and end
scores, so the loops need no mask.
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from tfner.features import Array
from tfner.layers.onnx_builder import Builder

_FORBIDDEN = np.float32(-1e9)
_FLOOR = np.float32(1e-15)  # its square is still a normal float32; subnormal ones are slow
_ONE = np.float32(1)


class Tables(NamedTuple):
    """`[from, to]`, with the outside tag last."""

    transitions: Array
    continues: Array

    @property
    def weights(self) -> Array:
        return np.exp(self.transitions - self.transitions.max())


def tables(transitions: Array, start: Array, end: Array, continues: Array) -> Tables:
    framed = np.block([[transitions, end[:, None]], [start, np.zeros(1)]])
    return Tables(framed.astype(np.float32), np.pad(continues, (0, 1)))


def decode(crf: Tables, b: Builder, emissions: str, mask: str) -> str:
    """`[2, batch, time]`: the tags, as floats, and their scores. Padding must come last."""
    count = len(crf.transitions)
    outside = np.eye(count, dtype=np.float32)[-1]
    steps = b.Pad(b.Transpose(emissions, perm=[1, 0, 2]), [0, 0, 0, 1, 0, 1], _FORBIDDEN)
    present = b.Cast(b.Transpose(mask), to=TensorProto.FLOAT)  # [time, batch]
    inside = b.Pad(b.Unsqueeze(present, [2]), [0, 0, 0, 1, 0, 0])
    steps = b.Add(b.Mul(steps, inside), b.Mul(b.Sub(_ONE, inside), _FORBIDDEN * (1 - outside)))
    path = _best_path(crf, b, steps)  # [time + 1, batch]
    scores = _span_scores(crf, b, path, *_messages(crf, b, steps))
    tags = b.Cast(b.Slice(path, [0], [-1]), to=TensorProto.FLOAT)
    both = b.Concat(b.Unsqueeze(tags, [0]), b.Unsqueeze(scores, [0]), axis=0)
    return b.Transpose(b.Mul(both, present), perm=[0, 2, 1])


def _best_path(crf: Tables, b: Builder, steps: str) -> str:
    count = len(crf.transitions)
    batch = b.Shape(steps, start=1, end=2)
    # The batch is the last axis, so that each sum and maximum runs along memory.
    columns = b.Transpose(b.Sub(steps, b.ReduceMax(steps, [2])), perm=[0, 2, 1])
    before = np.where(np.arange(count) < count - 1, _FORBIDDEN, np.float32(0))[:, None, None]

    def advance(body: Builder, best: str, score: str) -> list[str]:
        reached = body.ReduceMax(body.Add(best, crf.transitions[:, :, None]), [0], keepdims=0)
        best = body.Add(reached, score)
        return [body.Unsqueeze(best, [1]), best]

    (bests,) = b.scan(advance, [b.Expand(before, batch)], [columns])

    def retreat(body: Builder, tag: str, best: str) -> list[str]:
        arriving = body.Gather(np.ascontiguousarray(crf.transitions.T), tag)
        tag = body.ArgMax(body.Add(best, arriving), axis=1, keepdims=0)
        return [tag, body.Identity(tag)]

    rows = b.Transpose(bests, perm=[0, 2, 1])
    last = b.Expand([count - 1], batch)
    return b.scan(retreat, [last], [rows], backwards=[1], kind=TensorProto.INT64)[0]


def _messages(crf: Tables, b: Builder, steps: str) -> list[str]:
    """Forward and backward probabilities, each with its step's own emission and summing to 1."""
    likelihoods = b.Add(b.Softmax(steps), _FLOOR)
    outside = np.eye(len(crf.transitions), dtype=np.float32)[-1]
    start = b.Expand(outside, b.Shape(steps, start=1))

    def advance(body: Builder, *inputs: str) -> list[str]:
        states = [
            body.LpNormalization(body.Mul(body.MatMul(state, weights), own), p=1)
            for state, own, weights in zip(
                inputs[:2], inputs[2:], (crf.weights, crf.weights.T), strict=True
            )
        ]
        return [*states, *map(body.Identity, states)]

    return b.scan(advance, [start, start], [likelihoods, likelihoods], backwards=[0, 1])


def _span_scores(crf: Tables, b: Builder, path: str, forward: str, backward: str) -> str:
    """A step's marginal, times the chance that its span goes on and ends as the path's does."""
    tags, next_tags = b.Slice(path, [0], [-1]), b.Slice(path, [1], [1 << 31])
    ahead = b.Slice(backward, [1], [1 << 31])
    beta = b.MatMul(ahead, crf.weights.T)
    places = b.Unsqueeze(tags, [2])

    def on_path(values: str) -> str:
        return b.Squeeze(b.GatherElements(values, places, axis=2), [2])

    marginal = on_path(b.LpNormalization(b.Mul(b.Slice(forward, [0], [-1]), beta), p=1))
    goes_on = b.Div(on_path(b.MatMul(ahead, (crf.weights * crf.continues).T)), on_path(beta))
    joined = b.Gather(crf.continues.ravel(), b.Add(b.Mul(tags, len(crf.continues)), next_tags))
    ends = b.Sub(_ONE, joined)
    logs = b.Log(b.Max(b.Abs(b.Sub(ends, goes_on)), _FLOOR))

    # The sum from a step to its span's end: all that follows, less all that follows the span.
    later = b.CumSum(logs, 0, reverse=1, exclusive=1)
    spans = b.Cast(b.CumSum(ends, 0, exclusive=1), to=TensorProto.INT64)
    after = b.ScatterElements(b.Sub(ends, ends), spans, b.Mul(later, ends), reduction="add")
    tails = b.Exp(b.Add(logs, b.Sub(later, b.GatherElements(after, spans))))
    return b.Min(b.Mul(marginal, tails), _ONE)
