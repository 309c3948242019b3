"""A network's settings are what a recipe chooses, and its config adds the data's sizes.

These are the parts that architectures share. The defaults are the papers'.
"""

from typing import Annotated, Literal, Protocol

from msgspec import Meta

from tfner.validation import Count, Rate, Record, Size

WORD_VECTORS = "word-vectors"


class EncoderConfig(Record, frozen=True, kw_only=True):
    kind: str = WORD_VECTORS  # a key of `tfner.encoders.ENCODERS`
    options: dict[str, object] = {}  # the encoder parses these into a record of its own


class WordSettings(Record, frozen=True, kw_only=True):
    trainable_words: Annotated[int, Meta(ge=-1)] = -1  # the table's first rows; -1: training words
    trainable_rank: Count = 0


class SequenceSettings(WordSettings, frozen=True, kw_only=True):
    units: Size = 256
    dropout: Rate = 0.15
    feature: Literal["capitalization", "shape", "word-separation"] = "capitalization"
    feature_size: Size = 16


class RecurrentSettings(SequenceSettings, frozen=True, kw_only=True):
    layers: Size = 2


class RecurrentConfig(RecurrentSettings, frozen=True, kw_only=True):
    labels: tuple[str, ...]
    vector_size: Size
    encoder: EncoderConfig = EncoderConfig()


class ParserConfig(RecurrentConfig, frozen=True, kw_only=True):
    """Here, since `parser` is a key of every saved config.json."""

    pos_tags: tuple[str, ...]
    word_chains: tuple[str, ...]
    gap_chains: tuple[str, ...]


class NetworkConfig(Protocol):
    """What every architecture's config has."""

    @property
    def labels(self) -> tuple[str, ...]: ...
    @property
    def vector_size(self) -> int: ...
    @property
    def encoder(self) -> EncoderConfig: ...
    @property
    def trainable_words(self) -> int: ...
    @property
    def trainable_rank(self) -> int: ...
