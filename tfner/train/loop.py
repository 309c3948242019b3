"""The training loop. Keras' `fit` cannot split packed trees between replicas."""

import math
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import keras
import tensorflow as tf
from tqdm import tqdm

from tfner.errors import TfnerError
from tfner.models.network import Network, Tensors
from tfner.train.checkpoint import Progress, restore_checkpoint, save_checkpoint
from tfner.train.devices import is_chief
from tfner.train.examples import Example, Group
from tfner.train.feed import Feed
from tfner.train.recipe import Training
from tfner.train.tasks import Task

_WARM_UP = 0.05
_LOG_STEPS = 50


class Stage(NamedTuple):
    name: str
    network: Network
    task: Task
    groups: Sequence[Group]
    dev: Sequence[Example]
    training: Training
    fingerprint: str


def fit(stage: Stage, strategy: tf.distribute.Strategy, folder: Path) -> dict[str, float]:
    """Goes on from any checkpoint in `folder`. Leaves the best weights, and gives their scores."""
    network, training = stage.network, stage.training
    feed = Feed(stage.groups, stage.task, training)
    total = feed.epoch_ends[-1]
    if not total:
        raise TfnerError("The sources' weights leave no sentence to train on")
    with strategy.scope():
        optimizer = _optimizer(network, training, total)
    variables = _variables(network, optimizer)
    path = folder / f"{stage.name}.npz"
    progress, best = Progress(stage.fingerprint), network.weight_arrays()
    if path.exists():
        progress, best = restore_checkpoint(path, stage.fingerprint, variables)
    chief = is_chief(strategy)
    logs = str(folder / "logs" / stage.name)
    writer = tf.summary.create_file_writer(logs) if chief else tf.summary.create_noop_writer()
    step = _make_step(stage, strategy, optimizer, feed, progress.step)
    bar = tqdm(desc=stage.name, total=total, initial=progress.step, disable=None, leave=False)
    losses, tokens, started = [], 0, time.perf_counter()

    while not progress.finished:
        losses.append(float(step()))
        if not math.isfinite(losses[-1]):
            raise TfnerError(
                f"The loss is {losses[-1]} (NaN or infinite) at step {progress.step + 1}, so "
                "training stopped. Lower training.learning_rate, or use float32 precision"
            )
        tokens += feed.tokens(progress.step)
        progress.step += 1
        bar.update()
        if progress.step % _LOG_STEPS == 0:
            recent = sum(losses[-_LOG_STEPS:]) / len(losses[-_LOG_STEPS:])
            bar.set_postfix(loss=f"{recent:.4f}")
            _log(writer, progress.step, {"loss": recent})
        ends_epoch = progress.step in feed.epoch_ends
        if ends_epoch:
            speed = tokens / (time.perf_counter() - started)
            scores = stage.task.evaluate(stage.dev)
            if _record(progress, scores):
                best = network.weight_arrays()
            progress.finished = (
                progress.step == total or 0 < training.patience <= progress.stale_epochs
            )
            _log(writer, progress.step, {f"dev/{name}": value for name, value in scores.items()})
            tqdm.write(
                f"{stage.name} epoch {feed.epoch_ends.index(progress.step) + 1}: "
                f"loss {sum(losses) / len(losses):.4f}, {speed:,.0f} tokens/s, dev "
                + ", ".join(f"{name} {100 * value:.2f}" for name, value in scores.items()),
                sys.stderr,
            )
            losses, tokens, started = [], 0, time.perf_counter()
        if chief and (ends_epoch or progress.step % training.checkpoint_steps == 0):
            save_checkpoint(path, progress, variables, best)
    bar.close()
    writer.close()
    network.assign_weights(best)
    return progress.best_scores


def _record(progress: Progress, scores: dict[str, float]) -> bool:
    """Whether these are the best scores yet. A tie goes to the longer-trained weights."""
    name = next(iter(scores))
    change = scores[name] - progress.best_scores.get(name, -1)
    # A model that has found nothing yet has not started, let alone stalled.
    progress.stale_epochs = 0 if change > 0 or not scores[name] else progress.stale_epochs + 1
    if change >= 0:
        progress.best_scores = scores
    return change >= 0


def _log(writer: Any, step: int, values: dict[str, float]) -> None:
    with writer.as_default():
        for name, value in values.items():
            tf.summary.write(name, tf.constant(value), step, metadata=_SCALAR)


# What tf.summary.scalar writes, without needing TensorBoard to be installed.
_SCALAR = tf.compat.v1.SummaryMetadata(plugin_data={"plugin_name": "scalars"})


def _trained_weights(network: Network) -> list[keras.Variable]:
    return [weight for _, weight in sorted(network.named_weights().items()) if weight.trainable]


def _optimizer(network: Network, training: Training, total: int) -> keras.Optimizer:
    def learning_rate() -> tf.Tensor:
        done = tf.cast(adam.iterations, tf.float32)
        share = tf.minimum((done + 1) / (_WARM_UP * total), (1 - done / total) / (1 - _WARM_UP))
        return training.learning_rate * tf.minimum(share, 1.0)

    optimizer = adam = keras.optimizers.Adam(
        learning_rate, weight_decay=training.weight_decay or None
    )
    if training.precision == "mixed_float16":
        optimizer = keras.optimizers.LossScaleOptimizer(adam)
    optimizer.build(_trained_weights(network))
    return optimizer


def _variables(network: Network, optimizer: keras.Optimizer) -> dict[str, Any]:
    return {
        **{f"weights/{name}": weight for name, weight in network.named_weights().items()},
        **{f"optimizer/{index}": value for index, value in enumerate(optimizer.variables)},
        **{f"seeds/{index}": value for index, value in enumerate(network.non_trainable_variables)},
    }


def _make_step(
    stage: Stage, strategy: tf.distribute.Strategy, optimizer: Any, feed: Feed, first_step: int
) -> Callable[[], tf.Tensor]:
    weights = _trained_weights(stage.network)
    replicas = strategy.num_replicas_in_sync
    specs = {spec.name: spec for spec in stage.network.input_specs()}
    specs |= {name: tf.TensorSpec([None] * n, tf.int32) for name, n in stage.task.targets.items()}

    def dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
        count = replicas // context.num_input_pipelines
        own = range(context.input_pipeline_id * count, (context.input_pipeline_id + 1) * count)
        shares = feed.shares(first_step, own, replicas)
        return tf.data.Dataset.from_generator(
            lambda: ({name: share[name] for name in specs} for share in shares),
            output_signature=specs,
        ).prefetch(2 * count)

    def replica_step(batch: Tensors) -> tf.Tensor:
        with tf.GradientTape() as tape:
            # A fixed divisor gives every token the same weight, however a batch is split.
            loss = stage.network.loss_sum(batch) / stage.training.batch_tokens
            scaled = optimizer.scale_loss(loss)
        gradients = tape.gradient(scaled, weights, unconnected_gradients="zero")
        # Keras would clip each replica's gradient before adding them, which one device does not.
        dense = [tf.convert_to_tensor(gradient) for gradient in gradients]
        summed = tf.distribute.get_replica_context().all_reduce("sum", dense)
        clipped, _ = tf.clip_by_global_norm(summed, optimizer.scale_loss(stage.training.clip_norm))
        optimizer.apply([gradient / replicas for gradient in clipped], weights)
        return loss

    @tf.function(autograph=False)
    def step(batches: Any) -> tf.Tensor:
        return strategy.reduce("sum", strategy.run(replica_step, (next(batches),)), axis=None)

    batches = iter(strategy.distribute_datasets_from_function(dataset))
    return lambda: step(batches)
