"""Bracketed trees, as in the Penn Treebank. They hold no entities."""

from collections.abc import Iterator

from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Located, Source
from tfner.corpus.tables.cells import is_tagged_row
from tfner.trees.brackets import read_trees, tree_words


def recognizes(source: Source) -> bool:
    first = source.first_line
    # A file of columns may well begin with the token (.
    return first.startswith("(") and (
        not is_tagged_row(first) or first.count("(") > 2 or first.endswith(")")
    )


def read(source: Source) -> Iterator[Located]:
    for line, tree in read_trees(source.lines(), str(source.path)):
        yield Located(line, Sentence.from_tokens(tree_words(tree), None, tree))
