"""From tags to entities, as TensorFlow operations."""

import tensorflow as tf

from tfner.features import tags


def entity_edges(flat: tf.Tensor, begins_sentence: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The first and the last token of each entity, among sentences laid end to end."""
    carries_on = ~begins_sentence & tags.continues(tf.roll(flat, 1, 0), flat)
    inside = flat > tags.OUTSIDE
    is_first, is_last = inside & ~carries_on, inside & ~tf.roll(carries_on, -1, 0)
    return tf.where(is_first)[:, 0], tf.where(is_last)[:, 0]
