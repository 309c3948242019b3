"""What a training command asks for, checked before TensorFlow is imported."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs

from tfner.corpus.reading import read_corpus
from tfner.errors import TfnerError
from tfner.labels import Meaning
from tfner.languages import get_language, language_of_script
from tfner.settings import WORD_VECTORS
from tfner.storage.config import read_config
from tfner.storage.zoo import resolve
from tfner.text.scripts import main_script
from tfner.train.recipe import Recipe, Source, Table, Training, parse_recipe, read_recipe
from tfner.validation import parse

# With no epochs given, a run is sized to its data; see `sized_to`.
_QUICK = {"learning_rate": 2e-3, "word_dropout": 0.05}
_STEPS, _EPOCHS = 600, 12
_ENCODER_EPOCHS = 3
_FEWEST_TO_DROP = 1000  # tokens
_INHERITED_KEYS = ("network", "encoder", "vectors", "phrase_vectors", "lexicons")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    recipe: Recipe[Any]
    recipe_path: Path | None
    chosen: frozenset[str]  # the keys of [training] that the user set, in the recipe or as flags
    base: Path | None
    folders: list[Path]  # where the recipe's paths are looked for
    output: Path
    keep_labels: bool

    @property
    def has_encoder(self) -> bool:
        """Whether the network reads a pretrained encoder, and not word vectors."""
        if self.base:
            return bool(read_config(self.base).network.encoder.kind != WORD_VECTORS)
        return bool(self.recipe.encoder)

    @property
    def trains_encoder(self) -> bool:
        return self.has_encoder and self.recipe.training.encoder_learning_rate != 0

    @property
    def made_up_epochs(self) -> int:
        """The epochs that made-up sentences are spread over, so that each is seen about once."""
        return 5 if self.trains_encoder else _EPOCHS

    def sized_to(self, tokens: int, *, has_made_up: bool = False) -> Training:
        """Small data gets small batches and more epochs, so that it still makes enough steps."""
        training = self.recipe.training
        if self.recipe_path and not self.base:
            return training
        if self.trains_encoder:
            # It learns in a few passes, and each step must be worth updating all its weights.
            batch = min(max(tokens * _ENCODER_EPOCHS // _STEPS, 200), 1000)
            epochs = min(max(round(_STEPS * batch / tokens), _ENCODER_EPOCHS), 20)
        else:
            batch = min(max(tokens * _EPOCHS // _STEPS, 300 if has_made_up else 64), 1000)
            epochs = min(max(_STEPS * batch // tokens, 3 if tokens > 10**6 else _EPOCHS), 60)
        sized = {"batch_tokens": batch, "epochs": epochs, **_QUICK}
        if has_made_up:
            sized["epochs"] = min(epochs, self.made_up_epochs)
        if has_made_up and tokens < _FEWEST_TO_DROP:
            sized["word_dropout"] = 0  # it would teach that a word with no vector is no mention
        unset = sized.keys() - self.chosen
        return structs.replace(training, **{key: sized[key] for key in unset})


def plan(
    *,
    recipe_path: Path | None,
    base: str | None,
    train: Sequence[Source],
    dev: Source | None,
    keys: Table,
    training: Table,
    meanings: dict[str, Meaning],
    data: Path,
    output: Path | None,
    keep_labels: bool,
) -> Job:
    """`keys`, `training` and `meanings` take the place of the recipe's own."""
    folder = resolve(base) if base else None
    defaults: Table = {}
    if folder:
        config = read_config(folder)
        defaults = {"architecture": config.architecture.name, "language": config.language}
    elif not recipe_path:
        language = keys.get("language") or _assume_language(data / train[0].path, train[0])
        defaults = {"architecture": "twinet", "language": language}
    if recipe_path:
        recipe, typed = read_recipe(recipe_path, defaults, keys)
        is_unnamed = recipe_path.stem == "recipe"
        name = recipe_path.absolute().parent.name if is_unnamed else recipe_path.stem
        output = output or Path("trained", name)
    else:
        recipe, typed = parse_recipe(defaults | keys), {}
    typed |= keys
    if folder:
        _check_fits_base(recipe, typed, folder, keep_labels)
    elif "language" not in typed and not (recipe_path and recipe.vectors):
        _warn_of_assumed_language(recipe)
    recipe = structs.replace(
        recipe,
        meanings=recipe.meanings | meanings,
        train=tuple(train) or recipe.train,
        dev=dev or (None if train else recipe.dev),
        # What the recipe says of its own data is not true of other data.
        description="" if train else recipe.description,
        training=parse(Training, msgspec.to_builtins(recipe.training) | training),
    )
    assert output
    folders = [data, *([recipe_path.parent] if recipe_path else [])]
    output = Path(os.path.realpath(output))
    chosen = frozenset({*typed.get("training", {}), *training})
    job = Job(recipe, recipe_path, chosen, folder, folders, output, keep_labels)
    if recipe.training.encoder_learning_rate is not None and not job.has_encoder:
        raise TfnerError("training.encoder_learning_rate needs a model with an encoder")
    return job


def _assume_language(path: Path, source: Source) -> str:
    text = " ".join(sentence.text for sentence in read_corpus(path, source)[:200])
    return language_of_script(main_script(text)).code


def _warn_of_assumed_language(recipe: Recipe[Any]) -> None:
    name = get_language(recipe.language).name
    vectors = "" if recipe.encoder else f", and starting from {name} vectors"
    _log.warning(f"Taking the data for {name}{vectors}. For another language, pass --language CODE")


def _check_fits_base(recipe: Recipe[Any], typed: Table, base: Path, keep_labels: bool) -> None:
    config = read_config(base)
    if recipe.architecture != config.architecture:
        raise TfnerError(
            f"With --from, architecture must be the model's: {config.architecture.name}"
        )
    if keys := [key for key in _INHERITED_KEYS if typed.get(key)]:
        raise TfnerError(f"With --from, the model brings its own {' and '.join(keys)}")
    own, wanted = config.text_rules, get_language(recipe.language)
    if wanted.code == own.code:
        return
    if keep_labels or wanted.features != own.features:
        raise TfnerError(f"The model is for {own.name}. For {wanted.name}, train a new model")
    _log.warning("The model that this starts from learnt from %s, not %s", own.name, wanted.name)
