"""A batch of binary trees to node arrays, ordered by depth."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from tfner.architectures.brnn_cnn.lexicon import LEXICON_COUNT, Lexicon
from tfner.arrays import Array, Arrays
from tfner.features.words import WordBatch, symbols
from tfner.trees.binary import BinaryTree


class NodeBatch(NamedTuple):
    arrays: Arrays
    places: Array  # where each node of the trees, taken in their own order, stands in the arrays


def node_table(trees: Sequence[BinaryTree], tag_ids: Mapping[str, int]) -> Array:
    """[node, 6]: the trees one after another, as tag, start, end, head, parent and depth."""
    labels, *columns = zip(*chain.from_iterable(trees), strict=True)
    return np.array([list(map(tag_ids.get, labels, repeat(0))), *columns[:5]], np.int32).T


def node_batch(table: Array, batch: WordBatch, lexicon: Lexicon) -> NodeBatch:
    """Ids of tags, words and nodes count from 1 here, so that 0 can mean that there is none."""
    node_tags, starts, ends, heads, parents, depths = table.T.astype(np.int64)
    count = len(table)
    (roots,) = np.nonzero(parents < 0)
    sentences = np.cumsum(parents < 0) - 1
    spans = np.stack([sentences, starts, ends], axis=1)
    has_parent = parents >= 0
    parents = np.where(has_parent, parents + roots[sentences] + 1, 0)

    # Row 0 of these tables stands for the missing node.
    is_right = has_parent & (starts > starts[parents - 1])
    children = np.zeros((count + 1, 2), np.int32)
    children[parents, is_right.astype(int)] = np.arange(1, count + 1)
    children[0] = 0
    siblings = children[parents] * np.stack([is_right, ~is_right], axis=1)
    family = np.concatenate([np.arange(1, count + 1)[:, None], siblings], axis=1)
    tags = np.concatenate([[0], node_tags])
    words = batch.arrays["words"]
    head_words = np.concatenate([[0], words[sentences, heads] + 1])
    leaf_words = head_words[1:] * (children[1:, 0] == 0)

    order = np.argsort(depths, kind="stable")
    places = np.zeros(count + 1, np.int32)
    places[order + 1] = np.arange(1, count + 1)
    level_splits = np.concatenate([[0], np.cumsum(np.bincount(depths))])
    depths = depths[order]

    def within_level(nodes: Array, level: Array) -> Array:
        return np.where(nodes > 0, places[nodes] - level_splits[level], 0)

    arrays = {
        "node_tags": tags[family[order]],
        "node_words": np.concatenate([head_words[family], leaf_words[:, None]], axis=1)[order],
        "node_spans": spans[order],
        "node_lexicon": _lexicon_bits(spans[order], listed_spans(batch, lexicon)),
        "siblings": places[siblings[order]],
        "children": within_level(children[1:][order], depths[:, None] + 1),
        "parents": within_level(parents[order], depths - 1)[:, None],
        "level_splits": level_splits,
        "spellings": symbols(batch.spellings),
    }
    return NodeBatch(
        {name: array.astype(np.int32) for name, array in arrays.items()}, places[1:] - 1
    )


def listed_spans(batch: WordBatch, lexicon: Lexicon) -> Array:
    """[sentence, start, length - 1]: the lexicon bits of each span."""
    keys = list(map(str.lower, batch.spellings))
    return lexicon.find(keys, batch.arrays["words"], batch.arrays["lengths"])


def _lexicon_bits(spans: Array, listed: Array) -> Array:
    """[node, lexicon] ones and zeros."""
    sentences, starts, ends = spans.T
    listed = np.pad(listed, [(0, 0), (0, 0), (0, 1)])  # the last column serves all longer spans
    bits = listed[sentences, starts, np.minimum(ends - starts, listed.shape[2]) - 1]
    return bits[:, None] >> np.arange(LEXICON_COUNT) & 1
