"""The encoders: the ways in which a network can turn words into vectors."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from tfner.arrays import Arrays
from tfner.encoders.pretrained import Pretrained
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor
from tfner.languages import Language
from tfner.settings import WORD_VECTORS, EncoderConfig, NetworkConfig
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Folder

ENCODERS = {
    WORD_VECTORS: "tfner.encoders.word_vectors:ENCODER",
    "bert": "tfner.encoders.bert:ENCODER",
}
MOST_WEIGHTS = 480_000_000  # in float32, and with room for the rest, within ONNX's limit of 2 GB


class Start(NamedTuple):
    """What a new network takes from a pretrained model."""

    preprocessor: Preprocessor
    options: dict[str, object]  # for its `EncoderConfig`
    weights: Arrays  # by their names within the encoder's layer


class Encoder(NamedTuple):
    read_preprocessor: Callable[[Folder, ModelConfig[Any]], Preprocessor]
    # Gives a `WordEncoder` layer. It imports Keras only when it is called.
    build_layer: Callable[[NetworkConfig], Any]
    describe: Callable[[NetworkConfig], str] = lambda _: ""  # a sentence for a model's card
    # The kinds of model that `--encoder` may name, and how to start from one's first layers.
    model_types: tuple[str, ...] = ()
    start: Callable[[Pretrained, int, Language], Start] | None = None


def get_encoder(kind: str) -> Encoder:
    if kind not in ENCODERS:
        raise TfnerError(f"This tfner has no encoder of the kind {kind!r:.60}. Upgrade tfner")
    encoder: Encoder = resolve_name(ENCODERS[kind])
    return encoder


def start_encoder(
    model: Pretrained, layers: int, language: Language
) -> tuple[Preprocessor, EncoderConfig, Arrays]:
    """Keeps the model's first `layers`, or all if that is 0."""
    encoders = {kind: get_encoder(kind) for kind in ENCODERS}
    for kind, encoder in encoders.items():
        if encoder.start and model.model_type in encoder.model_types:
            preprocessor, options, weights = encoder.start(model, layers, language)
            return preprocessor, EncoderConfig(kind=kind, options=options), weights
    known = ", ".join(name for encoder in encoders.values() for name in encoder.model_types)
    raise TfnerError(
        f"{model.name} is a model of the type {model.model_type!r:.60}, which is unsupported. "
        f"An encoder must be one of {known}"
    )
