"""A recipe: what to train, on which data, and how. docs/recipes.md explains each key."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from tfner.corpus.reading import ReadOptions
from tfner.errors import TfnerError
from tfner.features.classes import CLASS_PATTERNS
from tfner.features.lexicon import LEXICON_COUNT
from tfner.features.words import SPELLING_LENGTH
from tfner.settings import SETTINGS, RecurrentSettings, bounded
from tfner.storage.schema import parse_table

RECIPE_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Source(ReadOptions):
    path: str
    weight: float = bounded(1, 0, 1000)  # times that each sentence is seen in an epoch
    final_weight: float = bounded(-1, -1, 1000)  # the same in the final epochs; -1: as before
    parses: str = ""  # the pattern of the files in `path` to take the trees from
    credit: str = ""
    terms: str = ""


@dataclass(frozen=True, kw_only=True)
class Training:
    epochs: int = bounded(20, 1, 10_000)
    final_epochs: int = bounded(0, 0, 10_000)
    patience: int = bounded(0, 0)
    batch_tokens: int = bounded(1000, 1)
    learning_rate: float = bounded(1.5e-3, 1e-12)
    weight_decay: float = bounded(0.01, 0)
    clip_norm: float = bounded(1, 1e-12)
    word_dropout: float = bounded(0, 0, 0.9)
    lowercase: float = bounded(0, 0, 0.5)
    uppercase: float = bounded(0, 0, 0.5)
    swap_names: float = bounded(0, 0, 0.5)
    precision: Literal["float32", "mixed_float16", "mixed_bfloat16"] = "float32"
    seed: int = bounded(0, 0, 2**31 - 1)
    checkpoint_steps: int = bounded(500, 1)


@dataclass(frozen=True, kw_only=True)
class ParserRecipe:
    model: str = ""  # take this model's parser, and train none
    network: RecurrentSettings = field(default_factory=RecurrentSettings)
    training: Training = field(default_factory=Training)
    train: tuple[Source, ...] = ()
    dev: Source | None = None


@dataclass(frozen=True, kw_only=True)
class Recipe:
    format_version: int = bounded(RECIPE_VERSION, 1, RECIPE_VERSION)
    architecture: Literal["brnn-cnn", "twinet", "sequential"]
    language: Literal["en", "zh"] = "en"
    description: str = ""
    terms: str = ""  # of the weights
    vectors: str = ""
    vector_words: str = ""  # SENNA keeps its words in a file of their own
    share_vectors: bool = False  # refer to the zoo's table, and do not copy it
    new_words: int = bounded(0, 0)  # training words with no vector that get a row to train
    phrase_vectors: str = ""  # of Chinese words, for the characters that they cover
    lexicons: tuple[str, ...] = ()
    trees: Literal["parser", "given"] = "parser"
    network: dict[str, Any] = field(default_factory=dict)
    training: Training = field(default_factory=Training)
    train: tuple[Source, ...] = ()
    dev: Source | None = None
    parser: ParserRecipe | None = None

    @property
    def settings(self) -> Any:
        defaults = {"feature": "word-separation"} if self.language == "zh" else {}
        return parse_table(SETTINGS[self.architecture], defaults | self.network, "network")


def read_recipe(path: Path, defaults: dict[str, Any]) -> tuple[Recipe, frozenset[str]]:
    """Also gives the keys that the file sets in `training`."""
    try:
        table = defaults | tomllib.loads(path.read_text("utf-8-sig"))
        recipe = parse_table(Recipe, table)
        _check(recipe)
    except (ValueError, RecursionError) as error:
        raise TfnerError(f"{path}: {error}") from None
    return recipe, frozenset(table.get("training", ()))


def _check(recipe: Recipe) -> None:
    has_trees = recipe.architecture == "brnn-cnn"
    if has_trees and recipe.language != "en":
        raise TfnerError('brnn-cnn needs language = "en". For Chinese, use twinet')
    if recipe.phrase_vectors and (recipe.architecture, recipe.language) != ("twinet", "zh"):
        raise TfnerError('phrase_vectors is for twinet with language = "zh" alone')
    settings = recipe.settings
    is_zoo_table = recipe.vectors == "glove-english" and settings.trainable_words >= 0
    if recipe.share_vectors and not is_zoo_table:
        raise TfnerError('share_vectors needs vectors = "glove-english" and trainable_words >= 0')
    if not has_trees:
        if (settings.feature in CLASS_PATTERNS) != (recipe.language == "en"):
            raise TfnerError(f"network.feature {settings.feature} is not for {recipe.language}")
        if recipe.parser or recipe.lexicons:
            raise TfnerError("parser and lexicons are for brnn-cnn alone")
        return
    filters = settings.character_filters
    if len(filters) > SPELLING_LENGTH or min(filters, default=1) < 1:
        raise TfnerError(f"network.character_filters takes up to {SPELLING_LENGTH} counts above 0")
    if len(recipe.lexicons) not in (0, LEXICON_COUNT):
        raise TfnerError("lexicons must list three files: persons, organizations and locations")
    if recipe.parser and bool(recipe.parser.model) == bool(recipe.parser.train):
        raise TfnerError("parser needs either model or train")
    if recipe.parser and recipe.parser.network.feature not in CLASS_PATTERNS:
        raise TfnerError(f"parser.network.feature {recipe.parser.network.feature} is not for en")
