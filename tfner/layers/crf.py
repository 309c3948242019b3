"""A linear-chain CRF, and the loss that trains it under `fit`."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tfner.layers import chain

_FORBIDDEN = -1e9


@keras.saving.register_keras_serializable("tfner")
class CRF(keras.layers.Layer):
    """A CRF over `[batch, time, tag]` emission scores. Masked steps are skipped, wherever they are.

    `tags` is a number of tags, or their names. With names, `I-X` may only follow `B-X` or `I-X`:
    in the best path, in the marginals and in the likelihood, so train on IOB2 tags.

    `crf(emissions)` gives an opaque tensor for `CRFLoss`. `crf(emissions, decode=True)` gives the
    best tags, `[batch, time]`, with 0 at masked steps.
    """

    def __init__(self, tags: int | Sequence[str], **kwargs: Any) -> None:
        super().__init__(**{**kwargs, "dtype": "float32"})
        self.supports_masking = True
        self.tags = tags if isinstance(tags, int) else list(tags)
        names = [""] * tags if isinstance(tags, int) else list(tags)
        continues = np.array(
            [[a[:2] in ("B-", "I-") and b == f"I-{a[2:]}" for b in names] for a in names]
        )
        is_inside = np.array([name.startswith("I-") for name in names])
        self._continues = continues.astype("float32")
        self._start_penalty = (is_inside * _FORBIDDEN).astype("float32")
        self._transition_penalty = ((is_inside & ~continues) * _FORBIDDEN).astype("float32")
        count = len(names)
        self.transitions = self.add_weight((count, count), "zeros", name="transitions")
        self.start = self.add_weight((count,), "zeros", name="start")
        self.end = self.add_weight((count,), "zeros", name="end")

    def build(self, emissions_shape: Any) -> None:
        if len(emissions_shape) != 3 or emissions_shape[-1] != self.start.shape[0]:
            raise ValueError(
                f"CRF needs emissions of shape (batch, time, {self.start.shape[0]}), not "
                f"{emissions_shape}. Put Dense({self.start.shape[0]}) before it."
            )

    def call(self, emissions: tf.Tensor, mask: Any = None, decode: bool = False) -> tf.Tensor:
        if decode:
            return self.decode(emissions, mask)[0]
        scores, transitions, mask = self._scores(emissions, mask)
        # A Keras loss sees only the output, so the mask and the transitions travel in it.
        steps = tf.concat([scores, tf.cast(mask, tf.float32)[..., None]], axis=-1)
        rows = tf.tile(tf.pad(transitions, [[0, 0], [0, 1]])[None], [tf.shape(scores)[0], 1, 1])
        return tf.concat([steps, rows], axis=1)  # [batch, time + tag, tag + 1]

    def log_likelihood(self, emissions: Any, tags: Any, mask: Any = None) -> tf.Tensor:
        """`[batch]`: the log probability of each row's tags. An empty row gives 0."""
        return chain.log_likelihood(*self._scores(emissions, mask), tf.cast(tags, tf.int32))

    def decode(self, emissions: Any, mask: Any = None) -> tuple[tf.Tensor, tf.Tensor]:
        """The best tags and their scores, both `[batch, time]` and 0 at masked steps.

        The score at a `B-X` is the marginal probability of exactly that span with that label.
        At an `O`, and at every step if the tags have no names, it is the tag's marginal.
        """
        return self._run(emissions, mask)

    def _run(self, emissions: Any, mask: Any) -> tuple[tf.Tensor, tf.Tensor]:
        return chain.decode(*self._scores(emissions, mask), tf.constant(self._continues))

    def _tables(self) -> tuple[Any, ...]:
        transitions = self.transitions.numpy() + self._transition_penalty
        start = self.start.numpy() + self._start_penalty
        return transitions, start, self.end.numpy(), self._continues

    def _scores(self, emissions: Any, mask: Any) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Emissions that include the start and end scores, the transitions, and the mask."""
        emissions = tf.cast(emissions, tf.float32)
        mask = tf.ones(tf.shape(emissions)[:2], tf.bool) if mask is None else tf.cast(mask, tf.bool)
        present = tf.cast(mask, tf.float32)[..., None]
        seen = tf.cumsum(present, axis=1)
        is_first = tf.cast(tf.equal(seen, 1.0), tf.float32)
        is_last = tf.cast(tf.equal(seen, seen[:, -1:]), tf.float32)
        scores = emissions + is_first * (self.start + self._start_penalty) + is_last * self.end
        transitions = self.transitions + self._transition_penalty
        return tf.where(mask[..., None], scores, 0.0), transitions, mask

    def compute_mask(self, inputs: Any, previous_mask: Any = None) -> None:
        return None

    def compute_output_spec(self, emissions: Any, mask: Any = None, decode: bool = False) -> Any:
        batch, time, count = emissions.shape
        if decode:
            return keras.KerasTensor((batch, time), "int32")
        return keras.KerasTensor((batch, time and time + count, count + 1), "float32")

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "tags": self.tags}


@keras.saving.register_keras_serializable("tfner")
class CRFLoss(keras.losses.Loss):
    """The negative log-likelihood of `[batch, time]` tag numbers, given a `CRF`'s output."""

    def call(self, y_true: tf.Tensor, y_pred: tf.Tensor) -> tf.Tensor:
        count = y_pred.shape[-1] - 1
        steps = y_pred[:, :-count]
        transitions = y_pred[0, -count:, :count]
        tags = tf.reshape(tf.cast(y_true, tf.int32), tf.shape(steps)[:2])
        return -chain.log_likelihood(steps[..., :count], transitions, steps[..., count] > 0, tags)
