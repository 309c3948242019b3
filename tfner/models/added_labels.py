"""A model that keeps its labels: the old network as it was, and one more for each set of new ones.

Their results are merged inside the graph, which has the inputs and outputs of a single network.
So every back end and every export treats it as one.
"""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tfner.features import tags
from tfner.layers.word_encoder import Tensors
from tfner.models.network import Network, token_mask
from tfner.models.trainable import TrainableNetwork


class AddedLabels(Network):
    """Where entities of two networks overlap, that of the later network wins."""

    def __init__(self, labels: Sequence[str], networks: Sequence[TrainableNetwork[Any]]) -> None:
        super().__init__()
        self.networks = list(networks)
        self._labels = tuple(labels)
        self.built = True

    def input_specs(self) -> list[tf.TensorSpec]:
        return self.networks[0].input_specs()

    def named_weights(self) -> dict[str, keras.Variable]:
        return {
            f"{number}/{name}": weight
            for number, network in enumerate(self.networks)
            for name, weight in network.named_weights().items()
        }

    def call(self, inputs: Tensors) -> Tensors:
        return self.infer(inputs)

    def infer(self, inputs: Tensors) -> Tensors:
        merged, *later = (self._renumbered(n, n.infer(inputs)) for n in self.networks)
        merge = _merge_nodes if "probabilities" in merged else _merge_tags
        for outputs in later:
            merged = merge(inputs, merged, outputs)
        return merged

    def _renumbered(self, network: TrainableNetwork[Any], outputs: Tensors) -> Tensors:
        """The outputs over all the model's labels."""
        names = network.output_names(network.settings.labels)
        all_names = network.output_names(self._labels)
        if "tags" in outputs:
            numbers = np.array([all_names.index(name) for name in names], np.int32)
            return outputs | {"tags": tf.gather(numbers, outputs["tags"])}
        columns = [names.index(name) if name in names else len(names) for name in all_names]
        with_zeros = tf.pad(outputs["probabilities"], [[0, 0], [0, 1]])
        return {"probabilities": tf.gather(with_zeros, columns, axis=1)}


def _merge_tags(inputs: Tensors, old: Tensors, new: Tensors) -> Tensors:
    present = tf.cast(token_mask(inputs), tf.int32)
    old_tags, is_new = old["tags"] * present, new["tags"] * present > tags.OUTSIDE
    # Every token lies in one run: an old entity, or a single token outside them.
    before = tf.pad(old_tags, [[0, 0], [1, 0]])[:, :-1]
    begins_run = tf.reshape(~tags.continues(before, old_tags), [-1])
    edges = tf.where(tf.concat([begins_run, [True]], 0))[:, 0]
    new_before = tf.cumsum(tf.pad(tf.reshape(tf.cast(is_new, tf.int32), [-1]), [[1, 0]]))
    is_overlapped = tf.gather(new_before, edges[1:]) > tf.gather(new_before, edges[:-1])  # [run]
    runs = tf.reshape(tf.cumsum(tf.cast(begins_run, tf.int32)) - 1, tf.shape(old_tags))
    yields = tf.gather(is_overlapped, runs)
    return {name: tf.where(yields, new[name], old[name]) for name in old}


def _merge_nodes(inputs: Tensors, old: Tensors, new: Tensors) -> Tensors:
    is_new = tf.argmax(new["probabilities"], -1) > 0
    sentences, starts, ends = tf.unstack(inputs["node_spans"], axis=1)
    firsts = sentences * tf.shape(inputs["words"])[1]
    starts, ends = starts + firsts, ends + firsts
    winners = tf.where(is_new)[:, 0]
    overlaps = (starts[:, None] < tf.gather(ends, winners)) & (
        tf.gather(starts, winners) < ends[:, None]
    )  # [node, winner]
    yields = tf.reduce_sum(tf.cast(overlaps, tf.float32), axis=1, keepdims=True) > 0
    return {"probabilities": tf.where(yields, new["probabilities"], old["probabilities"])}
