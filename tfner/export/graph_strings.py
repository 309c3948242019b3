"""Small operations on tensors of strings, which the SavedModel's reading of text is made of."""

import tensorflow as tf

MARK = b"\xff"  # no UTF-8 text holds this byte


def holds(texts: tf.Tensor, pattern: str) -> tf.Tensor:
    return tf.strings.regex_full_match(texts, rf"[\s\S]*(?:{pattern})[\s\S]*")


def byte_length(texts: tf.Tensor) -> tf.Tensor:
    return tf.cast(tf.strings.length(texts), tf.int64)


def joined_starts(texts: tf.Tensor, documents: tf.Tensor) -> tf.Tensor:
    """The byte at which each of the `documents` starts, once the texts are laid end to end."""
    return tf.gather(tf.cumsum(byte_length(texts), exclusive=True), documents)


def previous(values: tf.Tensor, steps: int = 1) -> tf.Tensor:
    """At each place, an earlier place's value. The first places get the last ones'."""
    return tf.roll(values, steps, 0)


def following(values: tf.Tensor) -> tf.Tensor:
    return tf.roll(values, -1, 0)
