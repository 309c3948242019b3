"""Compares an exported network with the Keras one, since a converter can be silently wrong.

Keras runs on the CPU here. A GPU multiplies in TF32, which is less exact than any export.
"""

from collections.abc import Mapping, Set
from functools import partial

import numpy as np
import tensorflow as tf

from tfner.architectures.prediction import Prediction
from tfner.arrays import Array, Arrays, Run
from tfner.corpus.schemes import tags_to_spans
from tfner.errors import TfnerError
from tfner.export.model_export import ModelExport
from tfner.networks.loading import keras_run, members
from tfner.networks.network import Network
from tfner.resources import Resources


class ExportError(TfnerError):
    """An exported graph does not give what its Keras network gives."""


def cpu_run(network: Network) -> Run:
    with tf.device("CPU:0"):
        run = keras_run(network)

    def on_cpu(arrays: Arrays) -> Arrays:
        with tf.device("CPU:0"):
            return run(arrays)

    return on_cpu


def predict_sentences(
    export: ModelExport, runs: Mapping[str, Run], sentences: list[list[str]]
) -> list[Prediction]:
    """As one padded batch."""
    return export.resources.predictor(runs).predict(sentences, export.sample_trees(sentences))


def check_runs(
    resources: Resources, networks: Mapping[str, Network], runs: Mapping[str, Run], *, int8: bool
) -> None:
    """Tags the samples as one padded batch, giving both sides of each network the same inputs."""
    references: dict[str, Arrays] = {}

    def compared(stem: str) -> Run:
        def run(arrays: Arrays) -> Arrays:
            references[stem] = expected = cpu_run(networks[stem])(arrays)
            _check_outputs(stem, networks[stem], arrays, expected, runs[stem](arrays), int8=int8)
            return expected

        return run

    sentences = resources.config.text_rules.sample_tokens()

    def entities(own_runs: Mapping[str, Run]) -> set[tuple[object, ...]]:
        found = predict_sentences(ModelExport.of(resources, networks), own_runs, sentences)
        return {(row, *span) for row, prediction in enumerate(found) for span in prediction.spans}

    expected = entities({stem: compared(stem) for stem in networks})
    # A near tie in an earlier network would change all that follows, so Keras' outputs stand in.
    replayed = {stem: partial(lambda own, _: own, references[stem]) for stem in networks}
    actual = entities({**runs, **replayed, "tagger": runs["tagger"]})
    check_entities(expected, actual, int8=int8)


def check_entities(expected: Set[object], actual: Set[object], *, int8: bool = False) -> None:
    # A near tie may fall either way, and changes two entities when it does.
    if len(expected ^ actual) > 2 + (0.08 if int8 else 0.02) * len(expected):
        raise ExportError(
            f"The export differs from Keras: it finds {len(actual)} entities in the sample texts, "
            f"and only {len(expected & actual)} are among Keras' {len(expected)}"
        )


def check_close(name: str, expected: Array, actual: Array, *, int8: bool = False) -> None:
    """Each row, which is a token or a node, counts once. A few may differ, for near ties."""
    tolerance, share = (0.1, 0.9) if int8 else (1e-3, 0.99)
    if expected.dtype.kind != "f":
        tolerance = 0
    close = np.isclose(expected, actual, rtol=tolerance, atol=tolerance)
    # Most probabilities are near 0 whatever a graph does, so all of a node's must agree.
    agreeing = (close.all(axis=1) if name.endswith("probabilities") else close).mean()
    if not agreeing >= share:
        raise ExportError(f"The export differs from Keras: only {agreeing:.0%} of {name} agree")


def check_token_run(
    resources: Resources, networks: Mapping[str, Network], run: Run, *, int8: bool = False
) -> None:
    """For a graph that takes padded token strings and gives tag names."""
    sentences = resources.config.text_rules.sample_tokens()
    predictor = resources.predictor({stem: cpu_run(network) for stem, network in networks.items()})
    arrays = predictor.preprocess(sentences).arrays
    width = arrays["words"].shape[1]
    tokens = np.array([words + [""] * (width - len(words)) for words in sentences], object)
    outputs = run({"tokens": tokens, "word_separation": arrays["classes"]})
    actual = {
        (row, *span): outputs["scores"][row, span.start]
        for row, words in enumerate(sentences)
        for span in tags_to_spans(outputs["tags"][row, : len(words)].tolist())
    }
    expected = {
        (row, *span): score
        for row, found in enumerate(predictor.predict(sentences, [None] * len(sentences)))
        for span, score in zip(found.spans, found.scores, strict=True)
    }
    check_entities(expected.keys(), actual.keys(), int8=int8)
    is_exact = _scores_are_exact(networks["tagger"], arrays)
    if shared := [key for key in expected if key in actual and is_exact[key[0]]]:
        scores = (np.array([side[key] for key in shared]) for side in (expected, actual))
        check_close("entity scores", *scores, int8=int8)


def _check_outputs(
    what: str, network: Network, arrays: Arrays, expected: Arrays, actual: Arrays, *, int8: bool
) -> None:
    present = np.arange(arrays["words"].shape[1]) < arrays["lengths"][:, None]
    for name, values in expected.items():
        kept = np.ones(len(values), bool) if name == "probabilities" else present
        if name == "scores":
            kept = present & _scores_are_exact(network, arrays)[:, None]
        if kept.any():
            check_close(f"{what} {name}", values[kept], actual[name][kept], int8=int8)


def _scores_are_exact(tagger: Network, arrays: Arrays) -> Array:
    with tf.device("CPU:0"):
        return np.all([network.has_exact_scores(arrays) for network in members(tagger)], axis=0)
