"""Compares an exported network with the Keras one, since a converter can be silently wrong."""

from collections.abc import Mapping

import numpy as np
from nltk import Tree

from tfner.architectures.predictors import Run
from tfner.corpus.schemes import tag_names
from tfner.errors import TfnerError
from tfner.features import Array, Arrays
from tfner.languages import get_language
from tfner.models.loading import keras_run
from tfner.models.network import Network
from tfner.models.twinet import Twinet
from tfner.storage.folder import Resources
from tfner.trees.binary import binarize

_EXACT_NATS = 25  # how far the best path may lie below the best emissions


def check_runs(
    resources: Resources, networks: Mapping[str, Network], runs: Mapping[str, Run], *, int8: bool
) -> None:
    """Tags the samples as one padded batch, giving both sides the same inputs."""

    def compared(stem: str) -> Run:
        reference = keras_run(networks[stem])

        def run(arrays: Arrays) -> Arrays:
            expected, actual = reference(arrays), runs[stem](arrays)
            _check_outputs(stem, networks[stem], arrays, expected, actual, int8=int8)
            return expected

        return run

    sentences = get_language(resources.config.language).sample_tokens()
    flat = (Tree("S", [Tree("NN", [token]) for token in tokens]) for tokens in sentences)
    trees = [None if resources.config.parser else binarize(tree) for tree in flat]
    resources.predictor({stem: compared(stem) for stem in networks}).predict(sentences, trees)


def check_close(name: str, expected: Array, actual: Array, *, int8: bool = False) -> None:
    # A near tie may fall either way, so a few values are allowed to differ.
    tolerance, share = (0.1, 0.9) if int8 else (1e-3, 0.99)
    if expected.dtype.kind == "f":
        agreeing = np.isclose(expected, actual, rtol=tolerance, atol=tolerance).mean()
    else:
        agreeing = (expected == actual).mean()
    if not agreeing >= share:
        raise TfnerError(
            f"The export differs from Keras: only {agreeing:.0%} of {name} agree. Nothing was saved"
        )


def check_token_run(
    resources: Resources, network: Network, run: Run, *, int8: bool = False
) -> None:
    """For a Twinet that takes padded token strings and gives tag names."""
    sentences = get_language(resources.config.language).sample_tokens()
    reference = keras_run(network)
    arrays = resources.predictor({"tagger": reference}).featurize(sentences).arrays
    width = arrays["words"].shape[1]
    tokens = np.array([words + [""] * (width - len(words)) for words in sentences], object)
    actual = run({"tokens": tokens, "word_separation": arrays["classes"]})
    numbers = {name: number for number, name in enumerate(tag_names(resources.config.labels))}
    actual["tags"] = np.array([[numbers.get(tag, -1) for tag in row] for row in actual["tags"]])
    _check_outputs("token", network, arrays, reference(arrays), actual, int8=int8)


def _check_outputs(
    what: str, network: Network, arrays: Arrays, expected: Arrays, actual: Arrays, *, int8: bool
) -> None:
    present = np.arange(arrays["words"].shape[1]) < arrays["lengths"][:, None]
    for name, values in expected.items():
        kept = np.ones(len(values), bool) if name == "probabilities" else present
        if name == "scores" and isinstance(network, Twinet):
            kept = present & _scores_are_exact(network, arrays, expected["tags"], present)[:, None]
        if kept.any():
            check_close(f"{what} {name}", values[kept], actual[name][kept], int8=int8)


def _scores_are_exact(network: Twinet, arrays: Arrays, tags: Array, present: Array) -> Array:
    """By sentence. A net trained on a few short sentences can blow up past float32's range."""
    emissions = np.asarray(network(arrays), np.float32)
    on_path = np.take_along_axis(emissions, tags[..., None], axis=-1)[..., 0]
    return ((emissions.max(axis=-1) - on_path) * present).sum(axis=1) < _EXACT_NATS
