"""The training loop. Keras' `fit` cannot split packed trees between replicas."""

import logging
import math
import time
from typing import Any

import tensorflow as tf
from tqdm import tqdm

from tfner.errors import TfnerError
from tfner.train.loop.checkpoint import (
    CHECKPOINT_VERSION,
    Progress,
    read_checkpoint,
    save_checkpoint,
)
from tfner.train.loop.cluster import is_chief
from tfner.train.loop.input_pipeline import InputPipeline
from tfner.train.loop.migration import migrate
from tfner.train.loop.objectives import Scores
from tfner.train.loop.stage import Stage
from tfner.train.loop.training_step import TrainingStep
from tfner.train.loop.work_folder import WorkFolder

_LOG_STEPS = 50
_log = logging.getLogger(__name__)


def fit(
    stage: Stage,
    strategy: tf.distribute.Strategy,
    work: WorkFolder,
    fingerprint: str,
    resume: bool,
    kept_labels: tuple[str, ...],
) -> Scores:
    """Leaves the weights that are best on dev, and gives their scores. With no dev, the last."""
    network, training, chief = stage.network, stage.training, is_chief()
    pipeline = InputPipeline(stage.data.groups + stage.data.made_up, stage.objective, training)
    total = pipeline.epoch_ends[-1]
    if not total:
        raise TfnerError("The sources' weights leave no sentence to train on")
    step = TrainingStep(network, stage.model, training, total, strategy)
    path = work.checkpoint(stage.name)
    progress, best = Progress(fingerprint), network.weight_arrays()
    if resume and path.exists():
        saved = read_checkpoint(path)
        if saved.progress.format_version < CHECKPOINT_VERSION:
            saved = migrate(saved, fingerprint, stage, step.variables, total, kept_labels)
        saved.restore(fingerprint, step.variables)
        progress, best = saved.progress, saved.under("best/")
    if progress.finished:
        network.assign_weights(best)
        return progress.best_scores
    batches = iter(pipeline.distributed(strategy, stage.model.input_specs(), progress.step))
    logs = str(work.logs(stage.name))
    writer = tf.summary.create_file_writer(logs) if chief else tf.summary.create_noop_writer()
    bar = tqdm(desc=stage.name, total=total, initial=progress.step, disable=None, leave=False)
    epoch_loss, first_step, started = 0.0, progress.step, time.perf_counter()

    while not progress.finished:
        # The host waits for the device only here, between runs of steps.
        epoch = next(n for n, end in enumerate(pipeline.epoch_ends) if end > progress.step)
        pauses = (_LOG_STEPS, training.checkpoint_steps)
        count = min(
            pipeline.epoch_ends[epoch] - progress.step, *(n - progress.step % n for n in pauses)
        )
        for _ in range(count):
            step(batches)
            bar.update()
        progress.step += count
        loss = _checked(step.take_loss(), progress.step)
        epoch_loss += loss
        bar.set_postfix(loss=f"{loss / count:.4f}")
        _summarize(writer, progress.step, {"loss": loss / count})
        ends_epoch = progress.step == pipeline.epoch_ends[epoch]
        if ends_epoch:
            steps = range(first_step, progress.step)
            speed = sum(map(pipeline.tokens, steps)) / (time.perf_counter() - started)
            scores = stage.objective.evaluate(stage.data.dev) if stage.data.dev else {}
            if not scores or _record(progress, scores):
                best = network.weight_arrays()
            is_stalled = 0 < training.patience <= progress.stale_epochs
            progress.finished = progress.step == total or is_stalled
            _summarize(writer, progress.step, {f"dev/{name}": v for name, v in scores.items()})
            listed = "".join(f", dev {name} {100 * value:.2f}" for name, value in scores.items())
            _log.info(
                f"{stage.name} epoch {epoch + 1}: loss {epoch_loss / len(steps):.4f}, "
                f"{speed:,.0f} tokens/s{listed}"
            )
            epoch_loss, first_step, started = 0.0, progress.step, time.perf_counter()
        if chief and (ends_epoch or progress.step % training.checkpoint_steps == 0):
            save_checkpoint(path, progress, step.variables, best)
    bar.close()
    writer.close()
    network.assign_weights(best)
    return progress.best_scores


def _checked(loss: float, step: int) -> float:
    if math.isfinite(loss):
        return loss
    raise TfnerError(
        f"The loss became {loss} (NaN or infinite) by step {step}, so training stopped. "
        "Lower training.learning_rate, or use float32 precision"
    )


def _record(progress: Progress, scores: Scores) -> bool:
    """Whether these are the best scores yet. A tie goes to the longer-trained weights."""
    name = next(iter(scores))
    change = scores[name] - progress.best_scores.get(name, -1)
    # A model that has found nothing yet has not started, let alone stalled.
    progress.stale_epochs = 0 if change > 0 or not scores[name] else progress.stale_epochs + 1
    if change >= 0:
        progress.best_scores = scores
    return change >= 0


def _summarize(writer: Any, step: int, values: dict[str, float]) -> None:
    with writer.as_default():
        for name, value in values.items():
            tf.summary.write(name, tf.constant(value), step, metadata=_SCALAR)


# What tf.summary.scalar writes, without needing TensorBoard to be installed.
_SCALAR = tf.compat.v1.SummaryMetadata(plugin_data={"plugin_name": "scalars"})
