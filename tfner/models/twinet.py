"""Twinet (Lu, Li and Xu): twisted RNNs under a CRF."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from tfner.corpus.schemes import tag_names
from tfner.features.classes import CLASS_COUNTS
from tfner.layers import CRF, TwistedRNN
from tfner.layers.phrase_vectors import PhraseVectors
from tfner.layers.token_encoder import TokenEncoder
from tfner.models.network import Network, Tensors, int_spec
from tfner.settings import SequenceSettings


@keras.saving.register_keras_serializable("tfner")
class Twinet(Network):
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
        super().__init__(SequenceSettings, sizes, options)
        settings = self.settings
        self.encoder = TokenEncoder(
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
        vectors = self.word_vectors(inputs["vectors"], inputs["rows"])
        extra = None
        if self.phrases:
            rows = tf.gather(inputs["rows"], inputs["words"]) * tf.cast(_mask(inputs), tf.int32)
            extra = self.phrase_part(self.dropout(self.phrases(rows), training=training))
        tokens = self.encoder(vectors, inputs["words"], inputs["classes"], extra)
        tokens = self.dropout(tokens, training=training)
        return self.projection(self.twisted(tokens, mask=_mask(inputs), training=training))

    def infer(self, inputs: Tensors) -> Tensors:
        tags, scores = self.crf.decode(self(inputs), _mask(inputs))
        return {"tags": tags, "scores": scores}

    def loss_sum(self, batch: Tensors) -> tf.Tensor:
        targets = batch["targets"]
        emissions = self(batch, training=True)
        return -tf.reduce_sum(self.crf.log_likelihood(emissions, targets, targets >= 0))


def _mask(inputs: Tensors) -> tf.Tensor:
    return tf.range(tf.shape(inputs["words"])[1]) < inputs["lengths"][:, None]
