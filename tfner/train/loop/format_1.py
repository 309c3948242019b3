"""What it takes to resume a checkpoint of format 1."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import asdict

from tfner.architectures.brnn_cnn.settings import ParserConfig
from tfner.arrays import Arrays
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.preprocessor import Preprocessor
from tfner.storage.config import CONFIG_FILE
from tfner.train.data.examples import Data
from tfner.train.recipes.job import Job
from tfner.train.recipes.recipe import Table, Training

_NETWORK_KEYS = """
    labels vector_size pos_tags word_chains gap_chains trainable_words trainable_rank
    units dropout feature feature_size layers phrase_sizes
""".split()
_TREE_KEYS = """
    labels vector_size trainable_words trainable_rank units layers dropout cell character_filters
    character_size word_size parser_states node_tags state_size
""".split()
_TRAINING_KEYS = """
    epochs final_epochs patience batch_tokens learning_rate weight_decay clip_norm word_dropout
    lowercase uppercase swap_names precision seed checkpoint_steps
""".split()


def fingerprint(
    job: Job, config: Any, training: Training, data: Data, preprocessor: Preprocessor
) -> str:
    """It digests Python's text for the settings, where order counts and 1 is not 1.0."""
    if not isinstance(preprocessor, WordVectorPreprocessor):
        return ""
    is_parser = isinstance(config, ParserConfig)
    typed = job.typed["parser"] if is_parser else job.typed
    own = json.loads((job.base / CONFIG_FILE).read_bytes()) if job.base else typed
    network = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in _as_typed(asdict(config), own.get("network", {})).items()
        if key != "phrase_sizes" or value
    }
    if "character_filters" in network and not job.base:
        network["character_filters"] = tuple(network["character_filters"])
    steps = _as_typed(asdict(training), typed.get("training", {}))
    settings = [
        "parser" if is_parser else job.recipe.architecture.name,
        {
            k: network[k]
            for k in (_TREE_KEYS if "cell" in network else _NETWORK_KEYS)
            if k in network
        },
        {key: steps[key] for key in _TRAINING_KEYS},
        len(preprocessor.table.words),
    ]
    weights = [
        (weight, weight if (final := source.get("final_weight", -1)) < 0 else final)
        for source in typed.get("train") or [{}] * len(data.groups)
        for weight in [source.get("weight", 1)]
    ]
    digest = hashlib.sha256(ascii([settings, weights]).encode())
    for example in (*data.examples, *data.dev):
        spans = None if example.spans is None else [tuple(span) for span in example.spans]
        digest.update(ascii((example.tokens, spans, len(example.tree or ()))).encode())
    return digest.hexdigest()


def _as_typed(values: Table, typed: Table) -> dict[str, Any]:
    return {
        key: int(value) if is_whole and not isinstance(typed.get(key), float) else value
        for key, value in values.items()
        for is_whole in [isinstance(value, float) and value.is_integer()]
    }


def kept_labels_weights(checkpoint: Path) -> Arrays:
    """Those of a run with --keep-labels, which trained one network on the old and the new labels.

    No run does that now, so the schedule starts again, from these weights.
    """
    with np.load(checkpoint) as file:
        return {n.removeprefix("weights/"): file[n] for n in file if n.startswith("weights/")}
