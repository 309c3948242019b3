"""Keras models from a model folder, and run on numpy arrays."""

import io
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import onnx
import tensorflow as tf

from tfner.arrays import Array, Arrays, Run
from tfner.errors import TfnerError
from tfner.networks.added_labels import AddedLabels
from tfner.networks.network import Network
from tfner.networks.trainable import TrainableNetwork
from tfner.storage.config import CONFIG_FILE, ModelConfig
from tfner.storage.folder import Folder, naming_errors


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
        networks: dict[str, Any] = {"tagger": taggers[0]}
        if config.added_networks:
            networks["tagger"] = AddedLabels(config.labels, taggers, config.discriminants)
        networks |= network_class(config).companions(config)
    folder = Folder(path)
    for stem, network in networks.items():
        with folder.reading(f"{stem}.npz") as content, np.load(io.BytesIO(content)) as arrays:
            network.assign_weights(_expanded(dict(arrays), folder, stem))
    return networks


def _expanded(stored: Arrays, folder: Folder, stem: str) -> Arrays:
    """In place of a large matrix, a zoo model may name its bytes and their scales in the graph."""
    named = {name: values for name, values in stored.items() if values.dtype.kind == "U"}
    if not named:
        return stored
    with folder.reading(f"{stem}.onnx") as content:
        tensors = {t.name: t for t in onnx.load_from_string(content).graph.initializer}

    def read(name: str) -> Array:
        if onnx.external_data_helper.uses_external_data(tensors[name]):
            raise TfnerError(f"{folder.path / stem}.onnx keeps weights in another file")
        return onnx.numpy_helper.to_array(tensors[name])

    return stored | {name: read(steps) * read(scales) for name, (steps, scales) in named.items()}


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
