"""A network that is built from a typed config, starts with an encoder, and has a loss."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, Self, TypeVar

import keras
import msgspec
import numpy as np
import tensorflow as tf

from tfner.arrays import Array, Arrays
from tfner.encoders import get_encoder
from tfner.features.tags import tag_names
from tfner.networks.decoding import merge_tags
from tfner.networks.layers.word_encoder import Tensors, WordEncoder
from tfner.networks.network import Network, int_spec
from tfner.settings import EncoderConfig, NetworkConfig
from tfner.storage.config import ModelConfig

C = TypeVar("C", bound=NetworkConfig)
_NEW_OUTPUT_PENALTY = 3  # nats below "no entity", so that a new label starts out rare


class TrainableNetwork(Network, Generic[C]):
    """Subclasses define `call`, `infer` and `loss_sum`."""

    def __init__(self, config_type: type[C], arguments: dict[str, Any]) -> None:
        keras_keys = arguments.keys() & {"name", "trainable", "dtype"}
        super().__init__(**{key: arguments.pop(key) for key in keras_keys})
        arguments["encoder"] = msgspec.convert(arguments.get("encoder", {}), EncoderConfig)
        values: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in arguments.items()}
        self.settings: C = config_type(**values)
        encoder = get_encoder(self.settings.encoder.kind)
        self.word_encoder: WordEncoder = encoder.build_layer(self.settings)

    @classmethod
    def from_settings(cls, config: C) -> Self:
        network = cls(**msgspec.to_builtins(config))
        network.build()
        return network

    @staticmethod
    def companions(config: ModelConfig[Any]) -> dict[str, Network]:
        """A model's other networks, by the stems of their files. They are frozen as this trains."""
        return {}

    def behind(self, companions: Mapping[str, Any]) -> Network:
        """What training calls: this network, after any companions that it reads on the device."""
        return self

    def copy(self) -> Self:
        """The same weights, under the current strategy and precision."""
        network = self.from_settings(self.settings)
        network.assign_weights(self.weight_arrays())
        return network

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "trainable": self.trainable} | msgspec.to_builtins(self.settings)

    def input_specs(self) -> list[tf.TensorSpec]:
        shared = [int_spec("words", None, None), int_spec("lengths", None)]
        return [*self.word_encoder.input_specs(), *shared]

    def build(self, input_shape: Any = None) -> None:
        # The sizes come from the settings, so one call makes every weight.
        with tf.init_scope():
            self.call(self.smallest_inputs())

    def smallest_inputs(self) -> Tensors:
        """One sentence of one unknown word."""
        zeros = {
            spec.name: tf.zeros([size or 1 for size in spec.shape], spec.dtype)
            for spec in self.input_specs()
        }
        return zeros | {name: tf.constant([1]) for name in zeros if name.endswith("lengths")}

    def assign_encoder(self, arrays: Mapping[str, Any]) -> None:
        """Sets pretrained weights, which are named as within the encoder."""
        named = self.named_weights()
        for name, values in arrays.items():
            named[f"{self.word_encoder.name}/{name}"].assign(values)

    def hold_steady(self) -> None:
        """Freezes any weights that a little data would do more harm than good to."""

    def loss_sum(self, targets: Tensors, outputs: Any) -> tf.Tensor:
        """The loss of what `call` gave, summed over the batch. A target of -1 is ignored."""
        raise NotImplementedError

    def has_exact_scores(self, arrays: Arrays) -> Array:
        """[sentence]: whether every back end should agree on its scores."""
        return np.ones(len(arrays["lengths"]), bool)

    def token_tags(self, inputs: Tensors, outputs: Tensors) -> Tensors:
        """What `infer` gave, as `tags` and `scores`, each [sentence, token]."""
        return outputs

    def renumber(self, outputs: Tensors, labels: Sequence[str]) -> Tensors:
        """What `infer` gave, as a network with all of `labels` would have given it."""
        numbers = list(map(tag_names(labels).index, tag_names(self.settings.labels)))
        return outputs | {"tags": tf.gather(np.array(numbers, np.int32), outputs["tags"])}

    def merge(self, inputs: Tensors, old: Tensors, new: Tensors, covers: tf.Tensor) -> Tensors:
        """A new entity takes the place of those that it overlaps, if `covers` has them all."""
        return merge_tags(inputs, old, new, covers)

    def output_names(self, labels: Sequence[str]) -> list[str]:
        """What each of the last layer's outputs stands for. The first is "no entity"."""
        return tag_names(labels)

    def output_weights(self) -> list[tuple[keras.Variable, tuple[int, ...]]]:
        """The weights that the final scores are linear in, each with its axes over the outputs."""
        return [(self.projection.kernel, (1,)), (self.projection.bias, (0,))]

    def inherit(self, old: "TrainableNetwork[C]", forerunners: Mapping[str, str]) -> None:
        """Takes the weights of a network with other labels.

        A label starts from the outputs of its forerunner, or else from those of "no entity".
        """
        old_places = {name: n for n, name in enumerate(old.output_names(old.settings.labels))}
        wanted = self.output_names([forerunners.get(label, "") for label in self.settings.labels])
        places = np.array([old_places.get(name, 0) for name in wanted])
        axes = {id(weight): over_outputs for weight, over_outputs in self.output_weights()}
        old_arrays = old.weight_arrays()
        for name, weight in self.named_weights().items():
            values = old_arrays[name]
            for axis in axes.get(id(weight), ()):
                values = values.take(places, axis)
            weight.assign(values)
        is_new = np.array([0, *(places[1:] == 0)], np.float32)
        self.projection.bias.assign(self.projection.bias.numpy() - _NEW_OUTPUT_PENALTY * is_new)


def cross_entropy(targets: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    """The sum over all targets but those of -1."""
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(
        tf.maximum(targets, 0), tf.cast(logits, tf.float32)
    )
    return tf.reduce_sum(tf.where(targets >= 0, losses, 0.0))
