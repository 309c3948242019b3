"""A batch of binary trees to node arrays, ordered by depth."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from tfner.features import Array, Arrays
from tfner.features.lexicon import LEXICON_COUNT, Lexicon
from tfner.features.words import WordBatch, spellings
from tfner.trees.binary import BinaryTree


class NodeBatch(NamedTuple):
    arrays: Arrays
    places: Array  # where each node of the trees, taken in their own order, stands in the arrays


def node_batch(
    trees: Sequence[BinaryTree], batch: WordBatch, tag_ids: Mapping[str, int], lexicon: Lexicon
) -> NodeBatch:
    """Ids of tags, words and nodes count from 1 here, so that 0 can mean that there is none."""
    labels, *columns = zip(*chain.from_iterable(trees), strict=True)
    starts, ends, heads, parents, depths = (np.array(column) for column in columns[:5])
    sizes = np.array([len(tree) for tree in trees])
    sentences = np.repeat(np.arange(len(trees)), sizes)
    count = len(labels)
    has_parent = parents >= 0
    parents = np.where(has_parent, parents + (np.cumsum(sizes) - sizes)[sentences] + 1, 0)

    # Row 0 of these tables stands for the missing node.
    is_right = has_parent & (starts > starts[parents - 1])
    children = np.zeros((count + 1, 2), np.int32)
    children[parents, is_right.astype(int)] = np.arange(1, count + 1)
    children[0] = 0
    siblings = children[parents] * np.stack([is_right, ~is_right], axis=1)
    family = np.concatenate([np.arange(1, count + 1)[:, None], siblings], axis=1)
    tags = np.array([0, *map(tag_ids.get, labels, repeat(0))])
    words = batch.arrays["words"]
    head_words = np.concatenate([[0], words[sentences, heads] + 1])
    own_words = head_words[1:] * (children[1:, 0] == 0)

    order = np.argsort(depths, kind="stable")
    places = np.zeros(count + 1, np.int32)
    places[order + 1] = np.arange(1, count + 1)
    level_splits = np.concatenate([[0], np.cumsum(np.bincount(depths))])
    depths = depths[order]

    def within_level(nodes: Array, level: Array) -> Array:
        return np.where(nodes > 0, places[nodes] - level_splits[level], 0)

    arrays = {
        "node_tags": tags[family[order]],
        "node_words": np.concatenate([head_words[family], own_words[:, None]], axis=1)[order],
        "node_spans": np.stack([sentences, starts, ends], axis=1)[order],
        "node_lexicon": _lexicon_bits(trees, batch, lexicon)[order],
        "siblings": places[siblings[order]],
        "children": within_level(children[1:][order], depths[:, None] + 1),
        "parents": within_level(parents[order], depths - 1)[:, None],
        "level_splits": level_splits,
        "spellings": spellings(batch.distinct),
    }
    return NodeBatch(
        {name: array.astype(np.int32) for name, array in arrays.items()}, places[1:] - 1
    )


def _lexicon_bits(trees: Sequence[BinaryTree], batch: WordBatch, lexicon: Lexicon) -> Array:
    keys = [word.lower() for word in batch.distinct]
    bits: list[int] = []
    for tree, words in zip(trees, batch.arrays["words"].tolist(), strict=True):
        found = lexicon.matches([keys[word] for word in words[: tree[0].end]]).get
        bits += [found(node[1:3], 0) for node in tree]
    return np.array(bits)[:, None] >> np.arange(LEXICON_COUNT) & 1
