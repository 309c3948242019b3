"""One update of the weights on all replicas, with the optimizer and its schedule."""

from typing import Any

import keras
import tensorflow as tf

from tfner.layers.word_encoder import Tensors
from tfner.models.network import Network
from tfner.models.trainable import TrainableNetwork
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
        self._weights = [weight for _, weight in sorted(named.items()) if weight.trainable]
        with strategy.scope():
            self._optimizer = _optimizer(training, total)
            self._optimizer.build(self._weights)
            # Each replica adds to its own copy, so no step returns anything to the host.
            self._loss = tf.Variable(
                0.0,
                trainable=False,
                synchronization=tf.VariableSynchronization.ON_READ,
                aggregation=tf.VariableAggregation.SUM,
            )
        self.variables: dict[str, Any] = {
            **{f"weights/{name}": weight for name, weight in named.items()},
            **{f"optimizer/{n}": value for n, value in enumerate(self._optimizer.variables)},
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
        optimizer, training = self._optimizer, self._training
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
        optimizer.apply([gradient / replicas for gradient in clipped], self._weights)
        self._loss.assign_add(loss)


def _optimizer(training: Training, total: int) -> keras.Optimizer:
    def learning_rate() -> tf.Tensor:
        done = tf.cast(adam.iterations, tf.float32)
        share = tf.minimum((done + 1) / (_WARM_UP * total), (1 - done / total) / (1 - _WARM_UP))
        return training.learning_rate * tf.minimum(share, 1.0)

    adam = keras.optimizers.Adam(learning_rate, weight_decay=training.weight_decay or None)
    is_scaled = training.precision == "mixed_float16"
    return keras.optimizers.LossScaleOptimizer(adam) if is_scaled else adam
