"""Compares an exported network with the Keras one, since a converter can be silently wrong."""

from collections.abc import Mapping

import numpy as np
from nltk import Tree

from tfner.corpus.schemes import tag_names
from tfner.errors import TfnerError
from tfner.features import Array, Arrays
from tfner.models.loading import keras_run
from tfner.models.network import Network
from tfner.runtime.folder import Resources
from tfner.runtime.predictors import Run
from tfner.text.samples import sample_tokens
from tfner.trees.binary import binarize


def check_runs(
    resources: Resources, networks: Mapping[str, Network], runs: Mapping[str, Run], *, int8: bool
) -> None:
    """Tags the samples as one padded batch, giving both sides the same inputs."""

    def compared(stem: str) -> Run:
        reference = keras_run(networks[stem])

        def run(arrays: Arrays) -> Arrays:
            expected, actual = reference(arrays), runs[stem](arrays)
            present = np.arange(arrays["words"].shape[1]) < arrays["lengths"][:, None]
            for name, values in expected.items():
                kept = ... if name == "probabilities" else present
                check_close(f"{stem} {name}", values[kept], actual[name][kept], int8=int8)
            return expected

        return run

    sentences = sample_tokens(resources.config.language)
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


def token_samples(resources: Resources, run: Run) -> tuple[Arrays, Arrays]:
    """The samples as padded token strings, and the tag names and scores that they should get."""
    sentences = sample_tokens(resources.config.language)
    arrays = resources.predictor({"tagger": run}).featurize(sentences).arrays
    width = arrays["words"].shape[1]
    tokens = np.array([words + [""] * (width - len(words)) for words in sentences], object)
    outputs = run(arrays)
    names = np.array(tag_names(resources.config.labels), object)
    expected = {"tags": names[outputs["tags"]], "scores": outputs["scores"]}
    return {"tokens": tokens, "word_separation": arrays["classes"]}, expected
