"""A constituency parser that predicts binarized trees as distances; see distances.py."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from tfner.features.tags import tag_names
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.recurrent import RecurrentNetwork
from tfner.networks.trainable import cross_entropy
from tfner.settings import ParserConfig

_ENTITY_WEIGHT = 2.0


@keras.saving.register_keras_serializable("tfner")
class Parser(RecurrentNetwork[ParserConfig]):
    """Besides trees, it learns from entities: to bracket them, and, in training only, to tag them.

    Gap t lies after token t, so each sentence's last gap is padding.
    """

    def __init__(
        self,
        labels: Sequence[str],
        vector_size: int,
        pos_tags: Sequence[str],
        word_chains: Sequence[str],
        gap_chains: Sequence[str],
        **options: Any,
    ) -> None:
        inventories = {"pos_tags": pos_tags, "word_chains": word_chains, "gap_chains": gap_chains}
        lists = {name: list(values) for name, values in {"labels": labels, **inventories}.items()}
        super().__init__(ParserConfig, {"vector_size": vector_size, **lists, **options})
        dense = keras.layers.Dense
        self.word_head = dense(len(pos_tags) + len(word_chains), name="word_head")
        self.gap_hidden = dense(self.settings.units, "relu", name="gap_hidden")
        self.gap_head = dense(1 + len(gap_chains), name="gap_head")
        self.entity_head = dense(len(tag_names(labels, "BIES")), name="entity_head")
        self._pos_count = len(pos_tags)

    def call(self, inputs: Tensors, training: bool = False) -> Tensors:
        states = self.states(inputs, training)
        following = tf.concat([states[:, 1:], states[:, :1]], axis=1)
        gaps = self.gap_head(self.gap_hidden(tf.concat([states, following], axis=-1)))
        distances, gap_chains = tf.split(gaps, [1, -1], axis=-1)
        pos_tags, word_chains = tf.split(self.word_head(states), [self._pos_count, -1], axis=-1)
        return {
            "states": tf.cast(states, tf.float32),
            "distances": tf.cast(tf.squeeze(distances, -1), tf.float32),
            "pos_tags": pos_tags,
            "word_chains": word_chains,
            "gap_chains": gap_chains,
            "entity_tags": self.entity_head(states),
        }

    def infer(self, inputs: Tensors) -> Tensors:
        outputs = self(inputs)
        best = {
            name: tf.argmax(outputs[name], -1, tf.int32)
            for name in ("pos_tags", "word_chains", "gap_chains")
        }
        is_gap = tf.range(tf.shape(inputs["words"])[1]) < inputs["lengths"][:, None] - 1
        best["gap_chains"] *= tf.cast(is_gap, tf.int32)
        distances = outputs["distances"] * tf.cast(is_gap, tf.float32)
        return {"states": outputs["states"], "distances": distances, **best}

    def loss_sum(self, targets: Tensors, outputs: Tensors) -> tf.Tensor:
        distances = outputs["distances"]
        loss = _ENTITY_WEIGHT * cross_entropy(targets["entity_tags"], outputs["entity_tags"])
        for name in ("pos_tags", "word_chains", "gap_chains"):
            loss += cross_entropy(targets[name], outputs[name])

        # A node's own gap must win a softmax over all the gaps in its span.
        gaps = tf.range(tf.shape(distances)[1])
        inside = (gaps >= targets["gap_starts"][..., None]) & (
            gaps < targets["gap_ends"][..., None] - 1
        )
        rivals = tf.reduce_logsumexp(tf.where(inside, distances[:, None], -1e9), axis=-1)
        loss += tf.reduce_sum(tf.where(targets["gap_starts"] >= 0, rivals - distances, 0.0))

        # An entity is a constituent if its inner gaps are all smaller than those at its edges.
        for name in ("entity_left_gaps", "entity_right_gaps"):
            edges = tf.gather(distances, tf.maximum(targets[name], 0), batch_dims=1)
            misorder = tf.where(targets[name] >= 0, tf.nn.softplus(distances - edges), 0.0)
            loss += _ENTITY_WEIGHT * tf.reduce_sum(misorder)
        return loss
