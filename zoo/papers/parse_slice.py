"""Writes DATA/ontonotes-wsj-parsed: the slice with automatic parses beside its gold files.

python -m zoo.papers.parse_slice DATA

No parser sees the trees that it predicts, nor any entity. Each training section is parsed by a
parser trained on the other sections, and dev and test by one trained on all of them.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nltk import Tree

from tfner.architectures.brnn_cnn.parser.objective import parser_scores
from tfner.architectures.brnn_cnn.parser.predictor import TreeParser
from tfner.architectures.brnn_cnn.parser.training import train_parser
from tfner.corpus.reading import read_corpus
from tfner.corpus.sentence import Sentence
from tfner.corpus.writing import write_corpus
from tfner.encoders.word_vectors import WordVectorPreprocessor
from tfner.features.preprocessor import Preprocessor
from tfner.languages import get_language
from tfner.networks.loading import keras_run
from tfner.settings import RecurrentSettings
from tfner.storage.folder import Folder
from tfner.storage.presets import ZOO
from tfner.storage.tables import read_table
from tfner.train.data.examples import Data, Example, Group
from tfner.train.loop.devices import make_strategy
from tfner.train.loop.trainer import Trainer
from tfner.train.loop.work_folder import WorkFolder
from tfner.train.recipe import Training
from tfner.trees.binary import BinaryTree, binarize

SETTINGS = RecurrentSettings(units=128, dropout=0.2, feature="shape", trainable_words=0)
HELD_OUT = 50  # one in this many of a parser's own sentences chooses its weights


def examples(sentences: Sequence[Sentence]) -> list[Example]:
    return [Example(s.tokens, None, binarize(s.tree)) for s in sentences if s.tree is not None]


def new_parser(sentences: Sequence[Sentence], words: Preprocessor, epochs: int) -> TreeParser:
    train = examples(sentences)
    dev = train[::HELD_OUT]
    del train[::HELD_OUT]
    training = Training(epochs=epochs, batch_tokens=600, learning_rate=4e-3, word_dropout=0.03)
    with tempfile.TemporaryDirectory() as work:
        trainer = Trainer(make_strategy(), WorkFolder(Path(work, "parser")))
        network, _ = train_parser(trainer, SETTINGS, training, Data([Group(train)], dev), words)
    return TreeParser(keras_run(network), network.settings, words)


def unbinarized(nodes: BinaryTree, words: Sequence[str]) -> Tree:
    top = Tree("TOP", [])
    made = {-1: top}
    for index, node in enumerate(nodes):
        if node.added:
            made[index] = made[node.parent]
            continue
        made[index] = Tree(node.label, [])
        made[node.parent].append(made[index])
        if index + 1 == len(nodes) or nodes[index + 1].parent != index:
            made[index].append(words[node.start])
    return top


def write_parsed(parser: TreeParser, sentences: list[Sentence], stem: Path) -> None:
    found = dict(parser.parse_all([sentence.tokens for sentence in sentences]))
    trees = [found[index] for index in range(len(sentences))]
    parsed = [
        replace(sentence, tree=unbinarized(tree, sentence.tokens))
        for sentence, tree in zip(sentences, trees, strict=True)
    ]
    write_corpus(sentences, stem.with_suffix(".gold_conll"))
    write_corpus(parsed, stem.with_suffix(".auto_conll"))
    gold = [Example(s.tokens, None, s.tree and binarize(s.tree)) for s in sentences]
    print(f"{stem}: bracket F1 {100 * parser_scores(gold, trees)['bracket_f1']:.2f}", flush=True)


def sections(folder: Path) -> Iterator[tuple[str, list[Sentence]]]:
    for section in sorted({path.parent for path in folder.rglob("*gold_conll")}):
        yield section.name, read_corpus(section)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--epochs", type=int, default=10)
    options = arguments.parse_args()
    source, target = options.data / "ontonotes-wsj", options.data / "ontonotes-wsj-parsed"
    words = WordVectorPreprocessor(get_language("en"), read_table(Folder(ZOO / "glove-english")))
    train = dict(sections(source / "train"))

    def parser_without(left_out: str) -> TreeParser:
        kept = [sentence for name, own in train.items() if name != left_out for sentence in own]
        return new_parser(kept, words, options.epochs)

    for name, sentences in train.items():
        write_parsed(parser_without(name), sentences, target / "train" / name)
    parser = parser_without("")
    for split in ("dev", "test"):
        write_parsed(parser, read_corpus(source / split), target / split / split)


if __name__ == "__main__":
    main()
