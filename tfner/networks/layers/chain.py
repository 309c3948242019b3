"""Dynamic programming over a chain of tags.

`scores` is [batch, time, tag], `transitions` is [from, to] and `mask` is [batch, time].
"""

from typing import Any

import tensorflow as tf

# Sums of probabilities are matrix products. The floor keeps their logarithms finite.
_FLOOR = 1e-36


def _by_time(scores: tf.Tensor, mask: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Scores as [time, batch, tag], and [time, batch, 1]: whether a transition leads to a step."""
    linked = mask & (tf.cumsum(tf.cast(mask, tf.int32), axis=1) > 1)
    return tf.transpose(scores, [1, 0, 2]), tf.transpose(linked)[..., None]


def _one_more(*tensors: tf.Tensor) -> list[tf.Tensor]:
    """Adds a masked step, so that the loops run even if every row is empty."""
    return [tf.pad(t, [[0, 0], [0, 1], [0, 0]][: len(t.shape)]) for t in tensors]


def _peak(values: tf.Tensor) -> tf.Tensor:
    return tf.reduce_max(values, axis=-1, keepdims=True)


def _previous_present(values: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """[batch, time]: the value at the last unmasked step before each, where there is one."""
    present_first = tf.argsort(tf.cast(~mask, tf.int32), axis=1, stable=True)
    ranks = tf.maximum(tf.cumsum(tf.cast(mask, tf.int32), axis=1, exclusive=True) - 1, 0)
    return tf.gather(values, tf.gather(present_first, ranks, batch_dims=1), batch_dims=1)


def log_likelihood(
    scores: tf.Tensor, transitions: tf.Tensor, mask: tf.Tensor, tags: tf.Tensor
) -> tf.Tensor:
    scores, mask, tags = _one_more(scores, mask, tf.where(mask, tags, 0))
    steps, linked = _by_time(scores, mask)
    # In float64, a tag may lie 700 nats below the best before the product loses it.
    steps = tf.cast(steps, tf.float64)
    shift = tf.stop_gradient(tf.reduce_max(tf.cast(transitions, tf.float64)))
    weights = tf.exp(tf.cast(transitions, tf.float64) - shift)

    def advance(alpha: tf.Tensor, step: Any) -> tf.Tensor:  # alpha is [batch, tag]
        score, link = step
        peak = tf.stop_gradient(_peak(alpha))
        reached = tf.math.log(tf.exp(alpha - peak) @ weights + 1e-300) + peak + shift
        return tf.where(link, reached, alpha) + score

    alphas = tf.scan(advance, (steps, linked), tf.zeros_like(steps[0]))  # [time, batch, tag]
    previous_tags = tf.transpose(_previous_present(tags, mask))  # [time, batch]
    gold = tf.one_hot(tf.transpose(tags), scores.shape[-1], dtype=tf.float64)
    moves = tf.gather(tf.cast(transitions, tf.float64), previous_tags)
    path = tf.reduce_sum(gold * (steps + tf.where(linked, moves, tf.zeros_like(moves))), [0, 2])
    likelihood = tf.cast(path - tf.reduce_logsumexp(alphas[-1], axis=-1), tf.float32)
    return tf.where(tf.reduce_any(mask, axis=1), likelihood, 0.0)


def decode(
    scores: tf.Tensor, transitions: tf.Tensor, mask: tf.Tensor, continues: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """The best path, and at each step the probability of the path from there to its span's end.

    `continues[a, b]` is 1 where tag b carries on the span of tag a.
    """
    steps, linked = _by_time(*_one_more(scores, mask))
    length = tf.shape(steps)[0]
    weights = tf.exp(transitions - tf.reduce_max(transitions))
    arriving = tf.transpose(transitions)  # [to, from]

    # Every state is shifted to a peak of 0 at each step, so long sentences keep their precision.
    def forward(time: Any, best: Any, alpha: Any, bests: Any, alphas: Any) -> Any:
        score, link = tf.gather(steps, time), tf.gather(linked, time)
        best = tf.where(link, tf.reduce_max(tf.expand_dims(best, 2) + transitions, 1), best) + score
        alpha = tf.where(link, tf.math.log(tf.exp(alpha) @ weights + _FLOOR), alpha) + score
        best, alpha = best - _peak(best), alpha - _peak(alpha)
        return time + 1, best, alpha, bests.write(time, best), alphas.write(time, alpha)

    zeros = tf.zeros_like(steps[0])
    _, last, _, bests, alphas = tf.while_loop(
        lambda time, *_: time < length,
        forward,
        (0, zeros, zeros, tf.TensorArray(tf.float32, length), tf.TensorArray(tf.float32, length)),
    )
    bests, alphas = bests.stack(), alphas.stack()
    # The backward pass reads each step with the one after it. The last has none.
    bests = tf.reverse(bests, [0])
    next_steps = tf.reverse(tf.concat([steps[1:], steps[:1]], 0), [0])
    next_linked = tf.reverse(tf.concat([linked[1:], linked[:1]], 0), [0])

    def backward(time: Any, tag: Any, beta: Any, path: Any, betas: Any) -> Any:
        link = tf.gather(next_linked, time)
        choice = tf.argmax(tf.gather(bests, time) + tf.gather(arriving, tag), 1, tf.int32)
        tag = tf.where(tf.squeeze(link, 1), choice, tag)
        ahead = beta + tf.gather(next_steps, time)
        ahead = tf.exp(ahead - _peak(ahead))
        beta = tf.where(link, tf.math.log(ahead @ tf.transpose(weights) + _FLOOR), beta)
        return time + 1, tag, beta, path.write(time, tag), betas.write(time, beta)

    _, _, _, path, betas = tf.while_loop(
        lambda time, *_: time < length,
        backward,
        (
            0,
            tf.argmax(last, 1, tf.int32),
            zeros,
            tf.TensorArray(tf.int32, length),
            tf.TensorArray(tf.float32, length),
        ),
    )
    path, betas = path.stack(), betas.stack()  # still in reverse
    marginals = tf.nn.softmax(tf.reverse(alphas, [0]) + betas)
    on_path = tf.gather(tf.eye(scores.shape[-1]), path)
    marginal = tf.reduce_sum(marginals * on_path, -1)

    # Given the path's tag, the chance that the next tag carries its span on.
    next_betas = tf.concat([betas[:1], betas[:-1]], 0)
    following = tf.nn.softmax(tf.gather(transitions, path) + next_steps + next_betas)
    carrying = tf.gather(continues, path)
    goes_on = tf.reduce_sum(following * carrying, -1)
    path_goes_on = tf.reduce_sum(carrying * tf.concat([on_path[:1], on_path[:-1]], 0), -1)
    link = tf.cast(tf.squeeze(next_linked, 2), tf.float32)
    # All [time, batch]. Inside a span the chances multiply, and at its end they start afresh.
    carried = 1 - link + link * path_goes_on * goes_on
    fresh = link * (1 - path_goes_on) * (1 - goes_on)

    def extend(later_tail: tf.Tensor, step: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
        carried_here, fresh_here = step
        return later_tail * carried_here + fresh_here

    tails = tf.scan(extend, (carried, fresh), tf.ones_like(carried[0]))

    def by_batch(values: tf.Tensor) -> tf.Tensor:
        return tf.transpose(tf.reverse(values, [0]))[:, :-1] * tf.cast(mask, values.dtype)

    return by_batch(path), by_batch(tf.clip_by_value(marginal * tails, 0.0, 1.0))
