"""What tfner's Keras models share: named inputs and outputs, and weights by name."""

from collections.abc import Iterator, Mapping
from typing import Any

import keras
import tensorflow as tf

from tfner.arrays import Array, Arrays
from tfner.networks.layers.word_encoder import Tensors


def int_spec(name: str, *shape: int | None) -> tf.TensorSpec:
    return tf.TensorSpec(shape, tf.int32, name)


def token_mask(inputs: Tensors) -> tf.Tensor:
    """[sentence, token]: false at padding."""
    return tf.range(tf.shape(inputs["words"])[1]) < inputs["lengths"][:, None]


class Network(keras.Model):
    """Anything that is saved as one graph."""

    def input_specs(self) -> list[tf.TensorSpec]:
        raise NotImplementedError

    def infer(self, inputs: Tensors) -> Tensors:
        """The outputs of the exported graph."""
        raise NotImplementedError

    def inference_function(self) -> Any:
        """`infer` as a tf.function of the inputs, by name or in order."""
        specs = self.input_specs()

        def infer(*arrays: tf.Tensor) -> Tensors:
            return self.infer({spec.name: array for spec, array in zip(specs, arrays, strict=True)})

        return tf.function(infer, input_signature=specs, autograph=False)

    def named_weights(self) -> dict[str, keras.Variable]:
        """Weights by their layers' names. Keras' own paths depend on the order of building."""
        return dict(_named_weights(self, ""))

    def weight_arrays(self) -> Arrays:
        return {name: weight.numpy() for name, weight in self.named_weights().items()}

    def assign_weights(self, arrays: Mapping[str, Array]) -> None:
        for name, weight in self.named_weights().items():
            weight.assign(arrays[name])


def _named_weights(layer: keras.Layer, prefix: str) -> Iterator[tuple[str, keras.Variable]]:
    """A layer's inner layers are those in its public attributes, alone or in lists."""
    attributes = (value for name, value in vars(layer).items() if not name.startswith("_"))
    values = (v for value in attributes for v in (value if isinstance(value, list) else [value]))
    inner_layers = [value for value in values if isinstance(value, keras.Layer)]
    inner_weights = {id(weight) for inner in inner_layers for weight in inner.weights}
    for weight in layer.weights:
        if id(weight) not in inner_weights:
            yield prefix + weight.name, weight
    for inner in inner_layers:
        yield from _named_weights(inner, f"{prefix}{inner.name}/")
