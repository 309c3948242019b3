"""What an architecture does before its network is trained."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from tfner.languages import Language
from tfner.resources import Resources
from tfner.storage.config import Credit, Result
from tfner.train.data.data_sources import Finder
from tfner.train.data.examples import Data
from tfner.train.loop.trainer import Trainer
from tfner.train.recipe import Recipe


@dataclass
class UntrainedModel:
    """A model whose network is still to be trained."""

    resources: Resources
    data: Data
    companions: dict[str, Any] = field(default_factory=dict)  # its other networks, by stem
    # What the run depends on besides its settings and data; see `fingerprint`.
    origins: list[Mapping[str, Any]] = field(default_factory=list)
    initialize: Callable[[Any], None] | None = None  # sets the network's first weights
    sources: tuple[Credit, ...] = ()  # of the companions, as are the results
    results: tuple[Result, ...] = ()


@dataclass
class Preparation:
    """This class adds nothing to a draft. An architecture that needs to has a subclass."""

    recipe: Recipe[Any]
    finder: Finder
    trainer: Trainer

    @staticmethod
    def of(recipe: Recipe[Any], finder: Finder, trainer: Trainer) -> "Preparation":
        own: type[Preparation] = resolve_name(recipe.architecture.preparation)
        return own(recipe, finder, trainer)

    def read_data(self, language: Language) -> Data:
        return self.finder.tagger_data(self.recipe, language)

    def complete_new(self, draft: UntrainedModel) -> None:
        """For a model that is trained from scratch. Its config has only the usual sizes so far."""

    def complete_inherited(self, draft: UntrainedModel) -> None:
        """For fine-tuning. The draft has the old model's resources and companions."""
