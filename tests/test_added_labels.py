"""The merge inside the graph against the rule in plain Python: the later network wins."""

import numpy as np
import pytest
import tensorflow as tf
import toy
from helpers import FIXTURES
from msgspec import structs

from tfner.export.onnx_graphs import to_onnx
from tfner.networks.added_labels import AddedLabels
from tfner.networks.loading import keras_run, load_networks
from tfner.onnx_backend import onnx_run
from tfner.resources import Resources, onnx_runs


def overlaps(span, others):
    return any(span.start < other.end and other.start < span.end for other in others)


@pytest.mark.parametrize("name", ["twinet", "brnn-cnn"])
def test_new_spans_win_within_their_scope_and_all_other_old_ones_stay(name):
    folder = FIXTURES / "format-1" / name
    resources = Resources.read(folder)
    old = load_networks(folder, resources.config)["tagger"]
    new = old.from_settings(structs.replace(old.settings, labels=("NEW", "DISH")))
    new.inherit(old, {})
    rng = np.random.default_rng(0)
    new.projection.kernel.assign(rng.normal(0, 0.3, new.projection.kernel.shape))
    new.projection.bias.assign(tf.one_hot(0, new.projection.units) * 1.5)
    words = sorted({token for sentence in toy.sentences() for token in sentence.tokens})
    sentences = [list(rng.choice(words, rng.integers(1, 12))) for _ in range(200)]
    sentences += [sentence.tokens for sentence in toy.sentences()]

    def predict(run, labels):
        runs = onnx_runs(folder, resources.config) | {"tagger": run}
        predictor = resources.with_config(labels=labels).predictor(runs)
        found = predictor.predict(sentences, [None] * len(sentences))
        return [dict(zip(own.spans, own.scores, strict=True)) for own in found]

    olds, news = (predict(keras_run(network), network.settings.labels) for network in (old, new))
    labels = ("COOK", "DISH", "NEW")
    merged = AddedLabels(labels, [old, new], discriminants=1)
    (scope,) = merged.scopes
    scope.overlapped.assign([0, 1, 0, 0])
    scope.direction.assign(np.eye(8)[:, :1])
    table = resources.table
    wanted, blocked = [], 0
    for tokens, own, later in zip(sentences, olds, news, strict=True):
        is_alike = table.vectors(table.find(map(str.lower, tokens)))[:, 0].sum() > -1
        holding = [span for span in own if not (is_alike and span.label == "COOK")]
        winners = {span: p for span, p in later.items() if not overlaps(span, holding)}
        wanted.append({span: p for span, p in own.items() if not overlaps(span, winners)} | winners)
        blocked += len(later) - len(winners)
    displaced = sum(len(own.keys() - kept.keys()) for own, kept in zip(olds, wanted, strict=True))
    assert blocked > 5 and displaced > 5
    for run in (keras_run(merged), onnx_run(to_onnx(merged).SerializeToString())):
        assert predict(run, labels) == [pytest.approx(own, abs=1e-3) for own in wanted]

    again = AddedLabels.joining((*labels, "MORE"), merged, new, {"DISH"})
    overlapped = [scope.overlapped.numpy().tolist() for scope in again.scopes]
    assert overlapped == [[0, 1, 0, 0, 0], [0, 0, 1, 0, 0]]
    assert [len(scope.weights) for scope in again.scopes] == [3, 1]
