"""One record for each architecture. No other code knows an architecture by its name."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tfner import settings
from tfner.architectures.brnn_cnn.lexicon import Lexicon
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.architectures.brnn_cnn.predictor import TreePredictor
from tfner.architectures.prediction import Predictor
from tfner.architectures.sequence_predictor import SequencePredictor
from tfner.arrays import Run
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor


class Architecture(NamedTuple):
    name: str
    summary: str  # for a model's card
    settings: type[settings.WordSettings]  # a recipe's [network], with its defaults
    config: type[settings.NetworkConfig]
    network: str  # the Keras class, by name, since tagging must not import TensorFlow
    predictor: Callable[
        [Run, Sequence[str], Any, Preprocessor, Lexicon, TreeParser | None], Predictor
    ]
    has_trees: bool = False  # its folder holds lexicons and, as a rule, a parser
    reads_phrases: bool = False  # it can take a recipe's `phrase_vectors`
    left_open: tuple[str, ...] = ()  # settings that its paper gives no value for


def _sequence_predictor(
    run: Run,
    labels: Sequence[str],
    config: settings.SequenceSettings,
    preprocessor: Preprocessor,
    *_: object,
) -> Predictor:
    return SequencePredictor(run, labels, preprocessor, config.feature)


BRNN_CNN = Architecture(
    "brnn-cnn",
    "BRNN-CNN, which classifies the nodes of a constituency tree",
    settings.TreeSettings,
    settings.TreeConfig,
    "tfner.architectures.brnn_cnn.network:BRNNCNN",
    TreePredictor,
    has_trees=True,
)
TWINET = Architecture(
    "twinet",
    "Twinet, twisted RNNs under a CRF",
    settings.SequenceSettings,
    settings.TwinetConfig,
    "tfner.architectures.twinet.network:Twinet",
    _sequence_predictor,
    reads_phrases=True,
    left_open=("units", "dropout", "feature_size"),
)
SEQUENTIAL = Architecture(
    "sequential",
    "a BiLSTM that tags each token",
    settings.RecurrentSettings,
    settings.RecurrentConfig,
    "tfner.architectures.sequential.network:SequentialTagger",
    _sequence_predictor,
    left_open=("units", "dropout", "feature_size", "layers"),
)
ARCHITECTURES = (BRNN_CNN, TWINET, SEQUENTIAL)


def get_architecture(name: object) -> Architecture:
    for architecture in ARCHITECTURES:
        if architecture.name == name:
            return architecture
    names = ", ".join(architecture.name for architecture in ARCHITECTURES)
    raise TfnerError(f"architecture must be one of {names}, not {name!r:.60}")
