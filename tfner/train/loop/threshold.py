"""Lowers the threshold for giving an entity, where that raises the F1 on dev.

A network that has memorized a little data passes over names that it has not seen, so its recall
falls far below its precision. The change is folded into a bias, so every export has it.
"""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from tfner.architectures.prediction import Predictor
from tfner.networks.trainable import TrainableNetwork
from tfner.train.data.examples import Example
from tfner.train.loop.calibration import sample_to_fit
from tfner.train.loop.objectives import entity_f1

_BONUSES = (0.75, 1.5, 2.25, 3.0)  # nats for each entity
_LEAST_GAIN = 0.005  # of F1; less may be chance
_log = logging.getLogger(__name__)


def lower_threshold(
    network: TrainableNetwork[Any], predictor: Predictor, dev: Sequence[Example]
) -> bool:
    """`predictor` runs `network`. Returns whether the network has changed."""
    if not (sample := sample_to_fit(dev)):
        return False
    trained, names = network.projection.bias.numpy(), network.output_names(network.settings.labels)
    # A bonus for every tag of an entity would also lengthen it.
    opens_entity = np.array([0, *(not name.startswith("I-") for name in names[1:])], np.float32)

    def f1_with(bonus: float) -> float:
        network.projection.bias.assign(trained + bonus * opens_entity)
        return entity_f1(predictor, sample)

    first = best = f1_with(0)
    chosen = 0.0
    for bonus in _BONUSES:
        if (f1 := f1_with(bonus)) <= best:
            break
        best, chosen = f1, bonus
    is_better = best >= first + _LEAST_GAIN
    network.projection.bias.assign(trained + is_better * chosen * opens_entity)
    if is_better:
        _log.info("A lower threshold for entities raises the dev f1 to %.2f", 100 * best)
    return is_better
