"""The first paper's baseline: a BiLSTM that tags each token."""

from tfner.architectures import Architecture
from tfner.settings import RecurrentConfig, RecurrentSettings

ARCHITECTURE = Architecture(
    name="sequential",
    summary="a BiLSTM that tags each token",
    settings=RecurrentSettings,
    config=RecurrentConfig,
    network=f"{__name__}.network:SequentialTagger",
    left_open=("units", "dropout", "feature_size", "layers"),
)
