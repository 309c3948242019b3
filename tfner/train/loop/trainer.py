"""Sets up and runs a stage of training, which is one network's."""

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
from tfner.train.data.examples import Data
from tfner.train.loop.calibration import calibrate, sample_to_fit
from tfner.train.loop.fingerprint import fingerprint
from tfner.train.loop.objectives import Scores, entity_f1, entity_objective
from tfner.train.loop.stage import Stage
from tfner.train.loop.threshold import lower_threshold
from tfner.train.loop.training_loop import fit
from tfner.train.loop.work_folder import TAGGER, WorkFolder
from tfner.train.recipe import Training


class Trained(NamedTuple):
    resources: Resources
    networks: dict[str, Any]  # by the stem of their files
    report: str = ""


@dataclass
class Trainer:
    strategy: tf.distribute.Strategy
    work: WorkFolder
    resume: bool = False
    kept_labels: tuple[str, ...] = ()  # the base model's, under --keep-labels

    def train_tagger(
        self,
        resources: Resources,
        training: Training,
        data: Data,
        companions: Mapping[str, Any],
        origins: Sequence[Mapping[str, Any]] = (),
        initialize: Callable[[Any], None] | None = None,
        *,
        tries_thresholds: bool = False,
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
        if sample_to_fit(data.dev):
            predictor = resources.predictor(runs | {"tagger": keras_run(trained)})
            if tries_thresholds and lower_threshold(trained, predictor, data.dev):
                scores = {"f1": entity_f1(predictor, data.dev)}
            calibrate(trained, predictor, data.dev)
        return trained, scores

    def fit(
        self, stage: Stage, preprocessor: Preprocessor, origins: Sequence[Mapping[str, Any]]
    ) -> tuple[Any, Scores]:
        settings = [stage.network.settings, stage.training]
        digest = fingerprint(settings, stage.data, preprocessor, origins)
        scores = fit(stage, self.strategy, self.work, digest, self.resume, self.kept_labels)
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
