"""`tfner export --format saved-model`."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from tfner.errors import MissingExtraError
from tfner.export.checking import check_entities, check_runs, check_token_run, cpu_run
from tfner.export.portable import copy_model, takes_tokens
from tfner.export.serving import CharacterServing, TextServing
from tfner.features import Arrays, Run
from tfner.features.classes import CLASS_PATTERNS
from tfner.models.loading import load_networks
from tfner.models.network import Network
from tfner.resources import Resources
from tfner.storage import names
from tfner.tagging.tagger import Tagger


def export_saved_model(source: Path, folder: Path) -> None:
    """Fills an empty folder."""
    resources = Resources.read(source)
    networks = load_networks(source, resources.config)
    if takes_tokens(resources):
        copy_model(source, folder, without=(".onnx", ".npz", *names.TABLE))
        reads_text = resources.config.network.feature in CLASS_PATTERNS
        (_export_text if reads_text else _export_characters)(folder, resources, networks["tagger"])
    else:
        copy_model(source, folder, without=(".onnx", ".npz"))
        _export_networks(folder, resources, networks)


def _save_and_load(folder: Path, module: tf.Module, signatures: dict[str, Any]) -> dict[str, Run]:
    tf.saved_model.save(module, str(folder), signatures)
    loaded = tf.saved_model.load(str(folder))

    def runner(name: str) -> Run:
        def run(arrays: Arrays) -> Arrays:
            signature = loaded.signatures[name]
            inputs = {
                key: tf.constant(arrays[key]) for key in signature.structured_input_signature[1]
            }
            with tf.device("CPU:0"):
                return {key: value.numpy() for key, value in signature(**inputs).items()}

        return run

    return {name: runner(name) for name in signatures}


def _export_networks(folder: Path, resources: Resources, networks: Mapping[str, Network]) -> None:
    module = tf.Module()
    module.weights = [v.value for network in networks.values() for v in network.variables]
    signatures = {stem: network.inference_function() for stem, network in networks.items()}
    check_runs(resources, networks, _save_and_load(folder, module, signatures), int8=False)


def _export_characters(folder: Path, resources: Resources, network: Network) -> None:
    module = CharacterServing(network, resources)
    (serve,) = _save_and_load(folder, module, {"serving_default": module.serve}).values()

    def run(inputs: Arrays) -> Arrays:
        outputs = serve({"characters": inputs["tokens"], **inputs})
        return outputs | {"tags": np.char.decode(outputs["tags"].astype(bytes), "utf-8")}

    check_token_run(resources, network, run)


def _export_text(folder: Path, resources: Resources, network: Network) -> None:
    if not find_spec("tensorflow_text"):
        raise MissingExtraError(
            'A SavedModel for raw text needs tensorflow-text: pip install ".[train]". '
            "It has no build for Windows or Intel Macs; export ONNX there"
        )
    module = TextServing(network, resources)
    (serve,) = _save_and_load(folder, module, {"serving_default": module.serve}).values()
    texts = resources.config.text_rules.sample_texts()
    outputs = serve({"texts": np.array(texts, object)})
    actual = set(zip(*(outputs[key] for key in ("document", "start", "end", "label")), strict=True))
    tagger = Tagger(resources.config, resources.predictor({"tagger": cpu_run(network)}), 1, None)
    expected = {
        (number, entity.start, entity.end, entity.label.encode())
        for number, document in enumerate(tagger.pipe(texts))
        for entity in document.entities
    }
    check_entities(expected, actual)
