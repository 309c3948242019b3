"""What a training command asks for, checked before TensorFlow is imported."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import is_chinese
from tfner.errors import TfnerError
from tfner.storage.config import CONFIG_FILE, read_config
from tfner.storage.folder import check_target
from tfner.storage.schema import parse_table
from tfner.storage.zoo import resolve
from tfner.train.recipe import Recipe, Source, Training, read_recipe

# With no epochs given, a run is sized to its data; see `sized_to`.
_QUICK = {"learning_rate": 2e-3, "word_dropout": 0.05}
_STEPS, _EPOCHS = 600, 12
_KEEPING_EPOCHS = 8  # rehearsal makes each one several times longer


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    recipe_path: Path | None
    base: Path | None
    folders: list[Path]  # where the recipe's paths are looked for
    output: Path
    keep_labels: bool
    chosen: frozenset[str]  # the training keys that the user set

    @property
    def work(self) -> Path:
        """Holds the checkpoints and the logs until the model is saved."""
        return self.output.with_name(f"{self.output.name}.partial")

    @property
    def saving_mark(self) -> Path:
        return self.work / "saving"

    def prepare(self, *, resume: bool, overwrite: bool) -> bool:
        """Refuses to lose earlier work. Says whether there is anything left to do."""
        if (
            resume
            and not overwrite
            and not self.work.exists()
            and (self.output / CONFIG_FILE).exists()
        ):
            print(f"{self.output} is finished; there is nothing to resume", file=sys.stderr)
            return False
        check_target(self.output, overwrite or (resume and self.saving_mark.exists()))
        checkpoints = list(self.work.glob("*.npz"))
        if checkpoints and not resume and not overwrite:
            raise TfnerError(
                f"{self.work} holds an unfinished run. "
                "Pass --resume to go on, or --overwrite to start again"
            )
        if not resume:
            for path in (*checkpoints, self.saving_mark):
                path.unlink(missing_ok=True)
            shutil.rmtree(self.work / "logs", ignore_errors=True)
        return True

    def sized_to(self, tokens: int) -> Training:
        """Small data gets small batches and more epochs, so that it still makes enough steps."""
        training = self.recipe.training
        if self.recipe_path and not self.base:
            return training
        batch = min(max(tokens * _EPOCHS // _STEPS, 64), 1000)
        fewest = 3 if tokens > 10**6 else _KEEPING_EPOCHS if self.keep_labels else _EPOCHS
        epochs = min(max(_STEPS * batch // tokens, fewest), 60)
        sized: dict[str, Any] = {"batch_tokens": batch, "epochs": epochs, **_QUICK}
        if self.keep_labels:  # the old weights are on a leash, so the new ones must move further
            sized["learning_rate"] *= 3
        return Training(**asdict(training) | {k: sized[k] for k in sized.keys() - self.chosen})


def plan(
    *,
    recipe_path: Path | None,
    base: str | None,
    train: Sequence[Source],
    dev: Source | None,
    training: dict[str, Any],
    data: Path,
    output: Path | None,
    keep_labels: bool,
) -> Job:
    folder = resolve(base) if base else None
    defaults: dict[str, Any] = {}
    if folder:
        config = read_config(folder)
        defaults = {"architecture": config.architecture, "language": config.language}
    elif not recipe_path:
        text = " ".join(s.text for s in read_corpus(data / train[0].path, train[0])[:200])
        defaults = {"architecture": "twinet", "language": "zh" if is_chinese(text) else "en"}
    if recipe_path:
        recipe, chosen = read_recipe(recipe_path, defaults)
        name = (
            recipe_path.absolute().parent.name if recipe_path.stem == "recipe" else recipe_path.stem
        )
        output = output or Path("trained", name)
    else:
        recipe, chosen = Recipe(**defaults), frozenset()
    if folder and any(getattr(recipe, key) != value for key, value in defaults.items()):
        raise TfnerError(f"The recipe's architecture and language must be those of {base}")
    inputs = (recipe.network, recipe.parser, recipe.vectors, recipe.phrase_vectors, recipe.lexicons)
    if folder and any(inputs):
        raise TfnerError("With --from, network, parser, vectors and lexicons are the model's own")
    recipe = replace(
        recipe,
        train=tuple(train) or recipe.train,
        dev=dev or (None if train else recipe.dev),
        # What the recipe says of its own data is not true of other data.
        description="" if train else recipe.description,
        training=parse_table(Training, asdict(recipe.training) | training, "training"),
    )
    assert output
    folders = [data, *([recipe_path.parent] if recipe_path else [])]
    output = Path(os.path.realpath(output))
    return Job(recipe, recipe_path, folder, folders, output, keep_labels, chosen | training.keys())
