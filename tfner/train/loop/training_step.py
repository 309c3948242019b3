"""One update of the weights on all replicas, with the optimizer and its schedule."""

from typing import Any

import keras
import tensorflow as tf

from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network
from tfner.networks.trainable import TrainableNetwork
from tfner.train.recipe import Training

_WARM_UP = 0.05


class TrainingStep:
    """`model` runs `network`, whose weights are trained for `total` steps."""

    def __init__(
        self,
        network: TrainableNetwork[Any],
        model: Network,
        training: Training,
        total: int,
        strategy: tf.distribute.Strategy,
    ) -> None:
        self._network = network
        self._model = model
        self._training = training
        self._strategy = strategy
        named = network.named_weights()
        groups = _by_learning_rate(network, training)
        self._weights = [weight for _, weights in groups for weight in weights]
        self._optimizers = []
        with strategy.scope():
            for rate, weights in groups:
                self._optimizers.append((_optimizer(training, rate, total), weights))
                self._optimizers[-1][0].build(weights)
            # Each replica adds to its own copy, so no step returns anything to the host.
            self._loss = tf.Variable(
                0.0,
                trainable=False,
                synchronization=tf.VariableSynchronization.ON_READ,
                aggregation=tf.VariableAggregation.SUM,
            )
        states = (value for optimizer, _ in self._optimizers for value in optimizer.variables)
        self.variables: dict[str, Any] = {
            **{f"weights/{name}": weight for name, weight in named.items()},
            **{f"optimizer/{n}": value for n, value in enumerate(states)},
            **{f"seeds/{n}": value for n, value in enumerate(network.non_trainable_variables)},
        }

    @tf.function(autograph=False)
    def __call__(self, batches: Any) -> None:
        self._strategy.run(self._on_replica, (next(batches),))

    def take_loss(self) -> float:
        """The sum of the steps' losses since this was last called."""
        loss = float(self._loss.read_value())
        self._loss.assign(0.0)
        return loss

    def _on_replica(self, batch: Tensors) -> None:
        # Clipping spreads an overflow to every gradient, so all optimizers keep one loss scale.
        (optimizer, _), training = self._optimizers[0], self._training
        with tf.GradientTape() as tape:
            outputs = self._model(batch, training=True)
            # A fixed divisor gives every token the same weight, however a batch is split.
            loss = self._network.loss_sum(batch, outputs) / training.batch_tokens
            scaled = optimizer.scale_loss(loss)
        gradients = tape.gradient(scaled, self._weights, unconnected_gradients="zero")
        # Keras would clip each replica's gradient before adding them, which one device does not.
        dense = [tf.convert_to_tensor(gradient) for gradient in gradients]
        summed = tf.distribute.get_replica_context().all_reduce("sum", dense)
        clipped, _ = tf.clip_by_global_norm(summed, optimizer.scale_loss(training.clip_norm))
        replicas = self._strategy.num_replicas_in_sync
        shares = iter(clipped if replicas == 1 else [gradient / replicas for gradient in clipped])
        for optimizer, weights in self._optimizers:
            optimizer.apply([next(shares) for _ in weights], weights)
        self._loss.assign_add(loss)


def _by_learning_rate(
    network: TrainableNetwork[Any], training: Training
) -> list[tuple[float, list[keras.Variable]]]:
    """The weights to train. A pretrained encoder's have a rate of their own, which may be 0."""
    weights = [weight for _, weight in sorted(network.named_weights().items()) if weight.trainable]
    encoder, rate = network.word_encoder, training.encoder_learning_rate
    if encoder.learning_rate is None:
        return [(training.learning_rate, weights)]
    pretrained = set(map(id, encoder.weights))
    groups = [
        (training.learning_rate, [w for w in weights if id(w) not in pretrained]),
        (encoder.learning_rate if rate is None else rate, encoder.trainable_weights),
    ]
    return [group for group in groups if all(group)]


def _optimizer(training: Training, rate: float, total: int) -> keras.Optimizer:
    def learning_rate() -> tf.Tensor:
        done = tf.cast(adam.iterations, tf.float32)
        share = tf.minimum((done + 1) / (_WARM_UP * total), (1 - done / total) / (1 - _WARM_UP))
        return rate * tf.minimum(share, 1.0)

    adam = keras.optimizers.Adam(learning_rate, weight_decay=training.weight_decay or None)
    is_scaled = training.precision == "mixed_float16"
    return keras.optimizers.LossScaleOptimizer(adam) if is_scaled else adam
