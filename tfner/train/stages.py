"""Sets up and runs the two stages of training: the parser, if one is needed, and the tagger."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from tfner.architectures.predictors import Run, TreeParser, TreePredictor
from tfner.errors import TfnerError
from tfner.export.onnx_graphs import to_onnx
from tfner.features.vectors import WordTable
from tfner.models.loading import build_network, keras_run
from tfner.models.network import Network
from tfner.onnx_backend import onnx_run
from tfner.settings import RecurrentSettings
from tfner.storage.folder import Resources
from tfner.train.calibration import calibrate
from tfner.train.examples import Example, Group, labels_of
from tfner.train.loop import Stage, fit
from tfner.train.recipe import Training
from tfner.train.tasks import ParserTask, SequenceTask, Task, TreeTask, parser_inventories

Scores = dict[str, float]


@dataclass
class Data:
    groups: list[Group]
    dev: list[Example]

    @property
    def examples(self) -> list[Example]:
        return [example for group in self.groups for example in group.examples]

    @property
    def tokens(self) -> int:
        return sum(len(example.tokens) for example in self.examples)


@dataclass
class Trainer:
    strategy: tf.distribute.Strategy
    folder: Path  # for checkpoints and logs

    def train_parser(
        self, settings: RecurrentSettings, training: Training, data: Data, table: WordTable
    ) -> tuple[Network, Scores]:
        examples = data.examples
        if not any(e.tree for e in examples) or not any(e.tree for e in data.dev):
            raise TfnerError("The parser needs trees in both parser.train and parser.dev")
        inventories = parser_inventories(examples)
        labels = labels_of(examples)
        arguments = {"labels": labels, "vector_size": table.size, **inventories, **asdict(settings)}

        def make_task(run: Run) -> Task:
            return ParserTask(TreeParser(run, arguments, table), labels, inventories)

        return self._train("parser", arguments, training, data, table, make_task, None)

    def train_tagger(
        self,
        resources: Resources,
        training: Training,
        data: Data,
        networks: dict[str, Network],
        initialize: Callable[[Network], None] | None = None,
    ) -> tuple[Network, Scores]:
        """The tagger learns from the trees that its parser, in `networks`, will give it."""
        config = resources.config
        runs = {}
        if config.parser:
            runs["parser"] = onnx_run(to_onnx(networks["parser"]).SerializeToString())

        def make_task(run: Run) -> Task:
            predictor = resources.predictor({**runs, "tagger": run})
            if isinstance(predictor, TreePredictor):
                return TreeTask(predictor, config.labels)
            return SequenceTask(predictor, config.labels)

        architecture, table = config.architecture, resources.table
        network, scores = self._train(
            architecture, config.network, training, data, table, make_task, initialize
        )
        calibrate(network, resources.predictor({**runs, "tagger": keras_run(network)}), data.dev)
        return network, scores

    def _train(
        self,
        architecture: str,
        arguments: dict[str, Any],
        training: Training,
        data: Data,
        table: WordTable,
        make_task: Callable[[Run], Task],
        initialize: Callable[[Network], None] | None,
    ) -> tuple[Network, Scores]:
        keras.utils.set_random_seed(training.seed)
        with _precision(training.precision), self.strategy.scope():
            network = build_network(architecture, arguments)
        if initialize:
            initialize(network)
        stage = Stage(
            "parser" if architecture == "parser" else "tagger",
            network,
            make_task(keras_run(network)),
            data.groups,
            data.dev,
            training,
            _fingerprint([architecture, arguments, asdict(training), len(table.words)], data),
        )
        scores = fit(stage, self.strategy, self.folder)
        # What is saved belongs to no strategy, and computes in float32.
        with _precision("float32"):
            plain = build_network(architecture, arguments)
        plain.assign_weights(network.weight_arrays())
        return plain, scores


@contextmanager
def _precision(policy: str) -> Iterator[None]:
    previous = keras.config.dtype_policy()
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(previous)


def _fingerprint(settings: Sequence[Any], data: Data) -> str:
    digest = hashlib.sha256(ascii([settings, [group[1:] for group in data.groups]]).encode())
    for tokens, spans, tree in (*data.examples, *data.dev):
        digest.update(
            ascii(
                (tokens, None if spans is None else list(map(tuple, spans)), len(tree or ()))
            ).encode()
        )
    return digest.hexdigest()
