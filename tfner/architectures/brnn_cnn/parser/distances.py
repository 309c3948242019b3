"""A binary tree as labels on words and on the gaps between them: what the parser predicts.

Every gap is the split of exactly one two-child node. Its distance is larger than that of any other
gap under the node, so the distances alone give the tree's shape, in linear time.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tfner.trees.binary import BinaryTree, Node

ADDED = "@"  # the label of a node made by binarization, which takes its parent's
ADDED_ROOT = "S"  # what it takes if it has none
HEAD_SIDES = "<>"


class TreeLabels(NamedTuple):
    tags: list[str]  # a word's POS
    word_chains: list[str]  # the labels over one word alone, from the top, space-separated
    gap_chains: list[str]  # the head's side, then the labels over the span that splits here
    gap_spans: list[tuple[int, int]]


def encode(tree: BinaryTree) -> TreeLabels:
    length = tree[0].end
    labels = TreeLabels([""] * length, [""] * length, [""] * (length - 1), [(0, 0)] * (length - 1))
    chain: list[str] = []
    for node, below in zip(tree, [*tree[1:], None], strict=True):
        chain.append(ADDED if node.added else node.label or "X")
        if below and (below.start, below.end) == (node.start, node.end):
            continue
        if below and below.start == node.start:
            side = HEAD_SIDES[node.head >= below.end]
            labels.gap_chains[below.end - 1] = " ".join([side, *chain])
            labels.gap_spans[below.end - 1] = (node.start, node.end)
        else:
            labels.tags[node.start] = chain.pop()
            labels.word_chains[node.start] = " ".join(chain)
        chain = []
    return labels


def decode(
    distances: Sequence[float],
    tags: Sequence[str],
    word_chains: Sequence[Sequence[str]],
    gap_chains: Sequence[Sequence[str]],
) -> BinaryTree:
    """Builds the tree. The chains are those of `encode`, already split at spaces."""
    # A subtree is named by its gap, or by ~position if it is one word.
    left = [~gap for gap in range(len(distances))]
    right = [~(gap + 1) for gap in range(len(distances))]
    heads = [0] * len(distances)
    spine: list[int] = []
    for gap, distance in enumerate([*distances, None]):
        closed = None
        while spine and (distance is None or distances[spine[-1]] <= distance):
            closed = spine.pop()
            side = left[closed] if gap_chains[closed][0] == HEAD_SIDES[0] else right[closed]
            heads[closed] = ~side if side < 0 else heads[side]
        if distance is not None:
            if closed is not None:
                left[gap] = closed
            if spine:
                right[spine[-1]] = gap
            spine.append(gap)

    nodes: BinaryTree = []
    pending = [(~0 if closed is None else closed, 0, len(tags), -1, 0)]
    while pending:
        gap, start, end, parent, depth = pending.pop()
        if gap < 0:
            head, chain = start, [*word_chains[start], tags[start]]
        else:
            head, chain = heads[gap], list(gap_chains[gap][1:])
        for label in chain:
            added = label == ADDED
            if added:
                label = nodes[parent].label if nodes else ADDED_ROOT
            nodes.append(Node(label, start, end, head, parent, depth, added))
            parent = len(nodes) - 1
            depth += 1
        if gap >= 0:
            pending.append((right[gap], gap + 1, end, parent, depth))
            pending.append((left[gap], start, gap + 1, parent, depth))
    return nodes
