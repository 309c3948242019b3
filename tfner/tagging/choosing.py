"""Which model tags a document: the one that the user named, or the one for its language."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from tfner.architectures.prediction import Predictor
from tfner.errors import TfnerError
from tfner.languages import get_language
from tfner.storage.config import CONFIG_FILE, ModelConfig, read_config
from tfner.storage.presets import PRESETS
from tfner.storage.zoo import DEFAULT_MODEL, TREE_MODEL
from tfner.tagging.detection import CHINESE, ENGLISH, detect_language, evident_language

_OTHER_MODELS = _CHINESE_MODEL, _MULTILINGUAL_MODEL = "twinet-chinese", "twinet-multilingual"
_MANY_LANGUAGES = "mul"
# Only English is cheap to recognise, so a model for another language has its first texts checked.
_FIRST_TEXTS = 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Model:
    config: ModelConfig[Any]
    predictor: Predictor
    keras: Any = None  # the keras.Model, on that back end


class NamedModel:
    """One model for every text, with one warning if a text is in another language."""

    def __init__(self, main: Model, *, warns: bool = True) -> None:
        self.main = main
        self._checked = 0
        self._checks = warns and main.config.language != _MANY_LANGUAGES

    def __str__(self) -> str:
        return f"{self.main.config.architecture.name}, {self.main.config.language}"

    @property
    def labels(self) -> tuple[str, ...]:
        return self.main.config.labels

    def choose(self, text: str) -> tuple[Model, str]:
        """The model for a text, and the language that is assumed."""
        own = self.main.config.language
        if self._checks:
            found = evident_language(text)
            is_other = found not in ("", own)
            self._checked += 1
            self._checks = not is_other and (own == ENGLISH or self._checked < _FIRST_TEXTS)
            if is_other:
                names = get_language(found).name, self.main.config.text_rules.name
                _log.warning("This text looks like %s, but the model's language is %s", *names)
        return self.main, own

    def config_for(self, language: str) -> ModelConfig[Any]:
        return self.main.config

    def for_trees(self) -> "NamedModel":
        return self


class ModelByLanguage:
    """The English model is open from the start, and each other once a document needs it."""

    def __init__(self, main: Model, open_model: Callable[[Path], Model]) -> None:
        self.main = main
        self._open_model = open_model
        self._others: dict[str, Model] = {}

    def __str__(self) -> str:
        return "by language"

    @property
    def labels(self) -> tuple[str, ...]:
        # A whole config would open its language's rules, which English should not wait for.
        folders = filter(None, (PRESETS[name].find() for name in _OTHER_MODELS))
        others = (json.loads((folder / CONFIG_FILE).read_bytes())["labels"] for folder in folders)
        return tuple(dict.fromkeys(chain(self.main.config.labels, *others)))

    def choose(self, text: str) -> tuple[Model, str]:
        if (language := detect_language(text)) == ENGLISH:
            return self.main, language
        if (name := model_for(language)) not in self._others:
            self._others[name] = self._open_model(folder_for(language))
        return self._others[name], language

    def config_for(self, language: str) -> ModelConfig[Any]:
        return self.main.config if language == ENGLISH else _preset_config(model_for(language))

    def for_trees(self) -> NamedModel:
        return self._tree_model

    @cached_property
    def _tree_model(self) -> NamedModel:
        return NamedModel(self._open_model(folder_for_trees()))


def model_for(language: str) -> str:
    return {ENGLISH: DEFAULT_MODEL, CHINESE: _CHINESE_MODEL}.get(language, _MULTILINGUAL_MODEL)


def folder_for(language: str) -> Path:
    return _picked(model_for(language), f"Text in {get_language(language).name}")


def folder_for_trees() -> Path:
    return _picked(TREE_MODEL, "A tree")


def _picked(name: str, user: str) -> Path:
    """The folder of a model that was not asked for by name, so its terms may be news."""
    preset = PRESETS[name]
    if not (folder := preset.find()):
        raise TfnerError(f"{user} needs {name}, which is not installed. {preset.how_to_install}")
    if not preset.allows_commercial_use:
        _log.warning("%s needs %s, whose weights are for %s", user, name, preset.terms)
    return folder


@cache
def _preset_config(name: str) -> ModelConfig[Any]:
    return read_config(PRESETS[name].folder)


Models = NamedModel | ModelByLanguage
