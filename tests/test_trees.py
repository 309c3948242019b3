import random

import pytest
from nltk import Tree

from tfner import TfnerError
from tfner.architectures.brnn_cnn.parser import distances
from tfner.trees.binary import MAX_TREE_DEPTH, binarize
from tfner.trees.brackets import format_tree, read_trees, tree_words
from tfner.trees.heads import find_head


def read_one(text):
    ((_, tree),) = read_trees([(1, text)], "test")
    return tree


def random_tree(rng, depth=0):
    if depth > 3 or (depth and rng.random() < 0.4):
        return Tree(rng.choice(["NN", "NNP", "VBD", "IN", "CC"]), ["word"])
    children = [random_tree(rng, depth + 1) for _ in range(rng.randint(1, 4))]
    return Tree(rng.choice(["NP", "VP", "PP", "S"]), children)


def test_figure_1_makes_the_name_a_constituent():
    nodes = binarize(read_one("(NP (NNP senator) (NNP Edward) (NNP Kennedy))"))
    assert [node[:4] for node in nodes] == [
        ("NP", 0, 3, 2),
        ("NNP", 0, 1, 0),
        ("NP", 1, 3, 2),
        ("NNP", 1, 2, 1),
        ("NNP", 2, 3, 2),
    ]


def test_heads_are_compared_by_position_and_not_by_spelling():
    nodes = binarize(read_one("(NP (NNP Bora) (NNP Bora) (NNP Bora))"))
    assert [node[1:3] for node in nodes if node.added] == [(1, 3)]


@pytest.mark.parametrize(
    ("parent", "children", "head"),
    [
        ("NP", "DT NN POS", 1),
        ("NP", "NP , NP ,", 0),
        ("NP", "NP CC NP", 0),
        ("NML", "NNP NNP", 1),
        ("VP", "VBD NP PP", 0),
        ("PP", "IN NP", 0),
        ("S", "NP VP .", 1),
    ],
)
def test_heads(parent, children, head):
    assert find_head(parent, children.split()) == head


@pytest.mark.parametrize("seed", range(30))
def test_binarizing_keeps_every_phrase_and_the_parser_can_express_the_result(seed):
    tree = random_tree(random.Random(seed))
    nodes = binarize(tree)
    kept = [(node.label, node.end - node.start) for node in nodes if not node.added]
    assert kept == [(phrase.label(), len(phrase.leaves())) for phrase in tree.subtrees()]
    assert all(sum(node.parent == i for node in nodes) <= 2 for i in range(len(nodes)))
    tags, words, gaps, gap_spans = distances.encode(nodes)
    widths = [end - start for start, end in gap_spans]
    chains = ([chain.split() for chain in own] for own in (words, gaps))
    assert distances.decode(widths, tags, *chains) == nodes


def test_treebank_files_are_cleaned():
    tree = read_one("( (S (NP-SBJ-1 (-NONE- *)) (VP (VB Go) (NP-TMP=2 (NN today)))))")
    assert tree_words(tree) == ["Go", "today"]
    assert [node.label for node in binarize(tree)] == ["S", "VP", "VB", "NP", "NN"]


def test_brackets_in_tokens_survive_writing():
    tokens = ["Plant(s)", "(", "Kenya", ")", ":-)"]
    tree = Tree("S", [Tree("NN", [token]) for token in tokens])
    assert tree_words(read_one(format_tree(tree))) == tokens


def test_a_tree_past_the_depth_limit_is_refused():
    with pytest.raises(TfnerError, match=str(MAX_TREE_DEPTH)):
        binarize(Tree("NP", [Tree("NN", ["a"])] * (MAX_TREE_DEPTH + 10)))
