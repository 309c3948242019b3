"""A stage of a run, which trains one network."""

from typing import Any, NamedTuple

from tfner.networks.network import Network
from tfner.networks.trainable import TrainableNetwork
from tfner.train.data.examples import Data
from tfner.train.loop.objectives import Objective
from tfner.train.recipe import Training


class Stage(NamedTuple):
    name: str
    network: TrainableNetwork[Any]
    model: Network  # the network, behind whatever makes more inputs for it on the device
    objective: Objective
    data: Data
    training: Training
