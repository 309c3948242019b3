"""Temperature scaling makes scores follow the share of right answers, and moves no entity."""

import numpy as np
import pytest

from tfner.models.loading import keras_run, load_networks
from tfner.resources import Resources, onnx_runs
from tfner.storage.zoo import resolve
from tfner.train.calibration import calibrate
from tfner.train.examples import Example

TOKENS = "Maria Okafor left Lisbon on Friday .".split()


@pytest.mark.parametrize("name", ["twinet-ontonotes", "brnn-cnn-ontonotes"])
def test_scores_fall_to_the_share_of_right_answers(name):
    resources = Resources.read(resolve(name))
    network = load_networks(resolve(name), resources.config)["tagger"]
    runs = onnx_runs(resolve(name), resources.config) | {"tagger": keras_run(network)}
    predictor = resources.predictor(runs)
    (before,) = predictor.predict([TOKENS], [None])
    dev = [Example(TOKENS, before.spans, None)] * 80 + [Example(TOKENS, [], None)] * 20

    assert calibrate(network, predictor, dev[::5]) == 1  # too few entities to tell
    assert calibrate(network, predictor, dev) > 1
    (after,) = predictor.predict([TOKENS], [None])
    assert after.spans == before.spans
    assert 0.65 < np.mean(after.scores) < 0.85 < np.mean(before.scores)
