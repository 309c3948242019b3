"""Trains an existing model on new data, whose labels may differ.

With --keep-labels the result joins the old networks, which stay as they are.
"""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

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
from tfner.networks.trainable import TrainableNetwork
from tfner.resources import Resources
from tfner.text.spans import Span
from tfner.train.data.data_sources import Finder
from tfner.train.data.examples import Example, labels_of
from tfner.train.loop import format_1
from tfner.train.loop.calibration import calibrate
from tfner.train.loop.checkpoint import other_run_error
from tfner.train.loop.objectives import entity_f1, predict_spans
from tfner.train.loop.threshold import lower_threshold
from tfner.train.loop.trainer import Trained, Trainer
from tfner.train.loop.work_folder import TAGGER
from tfner.train.recipes.job import Job
from tfner.train.recipes.preparation import Draft, Preparation
from tfner.train.recipes.provenance import credits, dev_results, joined_sources, joined_terms
from tfner.train.recipes.scope_fitting import fit_scope

_MOST_SENTENCES = 5000  # for comparing the data's labels with the old ones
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
    sample = data.examples[:: 1 + len(data.examples) // _MOST_SENTENCES]
    older_spans = predict_spans(before, sample)
    matches = _matches(sample, older_spans)
    forerunners = {own: label for (own, label), _ in reversed(matches.most_common()) if label}
    start = max(members(networks["tagger"]), key=lambda n: len({*n.settings.labels} & {*labels}))
    origins = [start.weight_arrays(), *draft.origins]
    if job.keep_labels:
        if networks["tagger"].count_params() + start.count_params() > MOST_WEIGHTS:
            raise TfnerError("--keep-labels adds a network, which would pass ONNX's limit of 2 GB")
        _warn_of_rivals(matches, all_labels[len(old.config.labels) :])
        if trainer.resumes_format_1():
            start = _from_format_1(trainer, start, all_labels)
    forerunners |= {label: label for label in start.settings.labels}

    own = draft.sources + credits(recipe.train)
    new = old.with_config(
        labels=labels,
        meanings=old.config.meanings | recipe.meanings,
        description=recipe.description or FINE_TUNED,
        terms=joined_terms(recipe.terms, old.config.terms),
        sources=joined_sources(own, old.config.sources),
        network=structs.replace(start.settings, labels=labels),
        added_networks=(),
        stand_ins=old.config.stand_ins and data.stand_ins,
    )
    tagger, scores = trainer.train_tagger(
        new,
        job.sized_to(data.tokens),
        data,
        draft.companions,
        origins,
        lambda network: network.inherit(start, forerunners),
    )
    tuned = new.predictor(runs | {"tagger": keras_run(tagger)})
    if lower_threshold(tagger, tuned, data.dev):
        calibrate(tagger, tuned, data.dev)
        scores = {"f1": entity_f1(tuned, data.dev)}
    if not job.keep_labels:
        results = dev_results(scores, recipe.dev) + draft.results
        return Trained(new.with_config(results=results), networks | {"tagger": tagger})
    merged = AddedLabels.joining(all_labels, networks["tagger"], tagger)
    fit_scope(merged.scopes[-1], all_labels, old.preprocessor, sample, older_spans)
    added = (*old.config.added_networks, tagger.settings)
    new = new.with_config(labels=all_labels, network=old.config.network, added_networks=added)
    after = new.predictor(runs | {"tagger": keras_run(merged)})
    f1, report = _compare(before, after, data.dev, labels)
    results = dev_results({"f1": f1}, recipe.dev)
    return Trained(new.with_config(results=results), networks | {"tagger": merged}, report)


def _matches(
    examples: Sequence[Example], older_spans: list[list[Span]]
) -> Counter[tuple[str, str]]:
    """How often a span has each pair of labels: the data's, and the old model's or ""."""
    pairs: Counter[tuple[str, str]] = Counter()
    for example, found in zip(examples, older_spans, strict=True):
        old = {span[:2]: span.label for span in found}
        pairs.update((span.label, old.get(span[:2], "")) for span in example.spans or [])
    return pairs


def _warn_of_rivals(matches: Counter[tuple[str, str]], added: Sequence[str]) -> None:
    for (label, old), count in matches.most_common():
        total = sum(n for (own, _), n in matches.items() if own == label)
        if old and label in added and count > total / 2:
            _log.warning(
                f"The model already calls {count / total:.0%} of your {label} spans {old}. "
                f"In text like yours, {label} will take the place of {old}"
            )


def _from_format_1(
    trainer: Trainer, base: TrainableNetwork[Any], labels: tuple[str, ...]
) -> TrainableNetwork[Any]:
    path = trainer.work.checkpoint(TAGGER)
    network = type(base).from_settings(structs.replace(base.settings, labels=labels))
    try:
        network.assign_weights(format_1.kept_labels_weights(path))
    except (KeyError, ValueError):
        raise other_run_error(path) from None
    _log.warning("%s is from an older --keep-labels. Starting again from its weights", path)
    return network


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
