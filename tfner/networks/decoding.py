"""The entities that tags mark, found and merged by TensorFlow operations."""

import tensorflow as tf

from tfner.features import tags
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import token_mask


def entity_edges(flat: tf.Tensor, begins_sentence: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The first and the last token of each entity, among sentences laid end to end."""
    carries_on = ~begins_sentence & tags.continues(tf.roll(flat, 1, 0), flat)
    inside = flat > tags.OUTSIDE
    is_first, is_last = inside & ~carries_on, inside & ~tf.roll(carries_on, -1, 0)
    return tf.where(is_first)[:, 0], tf.where(is_last)[:, 0]


def is_covered(covers: tf.Tensor, sentences: tf.Tensor, classes: tf.Tensor) -> tf.Tensor:
    """`covers` is [sentence, 1 + label], and class 0 is "no entity"."""
    return tf.gather(tf.reshape(covers, [-1]), sentences * tf.shape(covers)[1] + classes) > 0


def merge_tags(inputs: Tensors, old: Tensors, new: Tensors, covers: tf.Tensor) -> Tensors:
    present = tf.cast(token_mask(inputs), tf.int32)
    old_tags, new_tags = old["tags"] * present, new["tags"] * present
    sentences = tf.range(tf.shape(old_tags)[0])[:, None]
    may_yield = is_covered(covers, sentences, tags.label_places(old_tags) + 1)
    holds = (old_tags > tags.OUTSIDE) & ~may_yield
    wins = (new_tags > tags.OUTSIDE) & ~_spread(new_tags, holds)
    old_tags *= tf.cast(~_spread(old_tags, wins), tf.int32)
    return {
        "tags": tf.where(wins, new_tags, old_tags),
        "scores": tf.where(wins, new["scores"], old["scores"]),
    }


def _spread(own_tags: tf.Tensor, marked: tf.Tensor) -> tf.Tensor:
    """[sentence, token]: the marks, each spread over the whole of the entity that it lies in."""
    # Every token lies in one run: an entity, or a single token outside them.
    before = tf.pad(own_tags, [[0, 0], [1, 0]])[:, :-1]
    begins_run = tf.reshape(~tags.continues(before, own_tags), [-1])
    edges = tf.where(tf.concat([begins_run, [True]], 0))[:, 0]
    marks_before = tf.cumsum(tf.pad(tf.reshape(tf.cast(marked, tf.int32), [-1]), [[1, 0]]))
    counts = tf.gather(marks_before, edges[1:]) - tf.gather(marks_before, edges[:-1])  # [run]
    runs = tf.reshape(tf.cumsum(tf.cast(begins_run, tf.int32)) - 1, tf.shape(own_tags))
    return tf.gather(counts, runs) > 0
