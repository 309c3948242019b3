"""From the nodes' probabilities to entities, as TensorFlow operations."""

import numpy as np
import tensorflow as tf

from tfner.features import tags
from tfner.networks.decoding import is_covered
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_form
from tfner.networks.layers.word_encoder import Tensors


def ancestors_win(inputs: Tensors, probabilities: tf.Tensor) -> Tensors:
    """Tags and scores, [sentence, token]: each token goes to the highest entity above it."""
    classes = tf.argmax(probabilities, -1, tf.int32)  # [node]
    winners, positions = _highest(inputs, classes > 0), tf.range(tf.shape(inputs["words"])[1])

    def of_winner(values: tf.Tensor) -> tf.Tensor:
        return tf.gather(tf.pad(values, [[0, 1]]), winners)

    places = of_winner(classes) - 1
    is_first = tf.equal(of_winner(inputs["node_spans"][:, 1]), positions)
    marks = tf.where(is_first, tags.begin_tags(places), tags.inside_tags(places))
    return {
        "tags": tf.where(places >= 0, marks, tags.OUTSIDE),
        "scores": of_winner(tf.reduce_max(probabilities, -1)),
    }


def merge_nodes(inputs: Tensors, old: tf.Tensor, new: tf.Tensor, covers: tf.Tensor) -> tf.Tensor:
    """Two networks' probabilities as one network's; see `TrainableNetwork.merge`."""
    sentences, starts, ends = tf.unstack(inputs["node_spans"], axis=1)  # each [node]
    before = sentences * tf.shape(inputs["words"])[1]  # tokens, with the sentences end to end

    def is_entity(classes: tf.Tensor) -> tf.Tensor:
        winners = tf.reshape(_highest(inputs, classes > 0), [-1])
        return tf.equal(tf.gather(winners, before + starts), tf.range(tf.size(starts)))

    def overlaps(is_chosen: tf.Tensor) -> tf.Tensor:
        is_taken = tf.reshape(_highest(inputs, is_chosen) < tf.size(starts), [-1])
        taken_before = tf.cumsum(tf.pad(tf.cast(is_taken, tf.int32), [[1, 0]]))
        return tf.gather(taken_before, before + ends) > tf.gather(taken_before, before + starts)

    old_classes, new_classes = (tf.argmax(own, -1, tf.int32) for own in (old, new))
    was_entity = is_entity(old_classes)
    holds = was_entity & ~is_covered(covers, sentences, old_classes)
    wins = is_entity(new_classes) & ~overlaps(holds)
    # The candidates under an entity that yields go with it.
    yields = (old_classes > 0) & overlaps(was_entity & overlaps(wins))
    no_entity = np.eye(old.shape[1], dtype=np.float32)[0]
    return tf.where(wins[:, None], new, tf.where(yields[:, None], no_entity, old))


def _highest(inputs: Tensors, is_candidate: tf.Tensor) -> tf.Tensor:
    """[sentence, token]: the highest candidate node above each, or else the count of nodes."""
    candidates = tf.cast(tf.where(is_candidate)[:, 0], tf.int32)
    sentences, starts, ends = tf.unstack(tf.gather(inputs["node_spans"], candidates), axis=1)
    count, width = tf.unstack(tf.shape(inputs["words"]))
    positions = tf.range(width)
    covers = (starts[:, None] <= positions) & (positions < ends[:, None])  # [candidate, token]
    # Nodes are ordered by depth, so the highest has the lowest number.
    no_node = tf.size(is_candidate)
    numbers = tf.cast(tf.where(covers, candidates[:, None], no_node), tf.float32)
    unclaimed = tf.fill([count, width], tf.cast(no_node, tf.float32))
    operands = [unclaimed, sentences[:, None], numbers]
    lowest = either_form(tf.tensor_scatter_nd_min, _scatter_min, operands, [None, None])
    return tf.cast(lowest, tf.int32)


def _scatter_min(b: Builder, target: str, rows: str, updates: str) -> str:
    return b.ScatterElements(target, b.Expand(rows, b.Shape(updates)), updates, reduction="min")
