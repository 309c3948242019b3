"""Trains an existing model on new data, whose labels may differ.

With --keep-labels the result joins the old networks, which stay as they are.
"""

import logging
from dataclasses import replace
from typing import Any

from msgspec import structs

from tfner.architectures.prediction import Predictor
from tfner.encoders import MOST_WEIGHTS
from tfner.errors import TfnerError
from tfner.export.anonymous import FINE_TUNED
from tfner.labels import check_meanings
from tfner.languages import get_language
from tfner.networks.added_labels import AddedLabels
from tfner.networks.loading import keras_run, load_networks, members
from tfner.networks.network import Network
from tfner.networks.trainable import TrainableNetwork
from tfner.resources import Resources
from tfner.train.data.data_sources import Finder
from tfner.train.data.examples import Data, Group, labels_of
from tfner.train.data.held_out import note_on_score
from tfner.train.loop.objectives import entity_f1, predict_spans
from tfner.train.loop.trainer import Trained, Trainer
from tfner.train.recipes.few_examples import has_few_examples, make_up
from tfner.train.recipes.job import Job
from tfner.train.recipes.old_labels import Overlaps
from tfner.train.recipes.preparation import Preparation, UntrainedModel
from tfner.train.recipes.provenance import credits, dev_results, joined_sources, joined_terms

_MOST_SENTENCES = 5000  # for comparing the data's labels with the old ones
_MOST_VARIANTS = 200  # for the same
_log = logging.getLogger(__name__)


def fine_tune(job: Job, finder: Finder, trainer: Trainer) -> Trained:
    assert job.base
    recipe, old = job.recipe, Resources.read(job.base).unshared()
    if recipe.language != old.config.language:
        old = old.with_language(get_language(recipe.language))
    companions = load_networks(job.base, old.config)
    old_tagger = companions.pop("tagger")
    preparation = Preparation.of(recipe, finder, trainer)
    draft = UntrainedModel(old, preparation.read_data(old.config.text_rules), companions)
    labels = tuple(labels_of(draft.data.examples))
    check_meanings(recipe.meanings, _joined(old, labels) if job.keep_labels else labels)
    start = max(members(old_tagger), key=lambda own: len({*own.settings.labels} & {*labels}))
    if job.keep_labels and old_tagger.count_params() + start.count_params() > MOST_WEIGHTS:
        raise TfnerError("--keep-labels adds a network, which would pass ONNX's limit of 2 GB")
    preparation.complete_inherited(draft)

    data, overlaps = _learn_from_base(job, old, _predictor(old, draft, old_tagger), draft.data)
    forerunners = overlaps.forerunners | {label: label for label in start.settings.labels}
    new = old.with_config(
        labels=labels,
        meanings=old.config.meanings | recipe.meanings,
        description=recipe.description or FINE_TUNED,
        terms=joined_terms(recipe.terms, old.config.terms),
        sources=joined_sources(draft.sources + credits(recipe.train), old.config.sources),
        network=structs.replace(start.settings, labels=labels),
        added_networks=(),
        discriminants=0,
        stand_ins=old.config.stand_ins if data.stand_ins is True else data.stand_ins,
    )

    def initialize(network: TrainableNetwork[Any]) -> None:
        network.inherit(start, forerunners)
        if data.made_up:
            network.hold_steady()

    tagger, scores = trainer.train_tagger(
        new,
        job.sized_to(data.tokens, has_made_up=bool(data.made_up)),
        data,
        draft.companions,
        [start.weight_arrays(), *draft.origins],
        initialize,
        tries_thresholds=True,
    )
    if job.keep_labels:
        new = _with_old_networks(new, old)
        tagger = AddedLabels.joining(new.config.labels, old_tagger, tagger, overlaps.overlapped)
        if data.dev:
            scores = {"f1": entity_f1(_predictor(new, draft, tagger), data.dev, labels)}
            _log.info("Beside the old labels, yours have a dev f1 of %.2f", 100 * scores["f1"])
    results = dev_results(scores, recipe.dev) + draft.results
    networks = draft.companions | {"tagger": tagger}
    return Trained(new.with_config(results=results), networks, note_on_score(data))


def _predictor(resources: Resources, draft: UntrainedModel, tagger: Network) -> Predictor:
    networks = draft.companions | {"tagger": tagger}
    return resources.predictor({stem: keras_run(own) for stem, own in networks.items()})


def _joined(old: Resources, labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(old.config.labels + labels))


def _with_old_networks(new: Resources, old: Resources) -> Resources:
    return new.with_config(
        labels=_joined(old, new.config.labels),
        network=old.config.network,
        added_networks=(*old.config.added_networks, new.config.network),
        discriminants=old.config.discriminants,
    )


def _learn_from_base(
    job: Job, base: Resources, predictor: Predictor, data: Data
) -> tuple[Data, Overlaps]:
    """The data, with made-up sentences if it needs them, and how its labels overlap the old."""
    sample = data.examples[:: 1 + len(data.examples) // _MOST_SENTENCES]
    old_spans = predict_spans(predictor, sample)
    overlaps = Overlaps(sample, old_spans)
    rivals = overlaps.rivals(base.config.labels)
    for old, own in rivals.items():
        if job.keep_labels and own != old:
            _log.warning("%s marks what the model calls %s, and will take its place", own, old)
    if not has_few_examples(data):
        return data, overlaps
    seed, weight = job.recipe.training.seed, 1 / job.made_up_epochs
    variants, general = make_up(base, predictor, sample, old_spans, rivals, seed)
    # A few examples cannot show all that the base model mistakes such mentions for.
    shown = variants[:_MOST_VARIANTS] + [e for e in general if e.spans][:_MOST_VARIANTS]
    return (
        replace(data, made_up=[Group(variants + general, weight, weight)]),
        Overlaps(sample + shown, old_spans + predict_spans(predictor, shown)),
    )
