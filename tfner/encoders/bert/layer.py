"""The Keras half of the encoder."""

from typing import Any

import keras
import tensorflow as tf

from tfner.encoders.bert.options import BertOptions
from tfner.encoders.bert.preprocessor import CASE_COUNT
from tfner.networks.layers.transformer import LayerNorm, TransformerBlock, packing
from tfner.networks.layers.word_encoder import Tensors, WordEncoder


class Bert(WordEncoder):
    """Gives the last state of each token's first piece. Its weights are zero until assigned."""

    def __init__(self, size: int, options: BertOptions, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.size = size
        # 1e-4 for MiniLM, 3.5e-5 for a base model and 2.3e-5 for a large one.
        self.learning_rate = 1e-4 * (384 / max(size, 384)) ** 1.5
        self.positions = self.add_weight((options.window, size), "zeros", name="positions")
        self.cases: keras.Variable | None = None
        if options.is_uncased:
            self.cases = self.add_weight((CASE_COUNT, size), "zeros", name="cases")
        self.norm = LayerNorm(size, options.epsilon, name="norm")
        self.blocks = [
            TransformerBlock(
                size, options.heads, options.inner_size, options.epsilon, name=f"block_{n}"
            )
            for n in range(options.layers)
        ]

    def input_specs(self) -> list[tf.TensorSpec]:
        names = ["window_lengths", "first_pieces", *["piece_cases"] * (self.cases is not None)]
        vectors = tf.TensorSpec([None, self.size], tf.float32, "piece_vectors")
        return [vectors, *(tf.TensorSpec([None], tf.int32, name) for name in names)]

    def call(self, inputs: Tensors, training: bool = False) -> tf.Tensor:
        pieces, slots, present = packing(inputs["window_lengths"])
        states = tf.cast(inputs["piece_vectors"], self.compute_dtype)  # [piece, size]
        states += tf.gather(tf.convert_to_tensor(self.positions), slots % tf.shape(pieces)[1])
        if self.cases is not None:
            states += tf.gather(tf.convert_to_tensor(self.cases), inputs["piece_cases"])
        states = self.norm(states)
        for block in self.blocks[:-1]:
            states = block(states, states, pieces, slots, present)
        # The other pieces' last states would never be read.
        wanted, slots = (tf.gather(values, inputs["first_pieces"]) for values in (states, slots))
        return self.blocks[-1](states, wanted, pieces, slots, present)  # [token, size]
