"""Gives a BRNN-CNN what it needs before it is trained: lexicons, and a parser or trees."""

import logging
from dataclasses import replace
from typing import Any

from msgspec import structs

from tfner.architectures.brnn_cnn.lexicon_files import read_lexicon
from tfner.architectures.brnn_cnn.parser.training import train_parser
from tfner.architectures.brnn_cnn.resources import TreeResources
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor
from tfner.languages import Language, get_language
from tfner.networks.loading import load_networks
from tfner.resources import Resources
from tfner.settings import ParserConfig, RecurrentSettings
from tfner.storage.zoo import TREE_MODEL, resolve, zoo_names
from tfner.train.data.examples import Data
from tfner.train.recipe import ParserRecipe
from tfner.train.recipes.from_scratch import fit_table, recipe_table
from tfner.train.recipes.preparation import Preparation, UntrainedModel
from tfner.train.recipes.provenance import credits, dev_results, joined_terms

_log = logging.getLogger(__name__)


class TreePreparation(Preparation):
    def read_data(self, language: Language) -> Data:
        return self.finder.tagger_data(self.recipe, language, self.recipe.trees == "given")

    def complete_new(self, draft: UntrainedModel) -> None:
        recipe, preprocessor = self.recipe, draft.resources.preprocessor
        paths = [self.finder.find(name) for name in recipe.lexicons]
        lexicon = read_lexicon(paths, draft.data.examples, get_language(recipe.language))
        for_parser, parser = preprocessor, None
        if recipe.parser or recipe.trees == "parser" or recipe.network.parser_states:
            wanted = recipe.parser or ParserRecipe(model=TREE_MODEL)
            own = (self._take_parser if wanted.model else self._train_parser)(draft, wanted)
            for_parser = for_parser if [*own.contents()] == [*for_parser.contents()] else own
            parser = draft.companions["parser"].settings
        else:
            draft.data = _with_trees_only(draft.data)
        config = draft.resources.config
        draft.resources = TreeResources(config, preprocessor, for_parser, lexicon).with_config(
            network=structs.replace(config.network, **_tree_sizes(draft.data, parser)),
            parser=parser,
            parser_vectors=for_parser is not preprocessor,
        )
        draft.origins += _origins(draft)

    def complete_inherited(self, draft: UntrainedModel) -> None:
        old = draft.resources
        assert isinstance(old, TreeResources)
        if not old.config.parser:
            if self.recipe.trees != "given":
                raise TfnerError('The model has no parser. Use a recipe with trees = "given"')
            draft.data = _with_trees_only(draft.data)
        if wanted := self.recipe.parser:
            if not old.config.parser or wanted.model or wanted.network:
                raise TfnerError("With --from, [parser] can only train the model's parser further")
            if self.finder.keep_labels:
                raise TfnerError("--keep-labels leaves the parser as it is. Remove [parser]")
            data = self._parser_data(wanted, old.config.text_rules)
            self._fit_parser(draft, wanted, RecurrentSettings(), data, old.parser_preprocessor)
        draft.origins += _origins(draft)

    def _take_parser(self, draft: UntrainedModel, wanted: ParserRecipe) -> Preprocessor:
        """Adds another model's parser to the draft, and gives that parser's preprocessor."""
        is_name = wanted.model in zoo_names() or wanted.model.startswith("hf://")
        folder = resolve(wanted.model if is_name else self.finder.find(wanted.model))
        other = Resources.read(folder)
        if not isinstance(other, TreeResources) or not other.config.parser:
            raise TfnerError(f"parser.model: {folder} has no parser")
        draft.companions["parser"] = load_networks(folder, other.config)["parser"]
        draft.sources = other.config.sources
        terms = joined_terms(self.recipe.terms, other.config.terms)
        draft.resources = draft.resources.with_config(terms=terms)
        return other.parser_preprocessor

    def _train_parser(self, draft: UntrainedModel, wanted: ParserRecipe) -> Preprocessor:
        """The same, with a new parser."""
        data = self._parser_data(wanted, get_language(self.recipe.language))
        vectors, _ = recipe_table(self.recipe, self.finder, draft.data)
        preprocessor, settings = fit_table(
            vectors, wanted.network or RecurrentSettings(), data, self.recipe
        )
        self._fit_parser(draft, wanted, settings, data, preprocessor)
        return preprocessor

    def _parser_data(self, wanted: ParserRecipe, language: Language) -> Data:
        return self.finder.data(wanted.train, wanted.dev, language, with_trees=True)

    def _fit_parser(
        self,
        draft: UntrainedModel,
        wanted: ParserRecipe,
        settings: RecurrentSettings,
        data: Data,
        preprocessor: Preprocessor,
    ) -> None:
        """Goes on from the draft's parser and its own settings, if it has one."""
        start = draft.companions.get("parser")
        draft.companions["parser"], scores = train_parser(
            self.trainer, settings, wanted.training, data, preprocessor, start
        )
        draft.sources, draft.results = credits(wanted.train), dev_results(scores, wanted.dev)


def _with_trees_only(data: Data) -> Data:
    """For a model that has no parser."""
    groups = [g._replace(examples=[e for e in g.examples if e.tree]) for g in data.groups]
    kept = replace(data, groups=groups)
    if not kept.examples:
        raise TfnerError('trees = "given", but the training data has no trees')
    if left_out := len(data.examples) - len(kept.examples):
        _log.warning("Leaving out %d training sentences that have no tree", left_out)
    return kept


def _tree_sizes(data: Data, parser: ParserConfig | None) -> dict[str, Any]:
    tags = {node.label for example in data.examples for node in example.tree or ()}
    if not parser:
        return {"node_tags": tuple(sorted(tags))}
    chains = (*parser.pos_tags, *parser.word_chains, *parser.gap_chains)
    tags |= {label for chain in chains for label in chain.split()} - set("<>@")
    return {"node_tags": tuple(sorted(tags)), "state_size": 2 * parser.units}


def _origins(draft: UntrainedModel) -> list[dict[str, Any]]:
    assert isinstance(draft.resources, TreeResources)
    lexicons = {str(n): phrases for n, phrases in enumerate(draft.resources.lexicon.phrases)}
    return [*(parser.weight_arrays() for parser in draft.companions.values()), lexicons]
