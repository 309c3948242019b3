"""Twinet (Lu, Li and Xu): twisted RNNs under a CRF."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tfner.architectures.twinet import TwinetConfig, twisted_int8
from tfner.architectures.twinet.phrase_vectors import PhraseVectors
from tfner.architectures.twinet.twisted import TwistedRNN
from tfner.arrays import Array, Arrays
from tfner.features.tags import tag_names
from tfner.languages.word_classes import CLASS_COUNTS
from tfner.networks.layers.crf import CRF
from tfner.networks.layers.onnx_builder import Builder
from tfner.networks.layers.onnx_form import either_precision
from tfner.networks.layers.token_perceptron import TokenPerceptron
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import int_spec, token_mask
from tfner.networks.trainable import TrainableNetwork

_EXACT_NATS = 25  # how far a CRF's best path may lie below the best emissions


@keras.saving.register_keras_serializable("tfner")
class Twinet(TrainableNetwork[TwinetConfig]):
    """Calling it gives emissions, `[sentence, token, tag]`, for O and each label's B and I.

    The options are the keys of a recipe's `[network]`. Training sets `phrase_sizes`, the shape of
    the table that it makes from a recipe's `phrase_vectors`.
    """

    def __init__(
        self,
        labels: Sequence[str],
        vector_size: int,
        *,
        phrase_sizes: Sequence[int] = (),
        **options: Any,
    ) -> None:
        sizes = {"labels": [*labels], "vector_size": vector_size, "phrase_sizes": [*phrase_sizes]}
        super().__init__(TwinetConfig, sizes | options)
        settings = self.settings
        self.encoder = TokenPerceptron(
            settings.units, CLASS_COUNTS[settings.feature], settings.feature_size, name="encoder"
        )
        self.phrases = PhraseVectors(phrase_sizes, name="phrases") if phrase_sizes else None
        if self.phrases:
            self.phrase_part = keras.layers.Dense(settings.units, None, False, name="phrase_part")
        self.dropout = keras.layers.Dropout(settings.dropout)
        self.twisted = TwistedRNN(settings.units, dropout=settings.dropout, name="twisted")
        self.projection = keras.layers.Dense(len(tag_names(labels)), name="projection")
        self.crf = CRF(tag_names(labels), name="crf")
        self.crf.build((None, None, len(tag_names(labels))))

    def input_specs(self) -> list[tf.TensorSpec]:
        return [*super().input_specs(), int_spec("classes", None, None)]

    def call(self, inputs: Tensors, training: bool = False) -> tf.Tensor:
        vectors = self.word_encoder(inputs, training=training)
        extra = None
        if self.phrases:
            rows = tf.gather(inputs["rows"], inputs["words"]) * tf.cast(
                token_mask(inputs), tf.int32
            )
            extra = self.phrase_part(self.dropout(self.phrases(rows), training=training))
        tokens = self.encoder(vectors, inputs["words"], inputs["classes"], extra)
        tokens = self.dropout(tokens, training=training)

        def emissions(tokens: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
            return self.projection(self.twisted(tokens, mask=token_mask(inputs), training=training))

        shape = [None, None, self.projection.units]
        return either_precision(emissions, self._in_int8, [tokens, inputs["lengths"]], shape)

    def _in_int8(self, samples: list[Array], b: Builder, tokens: str, lengths: str) -> str:
        return twisted_int8.emissions(self.twisted, self.projection, samples, b, tokens, lengths)

    def infer(self, inputs: Tensors) -> Tensors:
        tags, scores = self.crf.decode(self(inputs), token_mask(inputs))
        return {"tags": tags, "scores": scores}

    def has_exact_scores(self, arrays: Arrays) -> Array:
        """A network that was trained on a few short sentences can blow up past float32's range."""
        emissions, present = np.asarray(self(arrays), np.float32), token_mask(arrays).numpy()
        tags = np.asarray(self.crf.decode(emissions, present)[0])
        on_path = np.take_along_axis(emissions, tags[..., None], axis=-1)[..., 0]
        return ((emissions.max(axis=-1) - on_path) * present).sum(axis=1) < _EXACT_NATS

    def hold_steady(self) -> None:
        """Short sentences do not show that a ReLU recurrence has begun to blow up on long ones."""
        for rnn in self.twisted.rnns:
            rnn.cell.recurrent_kernel.trainable = False

    def loss_sum(self, targets: Tensors, outputs: tf.Tensor) -> tf.Tensor:
        tags = targets["targets"]
        return -tf.reduce_sum(self.crf.log_likelihood(outputs, tags, tags >= 0))

    def output_weights(self) -> list[tuple[keras.Variable, tuple[int, ...]]]:
        crf = self.crf
        in_crf = [(crf.transitions, (0, 1)), (crf.start, (0,)), (crf.end, (0,))]
        return [*super().output_weights(), *in_crf]
