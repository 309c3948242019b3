"""What tfner's models share: settings as their config, named inputs, and weights by name."""

import json
from dataclasses import asdict, replace
from typing import Any

import keras
import tensorflow as tf

from tfner.features import Arrays
from tfner.layers.word_vectors import WordVectors

Tensors = dict[str, tf.Tensor]


def int_spec(name: str, *shape: int | None) -> tf.TensorSpec:
    return tf.TensorSpec(shape, tf.int32, name)


class Network(keras.Model):
    """Subclasses define `call`, `infer` (the exported outputs) and `loss_sum`."""

    def __init__(self, settings_type: type, sizes: dict[str, Any], options: dict[str, Any]) -> None:
        keras_options = {
            key: options.pop(key) for key in ("name", "trainable", "dtype") if key in options
        }
        super().__init__(**keras_options)
        self.vector_size = sizes["vector_size"]
        settings = settings_type(**options)
        self.settings = replace(settings, trainable_words=max(settings.trainable_words, 0))
        self._sizes = json.dumps(sizes)  # Keras would wrap and track a dict
        self.word_vectors = WordVectors(
            self.vector_size, self.settings.trainable_words, settings.trainable_rank, name="words"
        )

    def input_specs(self) -> list[tf.TensorSpec]:
        return [
            tf.TensorSpec([None, self.vector_size], tf.float32, "vectors"),
            int_spec("rows", None),
            int_spec("words", None, None),
            int_spec("lengths", None),
        ]

    def inference_function(self) -> Any:
        """`infer` as a tf.function of the inputs, by name or in order."""
        specs = self.input_specs()

        def infer(*arrays: tf.Tensor) -> Tensors:
            return self.infer({spec.name: array for spec, array in zip(specs, arrays, strict=True)})

        return tf.function(infer, input_signature=specs, autograph=False)

    def build(self, input_shape: Any = None) -> None:
        # The sizes come from the settings, so tracing once makes every weight.
        specs = {spec.name: spec for spec in self.input_specs()}
        with tf.init_scope():
            self.call({name: self._example(name, spec) for name, spec in specs.items()})

    @staticmethod
    def _example(name: str, spec: tf.TensorSpec) -> tf.Tensor:
        if name == "level_splits":
            return tf.constant([0, 1])
        shape = [size or 1 for size in spec.shape]
        return tf.ones(shape, spec.dtype) if name == "lengths" else tf.zeros(shape, spec.dtype)

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "trainable": self.trainable, **self.arguments()}

    def arguments(self) -> dict[str, Any]:
        return {**json.loads(self._sizes), **asdict(self.settings)}

    def named_weights(self) -> dict[str, keras.Variable]:
        """Weights by their layers' names. Keras' own paths depend on the order of building."""

        def walk(layer: keras.layers.Layer, prefix: str) -> dict[str, keras.Variable]:
            weights = (*layer._trainable_variables, *layer._non_trainable_variables)
            own = {prefix + weight.name: weight for weight in weights}
            for inner in layer._flatten_layers(include_self=False, recursive=False):
                own |= walk(inner, f"{prefix}{inner.name}/")
            return own

        return walk(self, "")

    def weight_arrays(self) -> Arrays:
        return {name: weight.numpy() for name, weight in self.named_weights().items()}

    def assign_weights(self, arrays: Arrays) -> None:
        for name, weight in self.named_weights().items():
            weight.assign(arrays[name])


def cross_entropy(targets: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    """The sum over all targets but those of -1."""
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(
        tf.maximum(targets, 0), tf.cast(logits, tf.float32)
    )
    return tf.reduce_sum(tf.where(targets >= 0, losses, 0.0))
