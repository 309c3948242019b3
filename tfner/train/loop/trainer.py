"""Sets up and runs a stage of training, which is one network's."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import keras
import tensorflow as tf

from tfner.features.preprocessor import Preprocessor
from tfner.networks.loading import keras_run, network_class
from tfner.networks.trainable import TrainableNetwork
from tfner.resources import Resources
from tfner.storage.presets import ZOO
from tfner.train.data.examples import Data
from tfner.train.loop import format_1
from tfner.train.loop.calibration import calibrate
from tfner.train.loop.checkpoint import (
    CHECKPOINT_VERSION,
    checkpoint_fingerprint,
    checkpoint_version,
)
from tfner.train.loop.fingerprint import fingerprint
from tfner.train.loop.objectives import Scores, entity_objective
from tfner.train.loop.training_loop import Stage, fit
from tfner.train.loop.work_folder import TAGGER, WorkFolder
from tfner.train.recipes.job import Job
from tfner.train.recipes.recipe import Training

# By a checkpoint's version, the zoo's models that had other weights when it was saved.
_RETRAINED = {2: [ZOO / "twinet-chinese"]}
_log = logging.getLogger(__name__)


class Trained(NamedTuple):
    resources: Resources
    networks: dict[str, Any]  # by the stem of their files
    report: str = ""


@dataclass
class Trainer:
    strategy: tf.distribute.Strategy
    work: WorkFolder
    resumed: Job | None = None  # the job, if it is to go on from any checkpoints

    def train_tagger(
        self,
        resources: Resources,
        training: Training,
        data: Data,
        companions: Mapping[str, Any],
        origins: Sequence[Mapping[str, Any]] = (),
        initialize: Callable[[Any], None] | None = None,
    ) -> tuple[TrainableNetwork[Any], Scores]:
        """`initialize` sets the first weights, and `origins` are the arrays that it takes."""
        config = resources.config
        with self.building(training):
            network = network_class(config).from_settings(config.network)
            model = network.behind({stem: own.copy() for stem, own in companions.items()})
        if initialize:
            initialize(network)
        runs = {stem: keras_run(own) for stem, own in companions.items()}
        objective = entity_objective(resources, runs | {"tagger": keras_run(network)})
        stage = Stage(TAGGER, network, model, objective, data, training)
        trained, scores = self.fit(stage, resources.preprocessor, origins)
        calibrate(trained, resources.predictor(runs | {"tagger": keras_run(trained)}), data.dev)
        return trained, scores

    def resumes_format_1(self) -> bool:
        return bool(self.resumed) and 1 in map(checkpoint_version, self.work.checkpoints())

    def fit(
        self, stage: Stage, preprocessor: Preprocessor, origins: Sequence[Mapping[str, Any]]
    ) -> tuple[Any, Scores]:
        path, job, config = self.work.checkpoint(stage.name), self.resumed, stage.network.settings
        version = checkpoint_version(path) if job and path.exists() else None
        if job and version == 1 and not job.keep_labels:
            digest = format_1.fingerprint(job, config, stage.training, stage.data, preprocessor)
        elif job and job.base and version and job.base in _RETRAINED.get(version, []):
            _log.warning(
                "%s has been retrained since this checkpoint was saved. The run goes on from the "
                "checkpoint, but cannot check that the data and settings are the same",
                job.base.name,
            )
            digest = checkpoint_fingerprint(path)
        else:
            version = None if version == 1 else version  # see `format_1.kept_labels_weights`
            digest = fingerprint([config, stage.training], stage.data, preprocessor, origins)
        identity = (version or CHECKPOINT_VERSION, digest)
        scores = fit(stage, self.strategy, self.work, identity, resume=bool(version))
        # What is saved belongs to no strategy, and computes in float32.
        with _precision("float32"):
            return stage.network.copy(), scores

    @contextmanager
    def building(self, training: Training) -> Iterator[None]:
        keras.utils.set_random_seed(training.seed)
        with _precision(training.precision), self.strategy.scope():
            yield


@contextmanager
def _precision(policy: str) -> Iterator[None]:
    previous = keras.config.dtype_policy()
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(previous)
