"""A made-up corpus with trees, and recipes small enough to train in seconds."""

import errno
import itertools

import numpy as np
from helpers import write
from nltk import Tree

from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from tfner.text.spans import Span
from tfner.train.loop import training_loop

COOKS = ["Ana Silva", "Ben Cho", "Kofi Mensah", "Lena Berg"]
DISHES = ["risotto", "goulash", "ramen", "paella", "borscht"]
ENDINGS = ["", "(ADVP (RB again))", "(PP (IN for) (NP (DT the) (NNS guests)))"]
SENTENCE, ENTITIES = "Ben Cho cooked ramen again.", [("Ben Cho", "COOK"), ("ramen", "DISH")]


def sentences():
    for cook, dish, ending in itertools.product(COOKS, DISHES, ENDINGS):
        name = "".join(f"(NNP {word})" for word in cook.split())
        tree = Tree.fromstring(
            f"(TOP (S (NP {name}) (VP (VBD cooked) (NP (NN {dish})) {ending}) (. .)))"
        )
        yield Sentence.from_tokens(
            tree.leaves(), [Span(0, 2, "COOK"), Span(3, 4, "DISH")], tree, "nw"
        )


def write_data(folder):
    write_corpus(list(sentences()), folder / "toy.gold_conll")
    words = sorted({token for sentence in sentences() for token in sentence.tokens})
    vectors = np.random.default_rng(0).normal(size=(len(words), 8)).round(3)
    lines = (" ".join([word, *map(str, row)]) for word, row in zip(words, vectors, strict=True))
    write(folder / "vectors.txt", "\n".join(lines))


def write_recipe(folder, architecture="twinet", top="", network="", **training):
    write_data(folder)
    training = {"epochs": 6, "batch_tokens": 50, "learning_rate": 0.02} | training
    lines = [f'architecture = "{architecture}"', 'vectors = "vectors.txt"', top]
    lines += ["[network]", "units = 12", network or "dropout = 0.1"]
    lines += ["[training]", *(f"{key} = {value!r}" for key, value in training.items())]
    return write(
        folder / "recipe.toml", "\n".join([*lines, "[[train]]", 'path = "toy.gold_conll"'])
    )


def weights(folder):
    with np.load(folder / "tagger.npz") as arrays:
        return np.concatenate([arrays[name].ravel() for name in sorted(arrays)])


def stop_at_first_checkpoint(patch):
    save = training_loop.save_checkpoint

    def save_and_stop(*arguments):
        save(*arguments)
        raise OSError(errno.ENOSPC, "No space left on device")

    patch.setattr(training_loop, "save_checkpoint", save_and_stop)
