"""Flat trees with at most two children a node, and Algorithm 1, which makes them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from tfner.errors import TfnerError
from tfner.trees.heads import find_head

if TYPE_CHECKING:
    from nltk import Tree

MAX_TREE_DEPTH = 5000
_ROOTS = ("", "TOP", "ROOT")


class Node(NamedTuple):
    label: str
    start: int
    end: int
    head: int  # the head word's position
    parent: int  # -1 at the root
    depth: int
    added: bool  # made by binarization


# Parents come before children, and left subtrees before right ones.
BinaryTree = list[Node]


class _Phrase(NamedTuple):
    label: str
    start: int
    end: int
    head: int
    children: list["_Phrase"]
    head_child: int


def plain_label(label: str) -> str:
    """A label without function tags and indices: NP-SBJ-1 is NP, and -LRB- stays."""
    return label if label.startswith("-") else label.split("-")[0].split("=")[0]


def binarize(tree: "Tree") -> BinaryTree:
    """Algorithm 1: groups a node's children around its head, the nearest first."""
    root = _find_heads(tree)
    if root.label in _ROOTS and len(root.children) == 1:
        root = root.children[0]
    nodes: BinaryTree = []
    # A node is a phrase, or the part of it from child `first` to child `last`.
    pending = [(root, 0, len(root.children) - 1, -1, 0)]
    while pending:
        phrase, first, last, parent, depth = pending.pop()
        _check_depth(depth)
        children = phrase.children
        start, end = (children[first].start, children[last].end) if children else phrase[1:3]
        added = last - first + 1 < len(children)
        nodes.append(Node(phrase.label, start, end, phrase.head, parent, depth, added))
        if last - first < 2:
            parts = [(position, position) for position in range(first, last + 1)]
        elif phrase.head_child != last:
            parts = [(first, last - 1), (last, last)]
        else:
            parts = [(first, first), (first + 1, last)]
        for low, high in reversed(parts):
            child = children[low]
            part = (phrase, low, high) if low < high else (child, 0, len(child.children) - 1)
            pending.append((*part, len(nodes) - 1, depth + 1))
    return nodes


def _check_depth(depth: int) -> None:
    if depth > MAX_TREE_DEPTH:
        raise TfnerError(
            f"The tree is over {MAX_TREE_DEPTH} levels deep once binarized. "
            "Split the sentence, or leave the tree out."
        )


def _find_heads(tree: "Tree") -> _Phrase:
    # An explicit stack, since a user's tree may be deeper than Python's recursion limit.
    position = 0
    stack: list[tuple[Tree, list[_Phrase]]] = [(tree, [])]
    while True:
        _check_depth(len(stack) - 2)
        subtree, done = stack[-1]
        label = plain_label(str(subtree.label()))
        if not len(subtree):
            raise TfnerError(f"The tree has an empty node, {label or 'unlabelled'}.")
        if len(done) < len(subtree):
            child = subtree[len(done)]
            if hasattr(child, "label"):
                stack.append((child, []))
                continue
            phrase = _Phrase(label, position, position + 1, position, [], 0)
            position += 1
            if len(subtree) > 1:  # a word with no POS node of its own
                done.append(phrase._replace(label=""))
                continue
        else:
            head = find_head(label, [child.label for child in done])
            phrase = _Phrase(label, done[0].start, done[-1].end, done[head].head, done, head)
        stack.pop()
        if not stack:
            return phrase
        stack[-1][1].append(phrase)


def ancestors_win(candidates: Iterable[tuple[int, int, int]]) -> Iterator[int]:
    """The nodes that lie under no other candidate.

    Each candidate is a node, its start and its end. They come by start, ancestors first.
    """
    covered = 0
    for node, start, end in candidates:
        if start >= covered:
            covered = end
            yield node


class JudgedTree(NamedTuple):
    words: Sequence[str]
    nodes: BinaryTree
    # For each node: its likeliest label, that label's probability, and that of "no entity".
    guesses: Sequence[tuple[str, float, float]]
