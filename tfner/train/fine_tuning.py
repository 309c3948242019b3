"""Trains an existing model on new data, whose labels may differ."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tfner.architectures.predictors import Predictor
from tfner.corpus.scoring import score, score_labels
from tfner.errors import TfnerError
from tfner.features import Array, Arrays
from tfner.models.loading import keras_run, load_networks
from tfner.models.network import Network
from tfner.storage.folder import Resources, onnx_runs
from tfner.text.characters import printable
from tfner.train.examples import Example, Group, labels_of
from tfner.train.from_scratch import Trained, dev_results, read_tagger_data
from tfner.train.job import Job
from tfner.train.rehearsal import add_old_labels, rehearsal_examples
from tfner.train.sources import Finder, credits
from tfner.train.stages import Trainer
from tfner.train.tasks import predict_spans

# With --keep-labels. A tighter leash or more rehearsal keeps more and learns new labels less well.
_LEASHES = {"twinet": 0.75, "sequential": 0.75, "brnn-cnn": 0.94}
_REHEARSAL = {"twinet": 6, "sequential": 6, "brnn-cnn": 3}  # tokens for each token of new data
_HANDICAP = 3  # nats
# Nats by which an added label must beat an old one. BRNN-CNN's tighter leash makes it needless.
_MARGINS = {"twinet": 0.3, "sequential": 0.3, "brnn-cnn": 0.0}


def fine_tune(job: Job, finder: Finder, trainer: Trainer) -> Trained:
    assert job.base
    recipe, old = job.recipe, Resources.read(job.base).unshared()
    if old.config.architecture == "brnn-cnn" and not old.config.parser and recipe.trees != "given":
        raise TfnerError(f'{job.base} has no parser. Use a recipe with trees = "given"')
    networks = load_networks(job.base, old.config)
    runs = onnx_runs(job.base, old.config)
    before = old.predictor(runs)
    data = read_tagger_data(recipe, finder)
    training = job.sized_to(data.tokens)
    labels, marked_in_dev = labels_of(data.examples), labels_of(data.dev)
    added = [label for label in labels if label not in old.config.labels]
    matches = _matches(before, data.examples)
    if job.keep_labels:
        _warn_of_rivals(matches, added)
        labels = [*old.config.labels, *added]
        sources = {label: label for label in old.config.labels}
        reminders = rehearsal_examples(before, old.table, recipe.language, data.examples)
        wanted = _REHEARSAL[old.config.architecture] * data.tokens
        weight = wanted / sum(len(example.tokens) for example in reminders)
        data.groups = [g._replace(examples=add_old_labels(before, g.examples)) for g in data.groups]
        data.groups.append(Group(reminders, weight, weight))
        data.dev = add_old_labels(before, data.dev)
    else:
        closest = {own: label for (own, label), _ in reversed(matches.most_common()) if label}
        sources = closest | {label: label for label in old.config.labels}
    places = [
        old.config.labels.index(sources[label]) if label in sources else -1 for label in labels
    ]

    leash = _LEASHES[old.config.architecture] if job.keep_labels else None

    def initialize(network: Network) -> None:
        _inherit(network, networks["tagger"].weight_arrays(), places, leash)

    own = credits(recipe.train)
    trained_on = ", ".join(credit.name for credit in own)
    config = replace(
        old.config,
        labels=tuple(labels),
        description=recipe.description or f"Fine-tuned on {trained_on}, from an earlier model.",
        terms=recipe.terms or old.config.terms,
        sources=tuple(dict.fromkeys(own + old.config.sources)),
        network=old.config.network | {"labels": labels},
    )
    new = replace(old, config=config)
    tagger, scores = trainer.train_tagger(new, training, data, networks, initialize)
    results = dev_results(scores, recipe.dev)
    if job.keep_labels:
        _favour_old_labels(tagger, labels, added, _MARGINS[old.config.architecture])
        after = new.predictor(runs | {"tagger": keras_run(tagger)})
        f1 = _report(before, after, data.dev, labels, marked_in_dev)
        (result,) = dev_results({"f1": f1}, recipe.dev)
        note = "old labels that the data does not mark are model-labelled"
        results = (replace(result, note=f"{result.note}; {note}"),)
    new.config = replace(config, results=results)
    return Trained(new, networks | {"tagger": tagger})


def _matches(predictor: Predictor, examples: Sequence[Example]) -> Counter[tuple[str, str]]:
    """How often a span has each pair of labels: the data's, and the old model's or ""."""
    pairs: Counter[tuple[str, str]] = Counter()
    some = examples[:: 1 + len(examples) // 5000]
    for example, found in zip(some, predict_spans(predictor, some), strict=True):
        old = {span[:2]: span.label for span in found}
        pairs.update((span.label, old.get(span[:2], "")) for span in example.spans or [])
    return pairs


def _warn_of_rivals(matches: Counter[tuple[str, str]], added: list[str]) -> None:
    for (label, old), count in matches.most_common():
        total = sum(n for (own, _), n in matches.items() if own == label)
        if old and label in added and count > total / 2:
            warning = (
                f"The model already calls {count / total:.0%} of your {label} spans {old}. "
                f"Keeping both will teach {label} poorly: rename it {old}, or drop --keep-labels"
            )
            print(printable(warning), file=sys.stderr)


def _favour_old_labels(
    network: Network, labels: list[str], added: list[str], margin: float
) -> None:
    bias = network.projection.bias
    is_added = np.repeat(np.isin(labels, added), (bias.shape[0] - 1) // len(labels))
    bias.assign_sub(margin * np.pad(is_added, (1, 0)).astype(np.float32))


def _inherit(network: Network, old: Arrays, places: list[int], leash: float | None) -> None:
    """`places` has, for each label, the old label whose outputs it starts from, or -1."""
    width = (network.projection.units - 1) // len(places)  # outputs for each label
    outputs = np.array(
        [0, *(p * width + k + 1 if p >= 0 else -1 for p in places for k in range(width))]
    )
    # An output with no forerunner starts a little below "no entity", which it must learn to beat.
    inherited, columns = outputs >= 0, np.maximum(outputs, 0)
    for name, weight in network.named_weights().items():
        start, is_old = old[name], np.array(True)
        if name == "crf/transitions":
            start, is_old = start[columns][:, columns], np.outer(inherited, inherited)
        elif name.startswith(("crf/", "projection/")):
            start, is_old = start[..., columns], inherited
        if name == "projection/bias":
            start = np.where(inherited, start, start - _HANDICAP)
        weight.assign(start)
        if leash and weight.trainable:
            weight.constraint = _leash(start, np.where(is_old, leash, 1).astype(np.float32))


def _leash(start: Array, share: Array) -> Any:
    """After each step, a weight keeps only this share of its distance from where it began."""
    return lambda weight: (weight - start) * share + start


def _report(
    before: Predictor, after: Predictor, dev: list[Example], labels: list[str], marked: list[str]
) -> float:
    """Prints each label's F1 before and after, and returns the overall F1 after."""
    gold = [example.spans or [] for example in dev]
    found = [predict_spans(predictor, dev) for predictor in (before, after)]
    scores = [score_labels(gold, spans) for spans in found]
    width = max(map(len, [*labels, "dev F1"]))
    lines = [f"{'dev F1':{width}}  before   after"]
    for label in labels:
        cells = [
            f"{100 * s[label].f1:6.1f}" if label in s and s[label].gold else "     -"
            for s in scores
        ]
        lines.append(f"{label:{width}}  {'  '.join(cells)}{'' if label in marked else '  *'}")
    lines.append("* Not marked in the dev data: scored against the old model's own labels.")
    print(printable("\n".join(lines)), file=sys.stdout)
    return score(gold, found[1]).f1
