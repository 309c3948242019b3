"""BRNN-CNN (Li et al., 2017), which classifies the nodes of a constituency tree.

Start with network.py, which is the paper, and predictor.py, which runs it. A sentence gets its
tree from parser/, and the tree becomes arrays in nodes.py or, inside a graph, in parse_nodes.py.
"""

from typing import Any

from tfner.architectures import Architecture
from tfner.architectures.brnn_cnn.lexicon import LEXICON_COUNT
from tfner.architectures.brnn_cnn.settings import TreeConfig, TreeSettings
from tfner.errors import TfnerError
from tfner.features.words import SPELLING_LENGTH
from tfner.languages import Language

_PARSER_STATES = (
    "Its parser is also trained to tag entities, and the tree network reads the parser's states. "
    "So much of its accuracy comes from the parser's BiLSTM, and not from the tree."
)


def _check_recipe(recipe: Any, language: Language) -> None:
    if not language.has_head_rules:
        raise TfnerError(f'brnn-cnn needs language = "en". For {language.name}, use twinet')
    if len(recipe.network.character_filters) > SPELLING_LENGTH:
        raise TfnerError(f"network.character_filters takes up to {SPELLING_LENGTH} counts")
    if len(recipe.lexicons) not in (0, LEXICON_COUNT):
        raise TfnerError("lexicons must list three files: persons, organizations and locations")
    if recipe.parser and bool(recipe.parser.model) == bool(recipe.parser.train):
        raise TfnerError("parser needs either model or train")
    network = recipe.parser and recipe.parser.network
    if network and network.feature not in language.features:
        raise TfnerError(f"parser.network.feature {network.feature} is not for {language.name}")


ARCHITECTURE = Architecture(
    name="brnn-cnn",
    summary="BRNN-CNN, which classifies the nodes of a constituency tree",
    settings=TreeSettings,
    config=TreeConfig,
    network=f"{__name__}.network:BRNNCNN",
    resources=f"{__name__}.resources:TreeResources",
    preparation=f"{__name__}.preparation:TreePreparation",
    objective=f"{__name__}.objective:TreeObjective",
    export=f"{__name__}.export:TreeExport",
    recipe_keys=("parser", "lexicons"),
    check_recipe=_check_recipe,
    describe=lambda config: _PARSER_STATES if config.parser_states else "",
)
