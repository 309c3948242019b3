"""The encoders: the ways in which a network can turn words into vectors."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor
from tfner.settings import WORD_VECTORS, NetworkConfig
from tfner.storage.config import ModelConfig
from tfner.storage.folder import Folder

ENCODERS = {
    WORD_VECTORS: "tfner.encoders.word_vectors:ENCODER",
}


class Encoder(NamedTuple):
    read_preprocessor: Callable[[Folder, ModelConfig[Any]], Preprocessor]
    # Gives a `tfner.layers.word_encoder.WordEncoder`. It imports Keras only when it is called.
    build_layer: Callable[[NetworkConfig], Any]


def get_encoder(kind: str) -> Encoder:
    if kind not in ENCODERS:
        raise TfnerError(f"This tfner has no encoder of the kind {kind!r:.60}. Upgrade tfner")
    encoder: Encoder = resolve_name(ENCODERS[kind])
    return encoder
