"""Trains a new model from a recipe."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from tfner.encoders import start_encoder
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.preprocessor import Preprocessor
from tfner.features.vectors import WordTable
from tfner.labels import Schema, check_meanings
from tfner.languages import get_language
from tfner.resources import Resources
from tfner.storage.config import ModelConfig
from tfner.train.data.data_sources import Finder
from tfner.train.data.examples import Data, labels_of
from tfner.train.data.held_out import note_on_score
from tfner.train.data.vocabulary import missing_words, training_words_first
from tfner.train.loop.trainer import Trained, Trainer
from tfner.train.recipe import Recipe
from tfner.train.recipes.job import Job
from tfner.train.recipes.preparation import Preparation, UntrainedModel
from tfner.train.recipes.provenance import credits, dev_results


class _Words(NamedTuple):
    """How a new network reads words, and the first weights that come with that."""

    preprocessor: Preprocessor
    settings: dict[str, Any]
    origins: Sequence[Mapping[str, Any]]
    initialize: Callable[[Any], None] | None
    new_words: int = 0


def train_new(job: Job, finder: Finder, trainer: Trainer) -> Trained:
    recipe, language = job.recipe, get_language(job.recipe.language)
    preparation = Preparation.of(recipe, finder, trainer)
    data = preparation.read_data(language)
    labels = tuple(labels_of(data.examples))
    check_meanings(recipe.meanings, labels)
    words = (_from_encoder if recipe.encoder else _from_vectors)(recipe, finder, data)
    sizes = {"labels": labels, "vector_size": words.preprocessor.size}
    config = ModelConfig(
        architecture_name=recipe.architecture.name,
        language=language.code,
        tokenizer_version=language.tokenizer_version,
        labels=labels,
        meanings=recipe.meanings,
        description=recipe.description,
        terms=recipe.terms,
        shared_vectors="glove-english" if recipe.share_vectors else "",
        new_words=words.new_words if recipe.share_vectors else 0,
        trains_all_words=recipe.network.trainable_words < 0,
        stand_ins=data.stand_ins,
        network=recipe.architecture.config(**sizes, **words.settings),
    )
    resources = Resources(config, words.preprocessor)
    draft = UntrainedModel(resources, data, origins=[*words.origins], initialize=words.initialize)
    preparation.complete_new(draft)
    training = job.sized_to(draft.data.tokens)
    tagger, scores = trainer.train_tagger(
        draft.resources, training, draft.data, draft.companions, draft.origins, draft.initialize
    )
    sources = {credit.name: credit for credit in credits(recipe.train)}
    for credit in draft.sources:
        sources.setdefault(credit.name, credit)
    results = dev_results(scores, recipe.dev) + draft.results
    resources = draft.resources.with_config(sources=tuple(sources.values()), results=results)
    return Trained(resources, draft.companions | {"tagger": tagger}, note_on_score(draft.data))


def _from_encoder(recipe: Recipe[Any], finder: Finder, data: Data) -> _Words:
    model, language = finder.pretrained(recipe.encoder), get_language(recipe.language)
    preprocessor, config, weights = start_encoder(model, recipe.encoder_layers, language)
    settings = structs.asdict(recipe.network) | {"encoder": config}
    return _Words(preprocessor, settings, [weights], lambda net: net.assign_encoder(weights))


def _from_vectors(recipe: Recipe[Any], finder: Finder, data: Data) -> _Words:
    table, new_words = recipe_table(recipe, finder, data)
    preprocessor, network = fit_table(table, recipe.network, data, recipe)
    return _Words(preprocessor, structs.asdict(network), [], None, new_words)


def recipe_table(recipe: Recipe[Any], finder: Finder, data: Data) -> tuple[WordTable, int]:
    """The recipe's vectors, and the number of training words that were added to them."""
    language = get_language(recipe.language)
    table, schema = finder.table(recipe, language), Schema(recipe.meanings)
    new_words = missing_words(table, data.examples, language, schema, recipe.new_words)
    return table.with_new_words(new_words), len(new_words)


def fit_table(
    table: WordTable, settings: Any, data: Data, recipe: Recipe[Any]
) -> tuple[WordVectorPreprocessor, Any]:
    language = get_language(recipe.language)
    count = min(settings.trainable_words, len(table.words))
    if count < 0:
        table, count = training_words_first(table, data.examples, language, Schema(recipe.meanings))
    return WordVectorPreprocessor(language, table), structs.replace(settings, trainable_words=count)
