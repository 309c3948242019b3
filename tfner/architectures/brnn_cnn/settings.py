"""The settings of the tree network, with the paper's defaults."""

from typing import Literal

from tfner.settings import EncoderConfig, WordSettings
from tfner.validation import Count, Rate, Size

PARSER_PREFIX = "parser_"  # in front of a parser's arrays, where they stand beside a tagger's


class TreeSettings(WordSettings, frozen=True, kw_only=True):
    units: Size = 350
    layers: Size = 3
    dropout: Rate = 0.35
    cell: Literal["relu", "lstm"] = "relu"
    character_filters: tuple[Size, ...] = (40, 80, 120)
    character_size: Count = 0  # 0: one-hot
    word_size: Count = 0  # above 0: a linear bottleneck on the word embedding
    parser_states: bool = False


class TreeConfig(TreeSettings, frozen=True, kw_only=True):
    labels: tuple[str, ...]
    vector_size: Size
    encoder: EncoderConfig = EncoderConfig()
    node_tags: tuple[str, ...] = ()
    state_size: Count = 0
