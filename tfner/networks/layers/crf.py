"""A linear-chain CRF, and the loss that trains it under `fit`."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tfner.arrays import Array
from tfner.networks.layers import chain, chain_onnx
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_form

_FORBIDDEN = -1e9


def _span_rules(names: Sequence[str]) -> tuple[Array, Array, Array]:
    """Which tag may carry on which, which must carry one on, and which must be carried on."""
    prefixes = np.array([name[:2] for name in names])
    labels = np.array([name[2:] for name in names])
    is_last = np.isin(prefixes, ["E-", "L-"])
    is_open = np.isin(prefixes, ["B-", "I-", "M-"])
    is_inner = np.isin(prefixes, ["I-", "M-"]) | is_last
    continues = is_open[:, None] & is_inner & (labels[:, None] == labels)
    has_first, has_last = (np.isin(labels, labels[kind]) for kind in (prefixes == "B-", is_last))
    return continues, is_inner & has_first, is_open & has_last


def _as_mask(mask: Any, emissions: tf.Tensor) -> tf.Tensor:
    return tf.ones(tf.shape(emissions)[:2], tf.bool) if mask is None else tf.cast(mask, tf.bool)


@keras.saving.register_keras_serializable("tfner")
class CRF(keras.layers.Layer):
    """A CRF over `[batch, time, tag]` emission scores. Masked steps are skipped, wherever they are.

    `tags` is a number of tags, or their names. With names, only well-formed spans count in the best
    path, the marginals and the likelihood. The names may be IOB2, BIOES, BILOU or BMES.

    `crf(emissions)` gives an opaque tensor for `CRFLoss`. `crf(emissions, decode=True)` gives the
    best tags, `[batch, time]`, with 0 at masked steps.
    """

    def __init__(self, tags: int | Sequence[str], **kwargs: Any) -> None:
        super().__init__(**{**kwargs, "dtype": "float32"})
        self.supports_masking = True
        self.tags = tags if isinstance(tags, int) else list(tags)
        names = [""] * tags if isinstance(tags, int) else list(tags)
        continues, must_continue, must_go_on = _span_rules(names)
        is_forbidden = (must_continue | must_go_on[:, None]) & ~continues  # [from, to]
        self._continues = continues.astype("float32")
        self._start_penalty = (must_continue * _FORBIDDEN).astype("float32")
        self._end_penalty = (must_go_on * _FORBIDDEN).astype("float32")
        self._transition_penalty = (is_forbidden * _FORBIDDEN).astype("float32")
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
        emissions = tf.cast(emissions, tf.float32)
        inputs = [emissions, _as_mask(mask, emissions)]
        both = either_form(self._in_tensorflow, self._in_onnx, inputs, [2, None, None])
        return tf.cast(both[0], tf.int32), both[1]

    def _in_tensorflow(self, emissions: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        tags, scores = chain.decode(*self._scores(emissions, mask), tf.constant(self._continues))
        return tf.stack([tf.cast(tags, tf.float32), scores])

    def _in_onnx(self, b: Builder, emissions: str, mask: str) -> str:
        tables = chain_onnx.tables(
            self.transitions.numpy() + self._transition_penalty,
            self.start.numpy() + self._start_penalty,
            self.end.numpy() + self._end_penalty,
            self._continues,
        )
        return chain_onnx.decode(tables, b, emissions, mask)

    def _scores(self, emissions: Any, mask: Any) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Emissions that include the start and end scores, the transitions, and the mask."""
        emissions = tf.cast(emissions, tf.float32)
        mask = _as_mask(mask, emissions)
        present = tf.cast(mask, tf.float32)[..., None]
        seen = tf.cumsum(present, axis=1)
        is_first = tf.cast(tf.equal(seen, 1.0), tf.float32)
        is_last = tf.cast(tf.equal(seen, seen[:, -1:]), tf.float32)
        scores = emissions + is_first * (self.start + self._start_penalty)
        scores += is_last * (self.end + self._end_penalty)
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
