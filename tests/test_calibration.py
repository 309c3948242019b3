"""What is fitted to dev after training: the temperature, and the threshold for entities."""

import numpy as np
import pytest

from tfner.networks.loading import keras_run, load_networks
from tfner.resources import Resources, onnx_runs
from tfner.storage.zoo import resolve
from tfner.text.spans import Span
from tfner.train.data.examples import Example
from tfner.train.loop.calibration import calibrate
from tfner.train.loop.objectives import predict_spans
from tfner.train.loop.threshold import lower_threshold

TOKENS = "Maria Okafor left Lisbon on Friday .".split()


def opened(name):
    resources = Resources.read(resolve(name))
    network = load_networks(resolve(name), resources.config)["tagger"]
    runs = onnx_runs(resolve(name), resources.config) | {"tagger": keras_run(network)}
    return network, resources.predictor(runs)


@pytest.mark.parametrize("name", ["twinet-ontonotes", "brnn-cnn-ontonotes"])
def test_scores_fall_to_the_share_of_right_answers(name):
    network, predictor = opened(name)
    (before,) = predictor.predict([TOKENS], [None])
    dev = [Example(TOKENS, before.spans, None)] * 80 + [Example(TOKENS, [], None)] * 20

    assert calibrate(network, predictor, dev[::5]) == 1  # too few entities to tell
    assert calibrate(network, predictor, dev) > 1
    (after,) = predictor.predict([TOKENS], [None])
    assert after.spans == before.spans
    assert 0.65 < np.mean(after.scores) < 0.85 < np.mean(before.scores)


@pytest.mark.parametrize("name", ["twinet-ontonotes", "brnn-cnn-ontonotes"])
def test_a_lower_threshold_brings_back_missed_names(name):
    network, predictor = opened(name)
    tokens = ["Lisbon", "is", "warm", "."]
    found = [Span(0, 1, "GPE")]
    dev = [Example(tokens, found, None)] * 200
    bias = network.projection.bias
    assert not lower_threshold(network, predictor, dev)  # nothing is missed

    outputs = network.output_names(network.settings.labels)
    shy = np.array([output not in ("", "O") and output[:2] != "I-" for output in outputs])
    while predict_spans(predictor, dev[:1]) != [[]]:
        bias.assign(bias.numpy() - 0.4 * shy)
    assert not lower_threshold(network, predictor, dev[:100])  # too few entities to tell
    assert predict_spans(predictor, dev[:1]) == [[]]
    assert lower_threshold(network, predictor, dev)
    assert predict_spans(predictor, dev[:1]) == [found]
