"""`tfner export --format saved-model`."""

import logging
from collections.abc import Iterable, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from tfner.arrays import Arrays, Run
from tfner.errors import MissingExtraError
from tfner.export.checking import check_entities, check_runs, check_token_run, cpu_run
from tfner.export.model_export import ModelExport
from tfner.export.portable import write_portable
from tfner.export.serving import CharacterServing, TextServing
from tfner.languages.word_classes import CLASS_PATTERNS
from tfner.networks.loading import members
from tfner.networks.network import Network
from tfner.resources import Resources
from tfner.storage import names
from tfner.tagging.choosing import Model, NamedModel
from tfner.tagging.tagger import Tagger

_DEFAULT = "serving_default"
_RULED_OUT = -100.0  # as a bias, in nats
_NO_TEXT = (
    'A SavedModel for raw text needs tensorflow-text: pip install ".[train]". '
    "It has no build for Windows or Intel Macs; export ONNX there"
)
_log = logging.getLogger(__name__)


def export_saved_model(folder: Path, resources: Resources, networks: Mapping[str, Network]) -> None:
    """Fills an empty folder. The networks are of no use afterwards, since the check alters them."""
    export = ModelExport.of(resources, networks)
    reads_text = resources.feature in CLASS_PATTERNS
    whole = export.whole()
    has_parts = len(networks) > 1 or not whole  # then each network has a signature of its own
    if whole and reads_text and not find_spec("tensorflow_text"):
        if not has_parts:
            raise MissingExtraError(_NO_TEXT)
        _log.warning("This export has the networks' own signatures alone. %s", _NO_TEXT)
        whole = None
    write_portable(resources, folder)
    if whole:  # its variables hold the word tables
        for path in [path for name in names.TABLE for path in folder.rglob(name)]:
            path.unlink()

    parts = networks if has_parts else {}
    signatures = {stem: network.inference_function() for stem, network in parts.items()}
    module = tf.Module()
    if whole:
        module = (TextServing if reads_text else CharacterServing)(whole, export)
        signatures[_DEFAULT] = module.serve
    module.weights = [v.value for network in networks.values() for v in network.variables]
    tf.saved_model.save(module, str(folder), signatures)

    loaded = tf.saved_model.load(str(folder))
    runs = {name: partial(_call, signature) for name, signature in loaded.signatures.items()}
    if has_parts:
        check_runs(resources, networks, runs, int8=False)
    if whole:
        check = _check_text if reads_text else _check_characters
        check(resources, networks, runs[_DEFAULT])
        # A model with labels of its own may find nothing in the samples, and so does a dead graph.
        _rule_out_no_entity(networks["tagger"], zip(module.weights, loaded.weights, strict=True))
        check(resources, networks, runs[_DEFAULT])


def _call(signature: Any, arrays: Arrays) -> Arrays:
    inputs = {key: tf.constant(arrays[key]) for key in signature.structured_input_signature[1]}
    with tf.device("CPU:0"):
        return {key: value.numpy() for key, value in signature(**inputs).items()}


def _rule_out_no_entity(tagger: Network, twins: Iterable[tuple[tf.Variable, tf.Variable]]) -> None:
    """Changes the weights in memory. `twins` are each one in Keras and in the loaded export."""
    biases = {id(network.projection.bias.value) for network in members(tagger)}
    for in_keras, in_export in twins:
        if id(in_keras) in biases:
            in_keras[0].assign(_RULED_OUT)
            in_export[0].assign(_RULED_OUT)


def _check_characters(resources: Resources, networks: Mapping[str, Network], serve: Run) -> None:
    def run(inputs: Arrays) -> Arrays:
        outputs = serve({"characters": inputs["tokens"], **inputs})
        return outputs | {"tags": np.char.decode(outputs["tags"].astype(bytes), "utf-8")}

    check_token_run(resources, networks, run)


def _check_text(resources: Resources, networks: Mapping[str, Network], serve: Run) -> None:
    texts = resources.config.text_rules.sample_texts()
    outputs = serve({"texts": np.array(texts, object)})
    actual = set(zip(*(outputs[key] for key in ("document", "start", "end", "label")), strict=True))
    predictor = resources.predictor({stem: cpu_run(network) for stem, network in networks.items()})
    models = NamedModel(Model(resources.config, predictor), warns=False)
    tagger: Tagger = Tagger(models, 1, uses_context=False, rules=None, reopen=lambda: tagger)
    expected = {
        (number, entity.start, entity.end, entity.label.encode())
        for number, document in enumerate(tagger.pipe(texts))
        for entity in document.entities
    }
    check_entities(expected, actual)
