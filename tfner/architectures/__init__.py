"""The architectures. Each has a folder, and other code knows it only through its record."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any, NamedTuple

from tfner.errors import TfnerError
from tfner.languages import Language
from tfner.settings import WordSettings

ARCHITECTURES = {
    "brnn-cnn": "tfner.architectures.brnn_cnn:ARCHITECTURE",
    "twinet": "tfner.architectures.twinet:ARCHITECTURE",
    "sequential": "tfner.architectures.sequential:ARCHITECTURE",
}


class Architecture(NamedTuple):
    """The defaults suit a network that gives a tag and a score to each token."""

    name: str
    summary: str  # for a model's card
    settings: type[WordSettings]  # a recipe's [network], with its defaults
    config: type[Any]  # the settings and the data's sizes: a `NetworkConfig`

    # Classes are given by name and imported when needed, since tagging must not import TensorFlow.
    # To change what a default one does, name a subclass of it.
    network: str  # a `TrainableNetwork`
    resources: str = "tfner.resources:Resources"
    preparation: str = "tfner.train.recipes.preparation:Preparation"
    objective: str = "tfner.train.loop.objectives:TagObjective"
    export: str = "tfner.export.model_export:ModelExport"

    recipe_keys: tuple[str, ...] = ()  # of those that not every architecture takes
    check_recipe: Callable[[Any, Language], None] = lambda recipe, language: None

    # For a model's card.
    left_open: tuple[str, ...] = ()  # settings that its paper gives no value for
    describe: Callable[[Any], str] = lambda config: ""
    additions: Callable[[Any], dict[str, str]] = lambda config: {}  # to the paper, by recipe key


def get_architecture(name: object) -> Architecture:
    if not isinstance(name, str) or name not in ARCHITECTURES:
        names = ", ".join(ARCHITECTURES)
        raise TfnerError(f"architecture must be one of {names}, not {name!r:.60}")
    architecture: Architecture = resolve_name(ARCHITECTURES[name])
    return architecture
