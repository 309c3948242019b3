"""`CRF.decode` in ONNX, with as few operators a step as will do: each costs a microsecond.

One more tag stands for all that lies outside the sentence. Its transitions are the start and end
scores, so the loops need no mask. The scores need the marginals, and in most sentences those prove
which path is best, so the Viterbi algorithm runs only on the others.
"""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto

from tfner.arrays import Array
from tfner.networks.layers.onnx_builder import END, Builder

_FORBIDDEN = np.float32(-1e9)
_FLOOR = np.float32(1e-15)  # its square is still a normal float32; subnormal ones are slow
_CLEAR_OF_FLOOR = np.float32(1e-10)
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
    likelihoods = b.Add(b.Softmax(steps), _FLOOR)  # [time + 1, batch, tag]
    alpha, beta = _messages(crf, b, likelihoods)
    ahead = b.LpNormalization(b.Mul(likelihoods, beta), p=1)
    marginals = b.LpNormalization(b.Mul(alpha, ahead), p=1)
    path = _best_path(crf, b, steps, likelihoods, marginals)  # [time + 1, batch]
    scores = _span_scores(crf, b, path, marginals, beta, ahead)
    tags = b.Cast(b.Slice(path, [0], [-1]), to=TensorProto.FLOAT)
    both = b.Concat(b.Unsqueeze(tags, [0]), b.Unsqueeze(scores, [0]), axis=0)
    return b.Transpose(b.Mul(both, present), perm=[0, 2, 1])


def _messages(crf: Tables, b: Builder, likelihoods: str) -> tuple[str, str]:
    """What reaches each step from before it and from after it. One loop runs both ways."""
    outside = np.eye(len(crf.transitions), dtype=np.float32)[-1]

    def flipped(values: str) -> str:
        return b.Slice(values, [-1], [-END], [0], [-1])

    def advance(body: Builder, state: str, own: str) -> list[str]:  # both [way, batch, tag]
        reached = body.MatMul(state, np.stack([crf.weights, crf.weights.T]))
        return [body.LpNormalization(body.Mul(reached, own), p=1), reached]

    one_way = b.Unsqueeze(likelihoods, [1])
    both_ways = b.Concat(one_way, flipped(one_way), axis=1)
    (reached,) = b.scan(advance, [b.Expand(outside, b.Shape(both_ways, start=1))], [both_ways])
    return b.Gather(reached, 0, axis=1), flipped(b.Gather(reached, 1, axis=1))


def _best_path(crf: Tables, b: Builder, steps: str, likelihoods: str, marginals: str) -> str:
    """If the doubts about its tags add up to under a half, a path outweighs all the others."""
    guess = b.ArgMax(marginals, axis=2)
    doubts = b.Sub(_ONE, b.GatherElements(marginals, guess, axis=2))
    floored = b.Div(_CLEAR_OF_FLOOR, b.GatherElements(likelihoods, guess, axis=2))
    is_proven = b.Less(b.ReduceSum(b.Add(doubts, floored), [0, 2], keepdims=0), np.float32(0.49))
    unproven = b.NonZero(b.Not(is_proven))  # [1, sentence]
    path = b.Squeeze(guess, [2])

    def searched(body: Builder) -> str:
        found = _viterbi(crf, body, body.Gather(steps, body.Squeeze(unproven, [0]), axis=1))
        return body.ScatterElements(path, body.Expand(unproven, body.Shape(found)), found, axis=1)

    return b.only_if(b.Greater(b.Size(unproven), 0), searched, path)


def _viterbi(crf: Tables, b: Builder, steps: str) -> str:
    count = len(crf.transitions)
    batch = b.Shape(steps, start=1, end=2)
    before = np.where(np.arange(count) < count - 1, _FORBIDDEN, np.float32(0))

    def advance(body: Builder, best: str, score: str) -> list[str]:  # best is [batch, from, 1]
        reached = body.ReduceMax(body.Add(best, crf.transitions), [1], keepdims=0)
        best = body.Add(reached, score)
        return [body.Unsqueeze(best, [2]), best]

    def retreat(body: Builder, tag: str, best: str) -> list[str]:
        arriving = body.Gather(np.ascontiguousarray(crf.transitions.T), tag)
        tag = body.ArgMax(body.Add(best, arriving), axis=1, keepdims=0)
        return [tag, body.Identity(tag)]

    start = b.Unsqueeze(b.Expand(before, b.Shape(steps, start=1)), [2])
    (bests,) = b.scan(advance, [start], [b.Sub(steps, b.ReduceMax(steps, [2]))])
    return b.scan(retreat, [b.Expand([count - 1], batch)], [bests], backwards=True)[0]


def _span_scores(crf: Tables, b: Builder, path: str, marginals: str, beta: str, ahead: str) -> str:
    """A step's marginal, times the chance that its span goes on and ends as the path's does."""
    tags, next_tags = b.Slice(path, [0], [-1]), b.Slice(path, [1], [END])
    places = b.Unsqueeze(tags, [2])

    def on_path(values: str) -> str:
        return b.Squeeze(b.GatherElements(values, places, axis=2), [2])

    carried_on = b.MatMul(b.Slice(ahead, [1], [END]), (crf.weights * crf.continues).T)
    marginal, goes_on = on_path(marginals), b.Div(on_path(carried_on), on_path(beta))
    joined = b.Gather(crf.continues.ravel(), b.Add(b.Mul(tags, len(crf.continues)), next_tags))
    ends = b.Sub(_ONE, joined)
    logs = b.Log(b.Max(b.Abs(b.Sub(ends, goes_on)), _FLOOR))

    # The sum from a step to its span's end: all that follows, less all that follows the span.
    later = b.CumSum(logs, 0, reverse=1, exclusive=1)
    spans = b.Cast(b.CumSum(ends, 0, exclusive=1), to=TensorProto.INT64)
    after = b.ScatterElements(b.Sub(ends, ends), spans, b.Mul(later, ends), reduction="add")
    tails = b.Exp(b.Add(logs, b.Sub(later, b.GatherElements(after, spans))))
    return b.Min(b.Mul(marginal, tails), _ONE)
