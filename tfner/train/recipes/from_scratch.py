"""Trains a new model from a recipe."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from tfner.architectures.brnn_cnn.parser.network import Parser
from tfner.encoders import start_encoder
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.errors import TfnerError
from tfner.features.preprocessor import Preprocessor
from tfner.features.vectors import WordTable
from tfner.labels import check_meanings
from tfner.languages import Language, get_language
from tfner.networks.loading import load_networks
from tfner.resources import Resources
from tfner.storage.config import Credit, ModelConfig, Result
from tfner.storage.zoo import TREE_MODEL, resolve, zoo_names
from tfner.train.data.data_sources import Finder
from tfner.train.data.examples import Data, labels_of
from tfner.train.data.vocabulary import missing_words, read_lexicon, training_words_first
from tfner.train.loop.trainer import Trained, Trainer
from tfner.train.recipes.job import Job
from tfner.train.recipes.provenance import credits, dev_results, joined_terms
from tfner.train.recipes.recipe import ParserRecipe, Recipe


class _Words(NamedTuple):
    """How a new network reads words, and the first weights that come with that."""

    preprocessor: Preprocessor
    settings: dict[str, Any]
    origins: Sequence[Mapping[str, Any]]
    initialize: Callable[[Any], None] | None
    new_words: int = 0


class _ChosenParser(NamedTuple):
    network: Parser
    preprocessor: Preprocessor
    sources: tuple[Credit, ...]
    results: tuple[Result, ...] = ()
    terms: str = ""


def train_new(job: Job, finder: Finder, trainer: Trainer) -> Trained:
    recipe, language = job.recipe, get_language(job.recipe.language)
    lexicon_paths = [finder.find(name) for name in recipe.lexicons]
    has_parser = _needs_parser(recipe)
    data = finder.tagger_data(recipe, language)
    labels = tuple(labels_of(data.examples))
    check_meanings(recipe.meanings, labels)
    words = (_from_encoder if recipe.encoder else _from_vectors)(recipe, finder, data)
    preprocessor = words.preprocessor
    lexicon = read_lexicon(lexicon_paths, data.examples, language)
    parser = _get_parser(recipe, finder, trainer, data) if has_parser else None
    sizes: dict[str, Any] = {"labels": labels, "vector_size": preprocessor.size}
    if recipe.architecture.has_trees:
        data = data if parser else data.with_trees_only()
        sizes |= _tree_sizes(data, parser)
    sources = {credit.name: credit for credit in credits(recipe.train)}
    for credit in parser.sources if parser else ():
        sources.setdefault(credit.name, credit)
    shares_table = not parser or [*parser.preprocessor.contents()] == [*preprocessor.contents()]
    config = ModelConfig(
        architecture_name=recipe.architecture.name,
        language=language.code,
        tokenizer_version=language.tokenizer_version,
        labels=labels,
        meanings=recipe.meanings,
        description=recipe.description,
        terms=joined_terms(recipe.terms, parser.terms if parser else ""),
        sources=tuple(sources.values()),
        shared_vectors="glove-english" if recipe.share_vectors else "",
        new_words=words.new_words if recipe.share_vectors else 0,
        trains_all_words=recipe.network.trainable_words < 0,
        stand_ins=data.stand_ins,
        parser_vectors=not shares_table,
        network=recipe.architecture.config(**sizes, **words.settings),
        parser=parser.network.settings if parser else None,
    )
    for_parser = parser.preprocessor if parser and not shares_table else preprocessor
    resources = Resources(config, preprocessor, for_parser, lexicon)
    networks: dict[str, Any] = {"parser": parser.network} if parser else {}
    networks["tagger"], scores = trainer.train_tagger(
        resources,
        job.sized_to(data.tokens),
        data,
        networks.get("parser"),
        words.origins,
        words.initialize,
    )
    results = dev_results(scores, recipe.dev) + (parser.results if parser else ())
    return Trained(resources.with_config(results=results), networks)


def _from_encoder(recipe: Recipe[Any], finder: Finder, data: Data) -> _Words:
    model, language = finder.pretrained(recipe.encoder), get_language(recipe.language)
    preprocessor, config, weights = start_encoder(model, recipe.encoder_layers, language)
    settings = structs.asdict(recipe.network) | {"encoder": config}
    return _Words(preprocessor, settings, [weights], lambda net: net.assign_encoder(weights))


def _from_vectors(recipe: Recipe[Any], finder: Finder, data: Data) -> _Words:
    table, new_words = _table(recipe, finder, data)
    preprocessor, network = _fit_table(table, recipe.network, data, get_language(recipe.language))
    settings = structs.asdict(network)
    if not recipe.phrase_vectors:
        return _Words(preprocessor, settings, [], None, new_words)
    phrases = finder.phrases(recipe.phrase_vectors, preprocessor)
    settings["phrase_sizes"] = tuple(phrases.sizes)
    origins = [phrases._asdict()]
    return _Words(preprocessor, settings, origins, lambda net: net.phrases.fill(phrases), new_words)


def _table(recipe: Recipe[Any], finder: Finder, data: Data) -> tuple[WordTable, int]:
    """The recipe's vectors, and the number of training words that were added to them."""
    language = get_language(recipe.language)
    table = finder.table(recipe, language)
    new_words = missing_words(table, data.examples, language, recipe.new_words)
    return table.with_new_words(new_words), len(new_words)


def _fit_table(
    table: WordTable, settings: Any, data: Data, language: Language
) -> tuple[WordVectorPreprocessor, Any]:
    count = min(settings.trainable_words, len(table.words))
    if count < 0:
        table, count = training_words_first(table, data.examples, language)
    return WordVectorPreprocessor(language, table), structs.replace(settings, trainable_words=count)


def _needs_parser(recipe: Recipe[Any]) -> bool:
    return recipe.architecture.has_trees and (
        bool(recipe.parser) or recipe.trees == "parser" or recipe.network.parser_states
    )


def _get_parser(
    recipe: Recipe[Any], finder: Finder, trainer: Trainer, tagger_data: Data
) -> _ChosenParser:
    wanted, language = (
        recipe.parser or ParserRecipe(model=TREE_MODEL),
        get_language(recipe.language),
    )
    if wanted.model:
        is_name = wanted.model in zoo_names() or wanted.model.startswith("hf://")
        return _take_parser(resolve(wanted.model if is_name else finder.find(wanted.model)))
    data = finder.data(wanted.train, wanted.dev, language, with_trees=True)
    vectors, _ = _table(recipe, finder, tagger_data)
    preprocessor, settings = _fit_table(vectors, wanted.network, data, language)
    network, scores = trainer.train_parser(settings, wanted.training, data, preprocessor)
    results = dev_results(scores, wanted.dev)
    return _ChosenParser(network, preprocessor, credits(wanted.train), results)


def _take_parser(folder: Path) -> _ChosenParser:
    resources = Resources.read(folder)
    config = resources.config
    if not config.parser:
        raise TfnerError(f"parser.model: {folder} has no parser")
    network = load_networks(folder, config)["parser"]
    return _ChosenParser(network, resources.parser_preprocessor, config.sources, terms=config.terms)


def _tree_sizes(data: Data, parser: _ChosenParser | None) -> dict[str, Any]:
    tags = {node.label for example in data.examples for node in example.tree or ()}
    if not parser:
        return {"node_tags": tuple(sorted(tags))}
    known = parser.network.settings
    chains = (*known.pos_tags, *known.word_chains, *known.gap_chains)
    tags |= {label for chain in chains for label in chain.split()} - set("<>@")
    return {"node_tags": tuple(sorted(tags)), "state_size": 2 * known.units}
