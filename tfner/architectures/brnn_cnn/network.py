"""BRNN-CNN (Li et al., 2017): a classifier of the nodes of a constituency tree."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import tensorflow as tf

from tfner.architectures.brnn_cnn.character_cnn import CharacterCNN
from tfner.architectures.brnn_cnn.decoding import ancestors_win, merge_nodes
from tfner.architectures.brnn_cnn.lexicon import LEXICON_COUNT
from tfner.architectures.brnn_cnn.parser.network import Parser
from tfner.architectures.brnn_cnn.parser_states import WithParserStates
from tfner.architectures.brnn_cnn.settings import TreeConfig
from tfner.architectures.brnn_cnn.tree_rnn import TreeLSTM, TreeRNN
from tfner.features.words import ALPHABET_SIZE, SPELLING_LENGTH
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network, int_spec
from tfner.networks.trainable import TrainableNetwork, cross_entropy
from tfner.storage.config import ModelConfig

_POS_SCALE = 10.0


@keras.saving.register_keras_serializable("tfner")
class BRNNCNN(TrainableNetwork[TreeConfig]):
    """Calling it gives logits, `[node, 1 + label]`, where class 0 is "not an entity".

    `node_tags` are the POS and phrase labels. The options are the keys of a recipe's `[network]`;
    `state_size` is the width of the parser's states, if `parser_states` is on.
    """

    def __init__(
        self,
        labels: Sequence[str],
        vector_size: int,
        node_tags: Sequence[str],
        state_size: int = 0,
        **options: Any,
    ) -> None:
        sizes = {"labels": list(labels), "vector_size": vector_size, "node_tags": list(node_tags)}
        super().__init__(TreeConfig, {**sizes, "state_size": state_size, **options})
        settings = self.settings
        dense = keras.layers.Dense
        self.state_size = state_size
        self.dropout = keras.layers.Dropout(settings.dropout)
        self.tag_dropout = keras.layers.Dropout(settings.dropout, noise_shape=(None, 3, 1))
        self.characters = self.bottleneck = None
        if settings.character_filters:
            self.characters = CharacterCNN(
                ALPHABET_SIZE,
                settings.character_filters,
                symbol_size=settings.character_size,
                name="characters",
            )
        if settings.word_size:
            self.bottleneck = dense(settings.word_size, use_bias=False, name="bottleneck")

        # The raw feature's share of both directions' first layers, kept as one block for each part.
        cell = TreeLSTM if settings.cell == "lstm" else TreeRNN
        self._width = 2 * cell.gates * settings.units
        spread = keras.initializers.RandomNormal(stddev=0.02)
        self.tag_part = self.add_weight((len(node_tags), 3, self._width), spread, name="tag_part")
        self.word_part = dense(4 * self._width, use_bias=False, name="word_part")
        self.mean_part = dense(self._width, name="mean_part")
        self.lexicon_part = dense(self._width, use_bias=False, name="lexicon_part")
        if settings.parser_states:
            self.state_part = dense(2 * self._width, use_bias=False, name="state_part")

        self.sweeps = [
            cell(settings.units, bottom_up=side == "up", name=f"{side}_{depth}")
            for side in ("up", "down")
            for depth in range(settings.layers)
        ]
        self.deeper = [
            dense(self._width // 2, name=f"{side}_{depth}_input")
            for side in ("up", "down")
            for depth in range(1, settings.layers)
        ]
        self.projection = dense(1 + len(labels), name="projection")

    @staticmethod
    def companions(config: ModelConfig[Any]) -> dict[str, Network]:
        return {"parser": Parser.from_settings(config.parser)} if config.parser else {}

    def behind(self, companions: Mapping[str, Any]) -> Network:
        return WithParserStates(self, companions["parser"]) if self.settings.parser_states else self

    def input_specs(self) -> list[tf.TensorSpec]:
        specs = [
            *super().input_specs(),
            int_spec("node_tags", None, 3),
            int_spec("node_words", None, 4),
            int_spec("node_spans", None, 3),
            int_spec("node_lexicon", None, LEXICON_COUNT),
            int_spec("siblings", None, 2),
            int_spec("children", None, 2),
            int_spec("parents", None, 1),
            int_spec("level_splits", None),
        ]
        if self.characters is not None:
            specs.append(int_spec("spellings", None, SPELLING_LENGTH))
        if self.settings.parser_states:
            specs.append(tf.TensorSpec([None, None, self.state_size], tf.float32, "states"))
        return specs

    def smallest_inputs(self) -> Tensors:
        return super().smallest_inputs() | {"level_splits": tf.constant([0, 1])}

    def call(self, inputs: Tensors, training: bool = False) -> tf.Tensor:
        depth = self.settings.layers
        projected = tf.split(self._project_raw_features(inputs, training), 2, axis=-1)
        hidden = 0.0
        for side, links in enumerate((inputs["children"], inputs["parents"])):
            states = projected[side]
            for layer in range(depth):  # equations 1 and 2
                if layer:
                    states = self.deeper[side * (depth - 1) + layer - 1](states)
                states = self.sweeps[side * depth + layer]([states, links, inputs["level_splits"]])
                states = self.dropout(states, training=training)
            hidden += states
        siblings = tf.gather(tf.pad(hidden, [[1, 0], [0, 0]]), inputs["siblings"])
        family = tf.concat([hidden, tf.reshape(siblings, [-1, 2 * self.settings.units])], axis=-1)
        return self.projection(family)  # equation 3

    def embed(self, inputs: Tensors, training: bool = False) -> tf.Tensor:
        """`[distinct word, size]`: section 3.2."""
        words = self.word_encoder(inputs, training=training)
        if self.characters is not None:
            words = tf.concat([words, self.characters(inputs["spellings"])], axis=-1)
        return words if self.bottleneck is None else self.bottleneck(words)

    def _project_raw_features(self, inputs: Tensors, training: bool) -> tf.Tensor:
        """Section 3.3's features times their weights, without ever building them side by side."""
        words = self.dropout(self.embed(inputs, training), training=training)
        sentences, starts, ends = tf.unstack(inputs["node_spans"], axis=1)
        length = tf.shape(inputs["words"])[1]

        def pick(table: tf.Tensor, ids: tf.Tensor) -> list[tf.Tensor]:
            """[node, width] for each role, from a table of [id - 1, role * width]."""
            roles = ids.shape[1]
            rows = tf.reshape(table, [-1, self._width])
            rows = tf.concat([tf.zeros([roles, self._width], rows.dtype), rows], axis=0)
            return [tf.gather(rows, ids[:, role] * roles + role) for role in range(roles)]

        parts = pick(_POS_SCALE * tf.cast(self.tag_part, words.dtype), inputs["node_tags"])
        if training:
            parts = tf.unstack(self.tag_dropout(tf.stack(parts, axis=1), training=True), axis=1)
        parts += pick(self.word_part(words), inputs["node_words"])
        parts.append(self.lexicon_part(tf.cast(inputs["node_lexicon"], words.dtype)))

        lengths = inputs["lengths"][:, None]
        shares = tf.cast(tf.range(length) < lengths, words.dtype) / tf.cast(lengths, words.dtype)
        means = tf.reduce_sum(tf.gather(words, inputs["words"]) * shares[..., None], axis=1)
        parts.append(tf.gather(self.mean_part(means), sentences))

        if self.settings.parser_states:
            states = tf.reshape(inputs["states"], [-1, self.state_size])
            table = self.state_part(self.dropout(states, training=training))
            edges = tf.stack([starts + 1, ends], axis=1) + (sentences * length)[:, None]
            parts += pick(table, edges)
        return tf.add_n(parts)

    def infer(self, inputs: Tensors) -> Tensors:
        return {"probabilities": tf.nn.softmax(tf.cast(self(inputs), tf.float32))}

    def loss_sum(self, targets: Tensors, outputs: tf.Tensor) -> tf.Tensor:
        return cross_entropy(targets["targets"], outputs)

    def token_tags(self, inputs: Tensors, outputs: Tensors) -> Tensors:
        return ancestors_win(inputs, outputs["probabilities"])

    def renumber(self, outputs: Tensors, labels: Sequence[str]) -> Tensors:
        own = self.output_names(self.settings.labels)
        columns = [own.index(n) if n in own else len(own) for n in self.output_names(labels)]
        with_zeros = tf.pad(outputs["probabilities"], [[0, 0], [0, 1]])
        return {"probabilities": tf.gather(with_zeros, columns, axis=1)}

    def merge(self, inputs: Tensors, old: Tensors, new: Tensors, covers: tf.Tensor) -> Tensors:
        merged = merge_nodes(inputs, old["probabilities"], new["probabilities"], covers)
        return {"probabilities": merged}

    def output_names(self, labels: Sequence[str]) -> list[str]:
        return ["", *labels]
