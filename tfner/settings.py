"""The sizes and options of each network. The defaults are the papers' architectures."""

from dataclasses import dataclass, field
from typing import Any, Literal


def bounded(default: float, low: float, high: float = float("inf")) -> Any:
    """A number that a recipe must keep from `low` to `high`, both included."""
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True, kw_only=True)
class WordSettings:
    trainable_words: int = bounded(-1, -1)  # the first rows of the table; -1: all training words
    trainable_rank: int = bounded(0, 0)


@dataclass(frozen=True, kw_only=True)
class SequenceSettings(WordSettings):
    units: int = bounded(256, 1)
    dropout: float = bounded(0.15, 0, 0.9)
    feature: Literal["capitalization", "shape", "word-separation"] = "capitalization"
    feature_size: int = bounded(16, 1)


@dataclass(frozen=True, kw_only=True)
class RecurrentSettings(SequenceSettings):
    layers: int = bounded(2, 1)


@dataclass(frozen=True, kw_only=True)
class TreeSettings(WordSettings):
    units: int = bounded(350, 1)
    layers: int = bounded(3, 1)
    dropout: float = bounded(0.35, 0, 0.9)
    cell: Literal["relu", "lstm"] = "relu"
    character_filters: tuple[int, ...] = (40, 80, 120)
    character_size: int = bounded(0, 0)  # 0: one-hot
    word_size: int = bounded(0, 0)  # above 0: a linear bottleneck on the word embedding
    parser_states: bool = False


SETTINGS = {"twinet": SequenceSettings, "sequential": RecurrentSettings, "brnn-cnn": TreeSettings}
