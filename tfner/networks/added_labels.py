"""A model that keeps its labels: the old network as it was, and one more for each set of new ones.

Their results are merged inside the graph, which has the inputs and outputs of a single network.
So every back end and every export treats it as one.
"""

from collections.abc import Sequence, Set
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network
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
        merged, *later = (n.renumber(n.infer(inputs), self._labels) for n in self.networks)
        for outputs, scope in zip(later, self.scopes, strict=True):
            merged = self.networks[0].merge(inputs, merged, outputs, scope.covers(inputs))
        return merged
