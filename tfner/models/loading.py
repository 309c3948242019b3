"""Keras models from a model folder, and run on numpy arrays."""

from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from tfner.architectures.predictors import Run
from tfner.errors import TfnerError
from tfner.features import Arrays
from tfner.models.brnn_cnn import BRNNCNN
from tfner.models.network import Network
from tfner.models.parser import Parser
from tfner.models.recurrent import SequentialTagger
from tfner.models.twinet import Twinet
from tfner.storage.config import CONFIG_FILE, ModelConfig
from tfner.storage.folder import reading

_CLASSES = {"brnn-cnn": BRNNCNN, "twinet": Twinet, "sequential": SequentialTagger, "parser": Parser}


def build_network(architecture: str, arguments: dict[str, Any]) -> Network:
    # Keras would build any object that a "dtype" argument describes.
    network = _CLASSES[architecture](**{**arguments, "dtype": None})
    network.build()
    return network


def load_networks(folder: Path, config: ModelConfig) -> dict[str, Network]:
    if (folder / "tagger.onnx").exists() and not (folder / "tagger.npz").exists():
        raise TfnerError(
            f"{folder}/tagger.npz, the Keras weights, is missing. int8 exports have none"
        )
    networks = {}
    for stem, arguments in config.networks.items():
        with reading(folder / CONFIG_FILE):
            networks[stem] = build_network(
                config.architecture if stem == "tagger" else "parser", arguments
            )
        with reading(folder / f"{stem}.npz") as path, np.load(path) as arrays:
            networks[stem].assign_weights(arrays)
    return networks


def keras_run(network: Network) -> Run:
    names = [spec.name for spec in network.input_specs()]
    # Traced once and now, so that threads never trace at the same time.
    infer = network.inference_function().get_concrete_function()

    def run(arrays: Arrays) -> Arrays:
        outputs = infer(*(tf.constant(arrays[name]) for name in names))
        return {name: value.numpy() for name, value in outputs.items()}

    return run
