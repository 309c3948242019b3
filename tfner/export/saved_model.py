"""`tfner export --format saved-model`."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from tfner.architectures.predictors import Run
from tfner.errors import MissingExtraError, TfnerError
from tfner.export.checking import check_runs, check_token_run
from tfner.export.portable import copy_model
from tfner.export.serving import ChineseServing, EnglishServing
from tfner.features import Arrays
from tfner.features.vectors import TABLE_FILES
from tfner.files import staged
from tfner.languages import get_language
from tfner.models.loading import keras_run, load_networks
from tfner.models.network import Network
from tfner.storage.folder import WRITTEN_NAMES, Resources
from tfner.tagging.tagger import Tagger


def export_saved_model(source: Path, target: Path) -> None:
    resources = Resources.read(source)
    config = resources.config
    networks = load_networks(source, config)
    with staged(target, WRITTEN_NAMES) as draft:
        if config.architecture == "brnn-cnn":
            copy_model(source, draft, without=(".onnx", ".npz"))
            _export_networks(draft, resources, networks)
        else:
            copy_model(source, draft, without=(".onnx", ".npz", *TABLE_FILES))
            export = _export_chinese if config.language == "zh" else _export_english
            export(draft, resources, networks["tagger"])


def _save_and_load(folder: Path, module: tf.Module, signatures: dict[str, Any]) -> dict[str, Run]:
    tf.saved_model.save(module, str(folder), signatures)
    loaded = tf.saved_model.load(str(folder))

    def runner(name: str) -> Run:
        def run(arrays: Arrays) -> Arrays:
            signature = loaded.signatures[name]
            inputs = {
                key: tf.constant(arrays[key]) for key in signature.structured_input_signature[1]
            }
            return {key: value.numpy() for key, value in signature(**inputs).items()}

        return run

    return {name: runner(name) for name in signatures}


def _export_networks(folder: Path, resources: Resources, networks: Mapping[str, Network]) -> None:
    module = tf.Module()
    module.weights = [v.value for network in networks.values() for v in network.variables]
    signatures = {stem: network.inference_function() for stem, network in networks.items()}
    check_runs(resources, networks, _save_and_load(folder, module, signatures), int8=False)


def _export_chinese(folder: Path, resources: Resources, network: Network) -> None:
    module = ChineseServing(network, resources)
    (serve,) = _save_and_load(folder, module, {"serving_default": module.serve}).values()

    def run(inputs: Arrays) -> Arrays:
        outputs = serve({"characters": inputs["tokens"], **inputs})
        return outputs | {"tags": np.char.decode(outputs["tags"].astype(bytes), "utf-8")}

    check_token_run(resources, network, run)


def _export_english(folder: Path, resources: Resources, network: Network) -> None:
    if not find_spec("tensorflow_text"):
        raise MissingExtraError(
            'An English SavedModel needs tensorflow-text: pip install ".[train]". '
            "It has no build for Windows or Intel Macs; export ONNX there"
        )
    module = EnglishServing(network, resources)
    (serve,) = _save_and_load(folder, module, {"serving_default": module.serve}).values()
    texts = get_language("en").sample_texts()
    outputs = serve({"texts": np.array(texts, object)})
    actual = set(zip(*(outputs[key] for key in ("document", "start", "end", "label")), strict=True))
    tagger = Tagger(resources.config, resources.predictor({"tagger": keras_run(network)}), 1, None)
    expected = {
        (number, entity.start, entity.end, entity.label.encode())
        for number, document in enumerate(tagger.pipe(texts))
        for entity in document.entities
    }
    if len(actual ^ expected) > 0.02 * len(expected):
        raise TfnerError("The SavedModel's entities differ from Keras'. Nothing was saved")
