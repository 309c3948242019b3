"""The merge inside the graph against the rule in plain Python: the later network wins."""

import numpy as np
import pytest
import tensorflow as tf
import toy
from helpers import FIXTURES
from msgspec import structs

from tfner.export.onnx_graphs import to_onnx
from tfner.models.added_labels import AddedLabels
from tfner.models.loading import keras_run, load_networks
from tfner.onnx_backend import onnx_run
from tfner.resources import Resources, onnx_runs


@pytest.mark.parametrize("name", ["twinet", "brnn-cnn"])
def test_new_spans_win_and_all_other_old_ones_stay(name):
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
    wanted = [
        {
            s: p
            for s, p in own.items()
            if not any(s.start < n.end and n.start < s.end for n in later)
        }
        | later
        for own, later in zip(olds, news, strict=True)
    ]
    counts = [sum(map(len, found)) for found in (olds, news, wanted)]
    assert 20 < counts[1] < counts[2] < counts[0] + counts[1]  # some old spans stay, and some go
    labels = ("COOK", "DISH", "NEW")
    merged = AddedLabels(labels, [old, new])
    for run in (keras_run(merged), onnx_run(to_onnx(merged).SerializeToString())):
        assert predict(run, labels) == [pytest.approx(own, abs=1e-3) for own in wanted]
