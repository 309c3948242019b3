"""How much of BRNN-CNN's accuracy comes from its parser, which is also trained to tag entities.

python -m benchmarks.ablation DATA [MODEL]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tensorflow as tf

from benchmarks.test_sets import TEST_SETS
from tfner.architectures.brnn_cnn.resources import TreeResources
from tfner.architectures.prediction import BATCH_TOKENS, start_predicting
from tfner.arrays import Arrays, Run
from tfner.corpus.schemes import tags_to_spans
from tfner.corpus.scoring import score
from tfner.features.batching import batches_by_length
from tfner.features.tags import tag_names
from tfner.networks.loading import load_networks
from tfner.resources import Resources, onnx_runs
from tfner.storage.zoo import TREE_MODEL, resolve
from tfner.text.spans import Span, to_tokens


def parser_head_spans(folder: Path, sentences: Sequence[Sequence[str]]) -> list[list[Span]]:
    """The best tag for each token, from the head that tagging never runs."""
    resources = Resources.read(folder)
    assert isinstance(resources, TreeResources)
    parser = load_networks(folder, resources.config)["parser"]
    names = np.array(tag_names(parser.settings.labels, "BIES"))
    specs = {spec.name: spec for spec in parser.input_specs()}
    logits = tf.function(lambda inputs: parser(inputs)["entity_tags"], input_signature=[specs])
    found: list[list[Span]] = [[] for _ in sentences]
    lengths = [len(sentence) for sentence in sentences]
    for batch in batches_by_length(range(len(sentences)), lengths, BATCH_TOKENS):
        words = resources.parser_preprocessor(
            [sentences[i] for i in batch], parser.settings.feature
        )
        for index, row in zip(batch, np.argmax(logits(words.arrays), -1), strict=True):
            found[index] = tags_to_spans(names[row[: lengths[index]]].tolist())
    return found


def ablations(folder: Path, data: Path) -> dict[str, float]:
    """F1 on WSJ test, from the corpus's tokens."""
    corpus = TEST_SETS["ontonotes-wsj"].read(data)
    sentences = [sentence.tokens for sentence in corpus]
    gold = [to_tokens(sentence.spans or [], sentence.offsets or []) for sentence in corpus]
    resources = Resources.read(folder)
    runs = onnx_runs(folder, resources.config)

    def without_states(arrays: Arrays) -> Arrays:
        return runs["tagger"](arrays | {"states": np.zeros_like(arrays["states"])})

    def spans(tagger: Run) -> list[list[Span]]:
        predictor = resources.predictor(runs | {"tagger": tagger})
        return [p.spans for p in start_predicting(predictor, sentences, [None] * len(sentences))]

    found = {
        "the whole model": spans(runs["tagger"]),
        "the parser's own entity head, with no tree network": parser_head_spans(folder, sentences),
        "the tree network with the parser's states set to zero": spans(without_states),
    }
    return {name: score(gold, own).f1 for name, own in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", nargs="?", default=TREE_MODEL)
    options = parser.parse_args()
    for name, f1 in ablations(resolve(options.model), options.data).items():
        print(f"{100 * f1:.2f}  {name}")


if __name__ == "__main__":
    main()
