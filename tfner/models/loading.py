"""Keras models from a model folder, and run on numpy arrays."""

import io
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import tensorflow as tf

from tfner.arrays import Array, Arrays, Run
from tfner.errors import TfnerError
from tfner.models.added_labels import AddedLabels
from tfner.models.network import Network
from tfner.models.parser import Parser
from tfner.models.trainable import TrainableNetwork
from tfner.storage.config import CONFIG_FILE, ModelConfig
from tfner.storage.folder import Folder, naming_errors

SCALES_ENDING = ":scales"


def network_class(config: ModelConfig[Any]) -> type[TrainableNetwork[Any]]:
    found: type[TrainableNetwork[Any]] = resolve_name(config.architecture.network)
    return found


def load_networks(path: Path, config: ModelConfig[Any]) -> dict[str, Any]:
    """By the stem of their files."""
    if (path / "tagger.onnx").exists() and not (path / "tagger.npz").exists():
        raise TfnerError(
            f"{path}/tagger.npz, the Keras weights, is missing. int8 exports have none"
        )
    with naming_errors(path / CONFIG_FILE):
        build = network_class(config).from_settings
        taggers = [build(settings) for settings in (config.network, *config.added_networks)]
        networks = {"tagger": AddedLabels(config.labels, taggers) if taggers[1:] else taggers[0]}
        if config.parser:
            networks["parser"] = Parser.from_settings(config.parser)
    folder = Folder(path)
    for stem, network in networks.items():
        with folder.reading(f"{stem}.npz") as content, np.load(io.BytesIO(content)) as arrays:
            network.assign_weights(_expanded(arrays))
    return networks


def _expanded(stored: Mapping[str, Array]) -> Arrays:
    """The zoo keeps some matrices as bytes, with a scale for each column."""
    return {name: values * stored.get(name + SCALES_ENDING, 1) for name, values in stored.items()}


def members(tagger: Network) -> list[TrainableNetwork[Any]]:
    """The networks that a tagger consists of, the oldest first."""
    return list(tagger.networks) if isinstance(tagger, AddedLabels) else [tagger]


def keras_run(network: Network) -> Run:
    names = [spec.name for spec in network.input_specs()]
    # Traced once and now, so that threads never trace at the same time.
    infer = network.inference_function().get_concrete_function()

    def run(arrays: Arrays) -> Arrays:
        outputs = infer(*(tf.constant(arrays[name]) for name in names))
        return {name: value.numpy() for name, value in outputs.items()}

    return run
