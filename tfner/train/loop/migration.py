"""Takes up a checkpoint of an earlier format. No other code knows of those formats.

Its fingerprint digests examples, tables and zoo models as they were then, so only the shapes of
its arrays can be checked.
"""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from tfner.arrays import Arrays
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.train.data.vocabulary import ranked_words
from tfner.train.loop.checkpoint import CHECKPOINT_VERSION, Checkpoint, Progress
from tfner.train.loop.stage import Stage

_WORD_ROWS = "words/table"
_log = logging.getLogger(__name__)


def migrate(
    saved: Checkpoint,
    fingerprint: str,
    stage: Stage,
    variables: Mapping[str, Any],
    steps: int,
    kept_labels: tuple[str, ...],
) -> Checkpoint:
    """Goes on from the saved step if the run is still the same, or else from the saved weights.

    `steps` is the length of the run, and `kept_labels` are the base model's under --keep-labels.
    """
    network, progress = stage.network, saved.progress
    has_words = _select_word_rows(saved.arrays, stage, variables)
    weights = saved.under("best/" if progress.finished else "weights/")
    if not has_words:
        weights[_WORD_ROWS] = network.weight_arrays()[_WORD_ROWS]
    has_all_labels = bool(kept_labels) and progress.format_version == 1
    try:
        if has_all_labels:  # --keep-labels then trained one network, on old and new labels
            labels = tuple(dict.fromkeys(kept_labels + network.settings.labels))
            old = network.from_settings(structs.replace(network.settings, labels=labels))
            old.assign_weights(weights)
            network.inherit(old, {label: label for label in labels})
        else:
            network.assign_weights(weights)
    except (KeyError, ValueError):
        raise saved.other_run_error() from None

    is_past_end = progress.step >= steps and not progress.finished
    if stage.data.made_up or has_all_labels or is_past_end or not has_words:
        _log.warning("An earlier tfner saved %s. Starting again from its weights", saved.path)
        arrays = {name: variable.numpy() for name, variable in variables.items()}
        arrays |= {f"best/{name}": array for name, array in network.weight_arrays().items()}
        return Checkpoint(saved.path, Progress(fingerprint), arrays)
    if progress.fingerprint != fingerprint:
        _log.warning(
            "An earlier tfner saved %s. The run goes on from it, but cannot check that the data "
            "and settings are the same",
            saved.path,
        )
    scores = progress.best_scores if stage.data.dev else {}  # they were on the training data
    progress = replace(
        progress, fingerprint=fingerprint, format_version=CHECKPOINT_VERSION, best_scores=scores
    )
    return saved._replace(progress=progress)


def _select_word_rows(arrays: Arrays, stage: Stage, variables: Mapping[str, Any]) -> bool:
    """Drops the rows of rare words, which formats 1 to 3 trained. False if they cannot be told."""
    name, words = f"weights/{_WORD_ROWS}", stage.objective.preprocessor
    if name not in arrays or name not in variables or len(arrays[name]) == variables[name].shape[0]:
        return True
    assert isinstance(words, WordVectorPreprocessor)
    table, counts = words.table, dict(ranked_words(stage.data.examples, words.language))
    former = [""] + [
        word
        for word, row in zip(counts, table.find(counts), strict=True)
        if counts[word] > 1 or table.words[row] == word or table.scales[row]
    ]
    places = {word: place for place, word in enumerate(former)}
    trained = table.words[: variables[name].shape[0]]
    if len(former) != len(arrays[name]) or not places.keys() >= set(trained):
        return False
    # The optimizer's variables are named after the weight that they belong to.
    own = [n for n, v in variables.items() if _WORD_ROWS in v.path.replace("_", "/")]
    for name in (*own, f"best/{_WORD_ROWS}"):
        arrays[name] = arrays[name][[places[word] for word in trained]]
    return True
