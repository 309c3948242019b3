"""Twinet (Lu, Li and Xu): twisted RNNs under a CRF. Start with network.py and twisted.py."""

from typing import Any

from tfner.architectures import Architecture
from tfner.errors import TfnerError
from tfner.languages import Language
from tfner.languages.word_classes import WORD_SEPARATION
from tfner.settings import EncoderConfig, SequenceSettings
from tfner.validation import Size

_PHRASES = {"phrase_vectors": "vectors of the words that cover a character"}


class TwinetConfig(SequenceSettings, frozen=True, kw_only=True):
    labels: tuple[str, ...]
    vector_size: Size
    encoder: EncoderConfig = EncoderConfig()
    phrase_sizes: tuple[int, ...] = ()


def _check_recipe(recipe: Any, language: Language) -> None:
    if recipe.phrase_vectors and WORD_SEPARATION not in language.features:
        raise TfnerError('phrase_vectors is for language = "zh" alone')


ARCHITECTURE = Architecture(
    name="twinet",
    summary="Twinet, twisted RNNs under a CRF",
    settings=SequenceSettings,
    config=TwinetConfig,
    network=f"{__name__}.network:Twinet",
    preparation=f"{__name__}.preparation:TwinetPreparation",
    recipe_keys=("phrase_vectors",),
    check_recipe=_check_recipe,
    left_open=("units", "dropout", "feature_size"),
    additions=lambda config: _PHRASES if config.phrase_sizes else {},
)
