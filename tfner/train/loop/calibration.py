"""Temperature scaling, folded into a tagger's weights so that every back end and export has it."""

import logging
from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np

from tfner.architectures.prediction import Predictor, start_predicting
from tfner.networks.trainable import TrainableNetwork
from tfner.train.data.examples import Example

_TEMPERATURES = 1.1 ** np.arange(16)  # none sharpens: dev may be the training data
_MIN_ENTITIES = 200
_MAX_SENTENCES = 3000
_log = logging.getLogger(__name__)


def sample_to_fit(dev: Sequence[Example]) -> Sequence[Example]:
    """Enough of dev to fit one number to, or nothing if it has too few entities."""
    dev = dev[:: 1 + len(dev) // _MAX_SENTENCES]
    return dev if sum(len(example.spans or []) for example in dev) >= _MIN_ENTITIES else []


def calibrate(
    network: TrainableNetwork[Any], predictor: Predictor, dev: Sequence[Example]
) -> float:
    """Softens the scores to one step past their best fit to dev, as new text will be harder.

    `predictor` runs `network`. The entities that it finds do not change. Returns the temperature.
    """
    if not (dev := sample_to_fit(dev)):
        return 1.0
    _log.info("Calibrating the scores on %s dev sentences", f"{len(dev):,}")
    trained = [(weight, weight.numpy()) for weight, _ in network.output_weights()]
    lowest = inf
    for temperature in _TEMPERATURES.tolist():
        for weight, values in trained:
            weight.assign(values / temperature)
        loss = _log_loss(predictor, dev)
        if loss >= lowest:
            break
        lowest = loss
    return temperature


def _log_loss(predictor: Predictor, dev: Sequence[Example]) -> float:
    found = start_predicting(predictor, [e.tokens for e in dev], [e.tree for e in dev])
    chances = [
        score if span in (example.spans or []) else 1 - score
        for example, prediction in zip(dev, found, strict=True)
        for span, score in zip(prediction.spans, prediction.scores, strict=True)
    ]
    return float(-np.log(np.maximum(chances, 1e-6)).sum())
