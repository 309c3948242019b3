"""Trains a new model from a recipe."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from tfner.errors import TfnerError
from tfner.features.vectors import WordTable
from tfner.models.loading import load_networks
from tfner.models.network import Network
from tfner.storage.config import Credit, ModelConfig, Result
from tfner.storage.folder import Resources
from tfner.storage.zoo import DEFAULT_MODEL, resolve, zoo_names
from tfner.train.examples import labels_of
from tfner.train.job import Job
from tfner.train.recipe import ParserRecipe, Recipe, Source
from tfner.train.sources import Finder, credits
from tfner.train.stages import Data, Scores, Trainer
from tfner.train.vocabulary import missing_words, read_lexicon, training_words_first


class Trained(NamedTuple):
    resources: Resources
    networks: dict[str, Network]


class _Parser(NamedTuple):
    network: Network
    table: WordTable
    sources: tuple[Credit, ...]
    results: tuple[Result, ...] = ()
    terms: str = ""


def read_tagger_data(recipe: Recipe, finder: Finder) -> Data:
    if not recipe.train:
        raise TfnerError("There is no training data. Pass --train, or add [[train]] to the recipe")
    given = recipe.architecture == "brnn-cnn" and recipe.trees == "given"
    data = finder.data(recipe.train, recipe.dev, recipe.language, given)
    for source, group in zip(recipe.train, data.groups, strict=True):
        if any(example.spans is None for example in group.examples):
            raise TfnerError(f"{source.path} is a treebank, with no entities to learn")
    if not labels_of(data.examples):
        raise TfnerError("The training data has no entities")
    return data


def dev_results(scores: Scores, dev: Source | None) -> tuple[Result, ...]:
    name = credits([dev])[0].name if dev else "training data"
    note = "chose the weights" if dev else "held out if there were 200 sentences or more"
    return tuple(
        Result(dataset=name, split="dev", metric=metric, value=round(value, 4), note=note)
        for metric, value in scores.items()
    )


def train_new(job: Job, finder: Finder, trainer: Trainer) -> Trained:
    recipe = job.recipe
    lexicon_paths = [finder.find(name) for name in recipe.lexicons]
    data = read_tagger_data(recipe, finder)
    vectors = finder.table(recipe)
    new_words = (
        missing_words(vectors, data.examples, recipe.language)[: recipe.new_words]
        if recipe.new_words
        else []
    )
    vectors = vectors.with_new_words(new_words)
    table, settings = _fit_table(vectors, recipe.settings, data, recipe.language)
    lexicon = read_lexicon(lexicon_paths, data.examples)
    parser = _get_parser(recipe, finder, trainer, vectors) if _needs_parser(recipe) else None
    labels = labels_of(data.examples)
    arguments = {"labels": labels, "vector_size": table.size, **asdict(settings)}
    phrases = finder.phrases(recipe.phrase_vectors, table) if recipe.phrase_vectors else None
    if phrases:
        arguments["phrase_sizes"] = phrases.sizes
    if recipe.architecture == "brnn-cnn":
        if not parser:
            data.groups = [
                g._replace(examples=[e for e in g.examples if e.tree]) for g in data.groups
            ]
            if not data.examples:
                raise TfnerError('trees = "given", but the training data has no trees')
        arguments |= _tree_arguments(data, parser)
    config = ModelConfig(
        architecture=recipe.architecture,
        language=recipe.language,
        labels=tuple(labels),
        description=recipe.description,
        terms=recipe.terms or (parser.terms if parser else ""),
        sources=_merge(credits(recipe.train), parser.sources if parser else ()),
        shared_vectors="glove-english" if recipe.share_vectors else "",
        new_words=len(new_words) if recipe.share_vectors else 0,
        parser_vectors=bool(parser and not parser.table.equals(table)),
        network=arguments,
        parser=parser.network.arguments() if parser else None,
    )
    resources = Resources(
        config, table, parser.table if parser and config.parser_vectors else table, lexicon
    )
    networks = {"parser": parser.network} if parser else {}
    training = job.sized_to(data.tokens)
    initialize = (lambda network: network.phrases.fill(phrases)) if phrases else None
    networks["tagger"], scores = trainer.train_tagger(
        resources, training, data, networks, initialize
    )
    results = dev_results(scores, recipe.dev) + (parser.results if parser else ())
    resources.config = replace(config, results=results)
    return Trained(resources, networks)


def _merge(first: tuple[Credit, ...], second: tuple[Credit, ...]) -> tuple[Credit, ...]:
    return first + tuple(c for c in second if c.name not in {credit.name for credit in first})


def _fit_table(table: WordTable, settings: Any, data: Data, language: str) -> tuple[WordTable, Any]:
    count = min(settings.trainable_words, len(table.words))
    if count < 0:
        table, count = training_words_first(table, data.examples, language)
    return table, replace(settings, trainable_words=count)


def _needs_parser(recipe: Recipe) -> bool:
    return recipe.architecture == "brnn-cnn" and (
        bool(recipe.parser) or recipe.trees == "parser" or recipe.settings.parser_states
    )


def _get_parser(recipe: Recipe, finder: Finder, trainer: Trainer, vectors: WordTable) -> _Parser:
    wanted = recipe.parser or ParserRecipe(model=DEFAULT_MODEL)
    if wanted.model:
        is_name = wanted.model in zoo_names() or wanted.model.startswith("hf://")
        return _take_parser(resolve(wanted.model if is_name else finder.find(wanted.model)))
    data = finder.data(wanted.train, wanted.dev, "en", with_trees=True)
    table, settings = _fit_table(vectors, wanted.network, data, "en")
    network, scores = trainer.train_parser(settings, wanted.training, data, table)
    return _Parser(network, table, credits(wanted.train), dev_results(scores, wanted.dev))


def _take_parser(folder: Path) -> _Parser:
    resources = Resources.read(folder)
    if not resources.config.parser:
        raise TfnerError(f"parser.model: {folder} has no parser")
    network = load_networks(folder, resources.config)["parser"]
    config = resources.config
    return _Parser(network, resources.parser_table, config.sources, terms=config.terms)


def _tree_arguments(data: Data, parser: _Parser | None) -> dict[str, Any]:
    tags = {node.label for example in data.examples for node in example.tree or ()}
    if not parser:
        return {"node_tags": sorted(tags), "state_size": 0}
    known = parser.network.arguments()
    chains = (*known["pos_tags"], *known["word_chains"], *known["gap_chains"])
    tags |= {label for chain in chains for label in chain.split()} - set("<>@")
    return {"node_tags": sorted(tags), "state_size": 2 * known["units"]}
