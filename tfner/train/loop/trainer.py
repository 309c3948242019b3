"""Sets up and runs the two stages of training: the parser, if one is needed, and the tagger."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import keras
import tensorflow as tf
from msgspec.structs import asdict

from tfner.architectures.brnn_cnn.parser.network import Parser
from tfner.architectures.brnn_cnn.parser.objective import ParserObjective, parser_inventories
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.architectures.brnn_cnn.parser_states import WithParserStates
from tfner.arrays import Arrays
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor
from tfner.networks.loading import keras_run, network_class
from tfner.networks.network import Network
from tfner.networks.trainable import TrainableNetwork
from tfner.resources import Resources
from tfner.settings import ParserConfig, RecurrentSettings
from tfner.storage.presets import ZOO
from tfner.train.data.examples import Data, labels_of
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
from tfner.train.loop.work_folder import PARSER, TAGGER, WorkFolder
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

    def train_parser(
        self,
        settings: RecurrentSettings,
        training: Training,
        data: Data,
        preprocessor: Preprocessor,
        start: Parser | None = None,
    ) -> tuple[Parser, Scores]:
        """With `start`, goes on from that parser's settings and weights."""
        examples = data.examples
        if not any(e.tree for e in examples) or not any(e.tree for e in data.dev):
            raise TfnerError("The parser needs trees in both parser.train and parser.dev")
        config = ParserConfig(
            labels=tuple(labels_of(examples)),
            vector_size=preprocessor.size,
            **parser_inventories(examples),
            **asdict(settings),
        )
        if start and (new := set(config.labels) - set(start.settings.labels)):
            raise TfnerError(f"parser.train has labels that the parser lacks: {sorted(new)}")
        with self._building(training):
            network = start.copy() if start else Parser.from_settings(config)
        objective = ParserObjective(TreeParser(keras_run(network), network.settings, preprocessor))
        stage = Stage(PARSER, network, network, objective, data, training)
        return self._fit(stage, preprocessor, [start.weight_arrays()] if start else [])

    def train_tagger(
        self,
        resources: Resources,
        training: Training,
        data: Data,
        parser: Parser | None,
        origins: Sequence[Mapping[str, Any]] = (),
        initialize: Callable[[Any], None] | None = None,
    ) -> tuple[TrainableNetwork[Any], Scores]:
        """`initialize` sets the first weights, and `origins` are the arrays that it takes."""
        config = resources.config
        with self._building(training):
            network = network_class(config).from_settings(config.network)
            model: Network = network
            if parser and config.network.parser_states:
                model = WithParserStates(network, parser.copy())
        if initialize:
            initialize(network)
        runs = {"parser": keras_run(parser)} if parser else {}
        objective = entity_objective(resources, runs | {"tagger": keras_run(network)})
        parsing: Arrays = parser.weight_arrays() if parser else {}
        lexicon = {str(n): phrases for n, phrases in enumerate(resources.lexicon.phrases)}
        stage = Stage(TAGGER, network, model, objective, data, training)
        trained, scores = self._fit(stage, resources.preprocessor, [*origins, parsing, lexicon])
        calibrate(trained, resources.predictor(runs | {"tagger": keras_run(trained)}), data.dev)
        return trained, scores

    def resumes_format_1(self) -> bool:
        return bool(self.resumed) and 1 in map(checkpoint_version, self.work.checkpoints())

    def _fit(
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
    def _building(self, training: Training) -> Iterator[None]:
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
