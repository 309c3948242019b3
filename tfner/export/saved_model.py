"""`tfner export --format saved-model`."""

import logging
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from tfner.arrays import Arrays, Run
from tfner.errors import MissingExtraError
from tfner.export.checking import check_entities, check_runs, check_token_run, cpu_run
from tfner.export.model_export import ModelExport
from tfner.export.portable import copy_model
from tfner.export.serving import CharacterServing, TextServing
from tfner.languages.word_classes import CLASS_PATTERNS
from tfner.networks.loading import load_networks
from tfner.networks.network import Network
from tfner.resources import Resources
from tfner.storage import names
from tfner.tagging.tagger import Tagger

_DEFAULT = "serving_default"
_NO_TEXT = (
    'A SavedModel for raw text needs tensorflow-text: pip install ".[train]". '
    "It has no build for Windows or Intel Macs; export ONNX there"
)
_log = logging.getLogger(__name__)


def export_saved_model(source: Path, folder: Path) -> None:
    """Fills an empty folder."""
    resources = Resources.read(source)
    networks = load_networks(source, resources.config)
    export = ModelExport.of(resources, networks)
    reads_text = resources.feature in CLASS_PATTERNS
    whole = export.whole()
    has_parts = len(networks) > 1 or not whole
    if whole and reads_text and not find_spec("tensorflow_text"):
        if not has_parts:
            raise MissingExtraError(_NO_TEXT)
        _log.warning("This export has the networks' own signatures alone. %s", _NO_TEXT)
        whole = None
    copy_model(source, folder, without=(".onnx", ".npz", *(() if has_parts else names.TABLE)))

    parts = networks if has_parts else {}
    signatures = {stem: network.inference_function() for stem, network in parts.items()}
    if whole:
        serving = TextServing if reads_text else CharacterServing
        module = serving(whole, export)
        signatures[_DEFAULT] = module.serve
    else:
        module = tf.Module()
        module.weights = [v.value for network in networks.values() for v in network.variables]
    runs = _save_and_load(folder, module, signatures)
    if has_parts:
        check_runs(resources, networks, runs, int8=False)
    if whole:
        (_check_text if reads_text else _check_characters)(resources, networks, runs[_DEFAULT])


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


def _check_characters(resources: Resources, networks: Mapping[str, Network], serve: Run) -> None:
    def run(inputs: Arrays) -> Arrays:
        outputs = serve({"characters": inputs["tokens"], **inputs})
        return outputs | {"tags": np.char.decode(outputs["tags"].astype(bytes), "utf-8")}

    check_token_run(resources, networks, run)


def _check_text(resources: Resources, networks: Mapping[str, Network], serve: Run) -> None:
    texts = resources.config.text_rules.sample_texts()
    outputs = serve({"texts": np.array(texts, object)})
    actual = set(zip(*(outputs[key] for key in ("document", "start", "end", "label")), strict=True))
    runs = {stem: cpu_run(network) for stem, network in networks.items()}
    tagger = Tagger(resources.config, resources.predictor(runs), 1, None)
    expected = {
        (number, entity.start, entity.end, entity.label.encode())
        for number, document in enumerate(tagger.pipe(texts))
        for entity in document.entities
    }
    check_entities(expected, actual)
