"""A recipe: what to train, on which data, and how. docs/recipes.md explains each key."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta

from tfner.architectures import Architecture, get_architecture
from tfner.corpus.reading import ReadOptions
from tfner.errors import TfnerError
from tfner.labels import Meaning, parse_meaning
from tfner.languages import Language, get_language, standard_code
from tfner.settings import RecurrentSettings
from tfner.validation import Count, NonNegative, Positive, Rate, Record, Size, parse

RECIPE_VERSION = 1
_OPTIONAL_KEYS = ("parser", "lexicons", "phrase_vectors")  # see `Architecture.recipe_keys`

S = TypeVar("S")  # the architecture's own settings
Table = dict[str, Any]  # as TOML gives it
_Share = Annotated[float, Meta(ge=0, le=0.5)]


class Source(ReadOptions, frozen=True, kw_only=True):
    path: str
    # The times that each sentence is seen in an epoch, and in a final epoch, where -1 is as before.
    weight: Annotated[float, Meta(ge=0, le=1000)] = 1.0
    final_weight: Annotated[float, Meta(ge=-1, le=1000)] = -1.0
    parses: str = ""  # the pattern of the files in `path` to take the trees from
    credit: str = ""
    terms: str = ""


class Training(Record, frozen=True, kw_only=True):
    epochs: Annotated[int, Meta(ge=1, le=10_000)] = 20
    final_epochs: Annotated[int, Meta(ge=0, le=10_000)] = 0
    patience: Count = 0
    batch_tokens: Size = 1000
    learning_rate: Positive = 1.5e-3
    encoder_learning_rate: NonNegative | None = None  # by default, the encoder's own; 0 freezes it
    weight_decay: NonNegative = 0.01
    clip_norm: Positive = 1.0
    word_dropout: Rate = 0.0
    lowercase: _Share = 0.0
    uppercase: _Share = 0.0
    titlecase: _Share = 0.0
    swap_names: _Share = 0.0
    precision: Literal["float32", "mixed_float16", "mixed_bfloat16"] = "float32"
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 0
    checkpoint_steps: Size = 500


class ParserRecipe(Record, frozen=True, kw_only=True):
    model: str = ""  # take this model's parser, and train none
    network: RecurrentSettings | None = None  # by default, the sequential model's
    training: Training = Training()
    train: tuple[Source, ...] = ()
    dev: Source | None = None


class Recipe(Record, Generic[S], frozen=True, kw_only=True):
    format_version: Annotated[int, Meta(ge=1, le=RECIPE_VERSION)] = RECIPE_VERSION
    architecture_name: str = msgspec.field(name="architecture")
    language: str
    description: str = ""
    terms: str = ""  # of the weights
    meanings: dict[str, Meaning] = {}  # by label
    encoder: str = ""  # a pretrained model's folder or Hub name, in place of word vectors
    encoder_layers: Count = 0  # 0: all
    vectors: str = ""
    vector_words: str = ""  # SENNA keeps its words in a file of their own
    share_vectors: bool = False  # refer to the zoo's table, and do not copy it
    new_words: Count = 0  # training words with no vector that get a row to train
    phrase_vectors: str = ""  # of Chinese words, for the characters that they cover
    lexicons: tuple[str, ...] = ()
    trees: Literal["parser", "given"] = "parser"
    network: S
    training: Training = Training()
    train: tuple[Source, ...] = ()
    dev: Source | None = None
    parser: ParserRecipe | None = None

    @property
    def architecture(self) -> Architecture:
        return get_architecture(self.architecture_name)


def read_recipe(path: Path, defaults: Table, overrides: Table) -> tuple[Recipe[Any], Table]:
    """Also gives the file's own keys and values."""
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
        return parse_recipe(defaults | table | overrides), table
    except (ValueError, RecursionError) as error:
        raise TfnerError(f"{path}: {error}") from None


def parse_recipe(table: Table) -> Recipe[Any]:
    settings: Any = get_architecture(table.get("architecture")).settings
    language = get_language(standard_code(str(table.get("language", "en"))))
    network = table.get("network", {})
    if "feature" in settings.__struct_fields__ and isinstance(network, dict):
        network = {"feature": language.features[0]} | network
    if isinstance(meanings := table.get("meanings"), dict):
        table = table | {"meanings": {k: parse_meaning(str(v)) for k, v in meanings.items()}}
    recipe = parse(Recipe[settings], table | {"language": language.code, "network": network})
    _check(recipe, language)
    return recipe


def _check(recipe: Recipe[Any], language: Language) -> None:
    architecture = recipe.architecture
    _check_encoder_keys(recipe)
    unread = (key for key in _OPTIONAL_KEYS if key not in architecture.recipe_keys)
    if given := [key for key in unread if getattr(recipe, key)]:
        raise TfnerError(f"{architecture.name} takes no {' and no '.join(given)}")
    is_zoo_table = recipe.vectors == "glove-english" and recipe.network.trainable_words >= 0
    if recipe.share_vectors and not is_zoo_table:
        raise TfnerError('share_vectors needs vectors = "glove-english" and trainable_words >= 0')
    if (feature := getattr(recipe.network, "feature", None)) and feature not in language.features:
        raise TfnerError(f"network.feature {feature} is not for {language.name}")
    architecture.check_recipe(recipe, language)


def _check_encoder_keys(recipe: Recipe[Any]) -> None:
    if not recipe.encoder:
        if recipe.encoder_layers:
            raise TfnerError("encoder_layers needs encoder")
        return
    keys = {
        "phrase_vectors": recipe.phrase_vectors,
        "share_vectors": recipe.share_vectors,
        "network.trainable_words": recipe.network.trainable_words > 0,
        "network.trainable_rank": recipe.network.trainable_rank,
    }
    if not (recipe.parser and recipe.parser.train):  # a parser always reads word vectors
        keys |= {"vectors": recipe.vectors, "new_words": recipe.new_words}
    if unread := [key for key, value in keys.items() if value]:
        raise TfnerError(f"An encoder takes the place of word vectors. Remove {', '.join(unread)}")
