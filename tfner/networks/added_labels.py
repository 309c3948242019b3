"""A model that keeps its labels: the old network as it was, and one more for each set of new ones.

Their results are merged inside the graph, which has the inputs and outputs of a single network.
So every back end and every export treats it as one.
"""

from collections.abc import Sequence, Set
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from tfner.features import tags
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network, token_mask
from tfner.networks.scope import DiscriminantScope, Scope
from tfner.networks.trainable import TrainableNetwork


class AddedLabels(Network):
    """A later network's entity takes the place of any that it overlaps, within its `Scope`."""

    def __init__(
        self,
        labels: Sequence[str],
        networks: Sequence[TrainableNetwork[Any]],
        discriminants: int = 0,
    ) -> None:
        """So many of the added networks, the first ones, have a `DiscriminantScope`."""
        super().__init__()
        self.networks = list(networks)
        count, size = len(labels), networks[0].settings.vector_size
        self.scopes = [
            DiscriminantScope(count, size) if number < discriminants else Scope(count)
            for number in range(len(networks) - 1)
        ]
        self._labels = tuple(labels)
        self.built = True

    @classmethod
    def joining(
        cls, labels: Sequence[str], older: Any, added: TrainableNetwork[Any], overlapped: Set[str]
    ) -> Self:
        """`older` is one network, or several. `added` may overrule their `overlapped` labels."""
        is_one = not isinstance(older, AddedLabels)
        networks, scopes = ([older], []) if is_one else (older.networks, older.scopes)
        discriminants = sum(isinstance(scope, DiscriminantScope) for scope in scopes)
        joined = cls(labels, [*networks, added], discriminants)
        for scope, fitted in zip(joined.scopes, scopes, strict=False):
            marks, *others = fitted.get_weights()
            scope.set_weights([np.pad(marks, (0, 1 + len(labels) - len(marks))), *others])
        marks = np.array([0, *(label in overlapped for label in labels)], np.float32)
        joined.scopes[-1].overlapped.assign(marks)
        return joined

    def input_specs(self) -> list[tf.TensorSpec]:
        return self.networks[0].input_specs()

    def named_weights(self) -> dict[str, keras.Variable]:
        weights = {
            f"{number}/{name}": weight
            for number, network in enumerate(self.networks)
            for name, weight in network.named_weights().items()
        }
        scopes = enumerate(self.scopes, 1)
        return weights | {f"{n}/scope/{w.name}": w for n, scope in scopes for w in scope.weights}

    def call(self, inputs: Tensors) -> Tensors:
        return self.infer(inputs)

    def infer(self, inputs: Tensors) -> Tensors:
        merged, *later = (self._renumbered(n, n.infer(inputs)) for n in self.networks)
        merge = _merge_nodes if "probabilities" in merged else _merge_tags
        for outputs, scope in zip(later, self.scopes, strict=True):
            merged = merge(inputs, merged, outputs, scope.covers(inputs))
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


def _is_covered(covers: tf.Tensor, sentences: tf.Tensor, classes: tf.Tensor) -> tf.Tensor:
    return tf.gather(tf.reshape(covers, [-1]), sentences * tf.shape(covers)[1] + classes) > 0


def _merge_tags(inputs: Tensors, old: Tensors, new: Tensors, covers: tf.Tensor) -> Tensors:
    present = tf.cast(token_mask(inputs), tf.int32)
    old_tags, new_tags = old["tags"] * present, new["tags"] * present
    sentences = tf.range(tf.shape(old_tags)[0])[:, None]
    may_yield = _is_covered(covers, sentences, tags.label_places(old_tags) + 1)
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


def _merge_nodes(inputs: Tensors, old: Tensors, new: Tensors, covers: tf.Tensor) -> Tensors:
    sentences, starts, ends = tf.unstack(inputs["node_spans"], axis=1)
    firsts = sentences * tf.shape(inputs["words"])[1]
    starts, ends = starts + firsts, ends + firsts
    numbers = tf.range(tf.size(starts))

    def overlaps(chosen: tf.Tensor, *, higher_only: bool = False) -> tf.Tensor:
        """[node]: whether any chosen node shares a token with it."""
        others = tf.cast(tf.where(chosen)[:, 0], tf.int32)
        meets = (starts[:, None] < tf.gather(ends, others)) & (
            tf.gather(starts, others) < ends[:, None]
        )  # [node, chosen]
        if higher_only:  # nodes are ordered by depth
            meets &= others < numbers[:, None]
        return tf.reduce_sum(tf.pad(tf.cast(meets, tf.float32), [[0, 0], [0, 1]]), axis=1) > 0

    old_classes, new_classes = (tf.argmax(o["probabilities"], -1, tf.int32) for o in (old, new))
    old_entities, new_entities = (
        (classes > 0) & ~overlaps(classes > 0, higher_only=True)
        for classes in (old_classes, new_classes)
    )
    holds = old_entities & ~_is_covered(covers, sentences, old_classes)
    wins = new_entities & ~overlaps(holds)
    # The candidates under an entity that yields go with it.
    yields = (old_classes > 0) & overlaps(old_entities & overlaps(wins))
    no_entity = np.eye(old["probabilities"].shape[1], dtype=np.float32)[0]
    kept = tf.where(yields[:, None], no_entity, old["probabilities"])
    return {"probabilities": tf.where(wins[:, None], new["probabilities"], kept)}
