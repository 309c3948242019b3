"""From the nodes' probabilities to entities, as TensorFlow operations."""

import tensorflow as tf

from tfner.features import tags
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_form
from tfner.networks.layers.word_encoder import Tensors


def ancestors_win(inputs: Tensors, probabilities: tf.Tensor) -> Tensors:
    """Tags and scores, [sentence, token]: each token goes to the highest entity above it."""
    classes = tf.argmax(probabilities, -1, tf.int32)  # [node]
    candidates = tf.cast(tf.where(classes > 0)[:, 0], tf.int32)
    sentences, starts, ends = tf.unstack(tf.gather(inputs["node_spans"], candidates), axis=1)
    count, width = tf.unstack(tf.shape(inputs["words"]))
    positions = tf.range(width)
    covers = (starts[:, None] <= positions) & (positions < ends[:, None])  # [candidate, token]
    # Nodes are ordered by depth, so the highest has the lowest number.
    no_node = tf.size(classes)
    numbers = tf.cast(tf.where(covers, candidates[:, None], no_node), tf.float32)
    unclaimed = tf.fill([count, width], tf.cast(no_node, tf.float32))
    operands = [unclaimed, sentences[:, None], numbers]
    lowest = either_form(tf.tensor_scatter_nd_min, _scatter_min, operands, [None, None])
    winners = tf.cast(lowest, tf.int32)

    def of_winner(values: tf.Tensor) -> tf.Tensor:
        return tf.gather(tf.pad(values, [[0, 1]]), winners)

    places = of_winner(classes) - 1
    is_first = tf.equal(of_winner(inputs["node_spans"][:, 1]), positions)
    marks = tf.where(is_first, tags.begin_tags(places), tags.inside_tags(places))
    return {
        "tags": tf.where(places >= 0, marks, tags.OUTSIDE),
        "scores": of_winner(tf.reduce_max(probabilities, -1)),
    }


def _scatter_min(b: Builder, target: str, rows: str, updates: str) -> str:
    return b.ScatterElements(target, b.Expand(rows, b.Shape(updates)), updates, reduction="min")
