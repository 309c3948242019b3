"""Trains the parser, as a stage of its own before the tree network's."""

from msgspec.structs import asdict

from tfner.architectures.brnn_cnn.parser.network import Parser
from tfner.architectures.brnn_cnn.parser.objective import ParserObjective, parser_inventories
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor
from tfner.networks.loading import keras_run
from tfner.settings import ParserConfig, RecurrentSettings
from tfner.train.data.examples import Data, labels_of
from tfner.train.loop.objectives import Scores
from tfner.train.loop.stage import Stage
from tfner.train.loop.trainer import Trainer
from tfner.train.loop.work_folder import PARSER
from tfner.train.recipe import Training


def train_parser(
    trainer: Trainer,
    settings: RecurrentSettings,
    training: Training,
    data: Data,
    preprocessor: Preprocessor,
    start: Parser | None = None,
) -> tuple[Parser, Scores]:
    """With `start`, goes on from that parser's settings and weights."""
    examples = data.examples
    if not any(e.tree for e in examples) or (data.dev and not any(e.tree for e in data.dev)):
        raise TfnerError("The parser needs trees in both parser.train and parser.dev")
    config = ParserConfig(
        labels=tuple(labels_of(examples)),
        vector_size=preprocessor.size,
        **parser_inventories(examples),
        **asdict(settings),
    )
    if start and (new := set(config.labels) - set(start.settings.labels)):
        raise TfnerError(f"parser.train has labels that the parser lacks: {sorted(new)}")
    with trainer.building(training):
        network = start.copy() if start else Parser.from_settings(config)
    objective = ParserObjective(TreeParser(keras_run(network), network.settings, preprocessor))
    stage = Stage(PARSER, network, network, objective, data, training)
    return trainer.fit(stage, preprocessor, [start.weight_arrays()] if start else [])
