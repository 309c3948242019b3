"""Trains an existing model on new data, whose labels may differ.

With --keep-labels the result joins the old networks, which stay as they are.
"""

import logging
from collections.abc import Sequence

from msgspec import structs

from tfner.architectures.prediction import Predictor
from tfner.corpus.scoring import score, score_labels
from tfner.encoders import MOST_WEIGHTS
from tfner.errors import TfnerError
from tfner.export.anonymous import FINE_TUNED
from tfner.labels import check_meanings
from tfner.languages import get_language
from tfner.networks.added_labels import AddedLabels
from tfner.networks.loading import keras_run, load_networks, members
from tfner.resources import Resources
from tfner.train.data.data_sources import Finder
from tfner.train.data.examples import Data, Example, Group, labels_of
from tfner.train.data.held_out import note_on_score
from tfner.train.loop.calibration import calibrate
from tfner.train.loop.objectives import entity_f1, predict_spans
from tfner.train.loop.threshold import lower_threshold
from tfner.train.loop.trainer import Trained, Trainer
from tfner.train.recipes.few_examples import has_few_examples, make_up
from tfner.train.recipes.job import Job
from tfner.train.recipes.old_labels import Overlaps
from tfner.train.recipes.preparation import Draft, Preparation
from tfner.train.recipes.provenance import credits, dev_results, joined_sources, joined_terms

_MOST_SENTENCES = 5000  # for comparing the data's labels with the old ones
_MOST_VARIANTS = 200  # for the same
_log = logging.getLogger(__name__)


def fine_tune(job: Job, finder: Finder, trainer: Trainer) -> Trained:
    assert job.base
    recipe, old = job.recipe, Resources.read(job.base).unshared()
    if recipe.language != old.config.language:
        old = old.with_language(get_language(recipe.language))
    networks = load_networks(job.base, old.config)
    runs = {stem: keras_run(network) for stem, network in networks.items()}
    before = old.predictor(runs)
    preparation = Preparation.of(recipe, finder, trainer)
    companions = {stem: network for stem, network in networks.items() if stem != "tagger"}
    draft = Draft(old, preparation.read_data(old.config.text_rules), companions)
    preparation.complete_inherited(draft)
    data, networks = draft.data, networks | draft.companions
    runs |= {stem: keras_run(network) for stem, network in draft.companions.items()}
    labels = tuple(labels_of(data.examples))
    all_labels = tuple(dict.fromkeys(old.config.labels + labels))
    check_meanings(recipe.meanings, all_labels if job.keep_labels else labels)
    start = max(members(networks["tagger"]), key=lambda n: len({*n.settings.labels} & {*labels}))
    if job.keep_labels and networks["tagger"].count_params() + start.count_params() > MOST_WEIGHTS:
        raise TfnerError("--keep-labels adds a network, which would pass ONNX's limit of 2 GB")
    overlaps = _learn_from_base(job, old, before, data)
    forerunners = overlaps.forerunners | {label: label for label in start.settings.labels}

    own = draft.sources + credits(recipe.train)
    new = old.with_config(
        labels=labels,
        meanings=old.config.meanings | recipe.meanings,
        description=recipe.description or FINE_TUNED,
        terms=joined_terms(recipe.terms, old.config.terms),
        sources=joined_sources(own, old.config.sources),
        network=structs.replace(start.settings, labels=labels),
        added_networks=(),
        discriminants=0,
        stand_ins=old.config.stand_ins if data.stand_ins is True else data.stand_ins,
    )
    tagger, scores = trainer.train_tagger(
        new,
        job.sized_to(data.tokens, has_made_up=bool(data.made_up)),
        data,
        draft.companions,
        [start.weight_arrays(), *draft.origins],
        lambda network: network.inherit(start, forerunners),
    )
    tuned = new.predictor(runs | {"tagger": keras_run(tagger)})
    if lower_threshold(tagger, tuned, data.dev):
        calibrate(tagger, tuned, data.dev)
        scores = {"f1": entity_f1(tuned, data.dev)}
    note = note_on_score(data)
    if not job.keep_labels:
        results = dev_results(scores, recipe.dev) + draft.results
        return Trained(new.with_config(results=results), networks | {"tagger": tagger}, note)

    merged = AddedLabels.joining(all_labels, networks["tagger"], tagger, overlaps.overlapped)
    new = new.with_config(
        labels=all_labels,
        network=old.config.network,
        added_networks=(*old.config.added_networks, tagger.settings),
        discriminants=old.config.discriminants,
        results=(),
    )
    if data.dev:
        after = new.predictor(runs | {"tagger": keras_run(merged)})
        f1, table = _compare(before, after, data.dev, labels)
        new, note = new.with_config(results=dev_results({"f1": f1}, recipe.dev)), f"{table}\n{note}"
    return Trained(new, networks | {"tagger": merged}, note.rstrip())


def _learn_from_base(job: Job, base: Resources, predictor: Predictor, data: Data) -> Overlaps:
    """Adds made-up sentences to data that needs them, and tells how the labels overlap."""
    sample = data.examples[:: 1 + len(data.examples) // _MOST_SENTENCES]
    old_spans = predict_spans(predictor, sample)
    overlaps = Overlaps(sample, old_spans)
    rivals = overlaps.rivals(base.config.labels)
    for old, own in rivals.items():
        if job.keep_labels and own != old:
            _log.warning("%s marks what the model calls %s, and will take its place", own, old)
    if not has_few_examples(data):
        return overlaps
    seed = job.recipe.training.seed
    variants, general = make_up(base, predictor, sample, old_spans, rivals, seed)
    weight = 1 / job.made_up_epochs
    data.made_up = [Group(own, weight, weight) for own in (variants, general)]
    # A few examples cannot show all that the base model mistakes such mentions for.
    shown = variants[:_MOST_VARIANTS] + [e for e in general if e.spans][:_MOST_VARIANTS]
    return Overlaps(sample + shown, old_spans + predict_spans(predictor, shown))


def _compare(
    before: Predictor, after: Predictor, dev: list[Example], labels: Sequence[str]
) -> tuple[float, str]:
    """The F1 after training, over the data's labels, and a table of each one's before and after."""
    gold = [example.spans or [] for example in dev]
    found = [
        [[span for span in spans if span.label in labels] for spans in predict_spans(model, dev)]
        for model in (before, after)
    ]
    scores = [score_labels(gold, spans) for spans in found]
    width = max(map(len, [*labels, "dev F1"]))
    lines = [f"{'dev F1':{width}}  before   after"]
    for label in labels:
        known = (s[label] if label in s and s[label].gold else None for s in scores)
        cells = (f"{100 * own.f1:6.1f}" if own else "     -" for own in known)
        lines.append(f"{label:{width}}  {'  '.join(cells)}")
    return score(gold, found[1]).f1, "\n".join(lines)
