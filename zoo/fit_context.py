"""Fits the weights of document context to the English models' mistakes on the genres' dev sets.

python -m zoo.fit_context DATA
"""

import argparse
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

import tfner
from benchmarks.genres import Labelled, names, read_genres
from tfner.arrays import Array
from tfner.tagging import context
from tfner.tagging.context import Reading, Signs

MODELS = ("twinet-english", "twinet-english-minilm", "twinet-ontonotes", "brnn-cnn-ontonotes")
_WEIGHT_DECAY = 1.0

Case = list[tuple[Signs, bool]]  # each option's signs, and whether it is right


def cases(model: str, documents: list[Labelled]) -> Iterator[Case]:
    tagger = tfner.load(model, context="sentence")
    language, schema = tagger.config.text_rules, tagger.config.schema
    for (text, spans), found in zip(documents, tagger.pipe(t for t, _ in documents), strict=True):
        edges = [edge for _, offsets in language.read(text) for edge in chain(*offsets)]
        gold = {span[:2]: span for span in names(text, spans)}
        reading = Reading(text, found.entities, edges, schema, language.cues)
        for start, end, options, _ in context.choices(reading):
            wanted = [gold[s[:2]] for s in names(text, [(start, end, "PER")]) if s[:2] in gold]
            # The corpora mark three kinds of name, so any other label is as right as no entity.
            right = [names(text, [(start, end, label)]) == wanted for label in options]
            right[0] = right[0] or not any(right)
            yield list(zip(options.values(), right, strict=True))


def fit(cases: list[Case]) -> Signs:
    """The weights that make the right options likeliest."""
    keys = sorted({key for case in cases for signs, _ in case for key in signs})
    shape = len(cases), max(map(len, cases))  # [case, option]
    values, padding, right = np.zeros((*shape, len(keys))), np.full(shape, -np.inf), np.zeros(shape)
    for row, case in enumerate(cases):
        for column, (signs, is_right) in enumerate(case):
            values[row, column] = [signs.get(key, 0) for key in keys]
            padding[row, column], right[row, column] = 0, is_right

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        chances = softmax(values @ weights + padding, axis=1)
        of_right = (chances * right).sum(1, keepdims=True)
        gradient = np.einsum("co,cok->k", chances * (1 - right / of_right), values)
        loss = _WEIGHT_DECAY * weights @ weights / 2 - np.log(of_right).sum()
        return loss, gradient + _WEIGHT_DECAY * weights

    best = minimize(loss_and_gradient, np.zeros(len(keys)), jac=True, method="L-BFGS-B")
    return dict(zip(keys, best.x.round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    documents = list(chain(*read_genres(parser.parse_args().data, "dev").values()))
    weights = fit([case for model in MODELS for case in cases(model, documents)])
    context.WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")
    print(weights)


if __name__ == "__main__":
    main()
