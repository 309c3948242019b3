"""Each network's settings, which a recipe chooses, and its config, which adds the data's sizes.

The defaults are the papers' architectures.
"""

from typing import Annotated, Literal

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


class TreeSettings(WordSettings, frozen=True, kw_only=True):
    units: Size = 350
    layers: Size = 3
    dropout: Rate = 0.35
    cell: Literal["relu", "lstm"] = "relu"
    character_filters: tuple[Size, ...] = (40, 80, 120)
    character_size: Count = 0  # 0: one-hot
    word_size: Count = 0  # above 0: a linear bottleneck on the word embedding
    parser_states: bool = False


class TwinetConfig(SequenceSettings, frozen=True, kw_only=True):
    labels: tuple[str, ...]
    vector_size: Size
    encoder: EncoderConfig = EncoderConfig()
    phrase_sizes: tuple[int, ...] = ()


class RecurrentConfig(RecurrentSettings, frozen=True, kw_only=True):
    labels: tuple[str, ...]
    vector_size: Size
    encoder: EncoderConfig = EncoderConfig()


class ParserConfig(RecurrentConfig, frozen=True, kw_only=True):
    pos_tags: tuple[str, ...]
    word_chains: tuple[str, ...]
    gap_chains: tuple[str, ...]


class TreeConfig(TreeSettings, frozen=True, kw_only=True):
    labels: tuple[str, ...]
    vector_size: Size
    encoder: EncoderConfig = EncoderConfig()
    node_tags: tuple[str, ...]
    state_size: Count = 0


NetworkConfig = TwinetConfig | RecurrentConfig | TreeConfig
