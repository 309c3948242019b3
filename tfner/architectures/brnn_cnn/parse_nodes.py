"""From a parser's outputs to a tree network's inputs, as TensorFlow operations with no recursion.

It gives the same arrays as `parser/distances.py` and then `nodes.py`. A sentence is laid
out as slots, a word and then the gap after it, and each slot holds a chain of nodes with one span.
A gap's span runs to the nearest larger gap on each side. Once the nodes are sorted by depth, and
from left to right, each node's children follow those of the node before it, so all the links come
from running sums. Time and memory are quadratic in a sentence's length.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from tfner.architectures.brnn_cnn.lexicon import LEXICON_COUNT
from tfner.architectures.brnn_cnn.parser.distances import ADDED, ADDED_ROOT, HEAD_SIDES
from tfner.networks.layers.word_encoder import Tensors
from tfner.networks.network import Network, int_spec
from tfner.settings import ParserConfig

_BOUNDARY = 1e30  # the distance after a sentence's last word
_DOUBLINGS = 14  # enough for a tree of 16,384 levels
_INHERITED = -1  # the tag of a node that takes its parent's


class ParseNodes(Network):
    """It has no weights. `listed` is `[sentence, start, length - 1]`: each span's lexicon bits."""

    def __init__(self, parser: ParserConfig, node_tags: Sequence[str]) -> None:
        super().__init__()
        ids = {tag: number for number, tag in enumerate(node_tags, 1)} | {ADDED: _INHERITED}
        sides, gap_chains = zip(*(chain.split(" ", 1) for chain in parser.gap_chains), strict=True)
        # A word's chain ends in a place for its POS.
        chains = [[*chain.split(), ""] for chain in parser.word_chains]
        chains += [chain.split() for chain in gap_chains]
        self._chain_sizes = np.array(list(map(len, chains)), np.int32)
        self._chain_tags = np.zeros((len(chains), self._chain_sizes.max()), np.int32)
        for row, chain in zip(self._chain_tags, chains, strict=True):
            row[: len(chain)] = [ids.get(label, 0) for label in chain]
        self._first_gap_chain = len(parser.word_chains)
        self._head_sides = np.array(
            [0] * len(parser.word_chains) + list(map(HEAD_SIDES.index, sides)), np.int32
        )
        self._pos_tags = np.array([ids.get(tag, 0) for tag in parser.pos_tags], np.int32)
        self._root_tag = ids.get(ADDED_ROOT, 0)
        self.built = True

    def input_specs(self) -> list[tf.TensorSpec]:
        by_token = ("words", "pos_tags", "word_chains", "gap_chains")
        return [
            *(int_spec(name, None, None) for name in by_token),
            int_spec("lengths", None),
            tf.TensorSpec([None, None], tf.float32, "distances"),
            int_spec("listed", None, None, None),
        ]

    def infer(self, inputs: Tensors) -> Tensors:
        """Tags, words and nodes count from 1, so that 0 can mean that there is none."""
        count, width = tf.unstack(tf.shape(inputs["words"]))
        slots = self._slots(inputs)
        places, steps, depths = _nodes_by_depth(slots, self._chain_tags.shape[1])
        chains, sizes, starts, ends, is_right = (
            tf.gather(slots[name], places)
            for name in ("chains", "sizes", "starts", "ends", "is_right")
        )  # each [node]
        tokens = places // 2  # among all the batch's
        sentences = tokens // width
        is_last, is_gap = _ones(tf.equal(steps, sizes - 1)), places - 2 * tokens
        is_leaf, is_split = is_last * (1 - is_gap), is_last * is_gap
        is_right *= _ones(tf.equal(steps, 0))

        nodes = tf.range(tf.size(places)) + 1
        child_counts = 1 - is_leaf + is_split
        first_children = count + 1 + tf.cumsum(child_counts, exclusive=True)
        is_first_child = _ones(depths > 0) - is_right
        parents = _pick(_places(child_counts > 0) + 1, tf.cumsum(is_first_child))
        has_right = tf.pad(is_right[1:], [[0, 1]])
        siblings = tf.stack([(nodes - 1) * is_right, (nodes + 1) * has_right], axis=1)
        family = tf.concat([nodes[:, None], siblings], axis=1)

        tags = tf.gather(self._chain_tags.ravel(), chains * self._chain_tags.shape[1] + steps)
        pos_tags = tf.gather(self._pos_tags, tf.gather(_flat(inputs["pos_tags"]), tokens))
        tags = tf.where(is_leaf > 0, pos_tags, tags)
        sources = _follow(tf.where(tf.equal(tags, _INHERITED), parents, nodes))
        tags = _pick(tags, sources, self._root_tag)

        head_children = first_children + is_split * tf.gather(self._head_sides, chains)
        leaf_words = is_leaf * (tf.gather(_flat(inputs["words"]), tokens) + 1)
        head_words = _pick(leaf_words, _follow(tf.where(is_leaf > 0, nodes, head_children)))

        level_splits = _places(
            tf.not_equal(tf.concat([[-1], depths], 0), tf.concat([depths, [-1]], 0))
        )
        first_children -= tf.gather(level_splits, depths + 1)
        children = [first_children * (1 - is_leaf), (first_children + 1) * is_split]
        return {
            "node_tags": _pick(tags, family),
            "node_words": tf.concat([_pick(head_words, family), leaf_words[:, None]], axis=1),
            "node_spans": tf.stack([sentences, starts, ends], axis=1),
            "node_lexicon": _lexicon_bits(
                inputs["listed"], sentences * width + starts, ends - starts
            ),
            "siblings": siblings,
            "children": tf.stack(children, axis=1),
            "parents": (parents - _pick(level_splits, depths))[:, None],
            "level_splits": level_splits,
        }

    def _slots(self, inputs: Tensors) -> Tensors:
        """Each [sentence * slot]. Padding has chains of size 0."""
        positions = tf.range(tf.shape(inputs["words"])[1])
        lengths = inputs["lengths"][:, None]
        is_word, is_gap = positions < lengths, positions < lengths - 1
        distances = tf.where(is_gap, inputs["distances"], _BOUNDARY)
        gap_starts, gap_ends = _gap_spans(distances, positions)
        gap_chains = inputs["gap_chains"] + self._first_gap_chain
        gap_sizes = tf.gather(self._chain_sizes, gap_chains) * _ones(is_gap)
        word_sizes = tf.gather(self._chain_sizes, inputs["word_chains"]) * _ones(is_word)
        zeros = 0 * gap_chains

        def by_slot(for_words: tf.Tensor, for_gaps: tf.Tensor) -> tf.Tensor:
            return tf.reshape(tf.stack([for_words, for_gaps], axis=2), [tf.shape(zeros)[0], -1])

        # A slot lies under every gap whose span covers it, apart from itself.
        places = tf.range(2 * tf.size(positions))[:, None]
        covers = (2 * gap_starts[:, None] <= places) & (places < 2 * gap_ends[:, None] - 1)
        above = tf.cast(covers, tf.float32) @ tf.cast(gap_sizes, tf.float32)[..., None]
        depths = tf.cast(above[..., 0], tf.int32) - by_slot(zeros, gap_sizes)

        # Its parent is the smaller of the gaps at its edges.
        starts = by_slot(zeros + positions, gap_starts)
        ends = by_slot(zeros + positions + 1, gap_ends)
        firsts = tf.range(tf.size(lengths))[:, None] * tf.size(positions)
        left, right = (_pick(_flat(distances), firsts + edge) for edge in (starts, ends))
        slots = {
            "chains": by_slot(inputs["word_chains"], gap_chains),
            "sizes": by_slot(word_sizes, gap_sizes),
            "depths": depths,
            "starts": starts,
            "ends": ends,
            "is_right": _ones((starts > 0) & (left <= right)),
        }
        return {name: _flat(values) for name, values in slots.items()}


def _gap_spans(distances: tf.Tensor, positions: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Starts and ends, [sentence, gap]. Of two equal gaps, the later counts as the larger."""
    own, other = distances[:, :, None], distances[:, None]
    width = tf.size(positions)

    def largest(is_larger: tf.Tensor, is_on_side: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
        kept = tf.cast(is_larger, tf.float32) * tf.cast(_ones(is_on_side) * values, tf.float32)
        return tf.cast(tf.reduce_max(kept, axis=2), tf.int32)

    starts = largest(other > own, positions < positions[:, None], positions + 1)
    to_end = largest(other >= own, positions > positions[:, None], width - 1 - positions)
    return starts, width - to_end


def _nodes_by_depth(slots: Tensors, longest_chain: int) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Each node's slot, its step down that slot's chain, and its depth."""
    cells = _places(_flat(tf.range(longest_chain) < slots["sizes"][:, None]))
    places = cells // longest_chain
    steps = cells - places * longest_chain
    depths = tf.gather(slots["depths"], places) + steps
    order = tf.math.top_k(-tf.cast(depths, tf.float32), tf.size(depths)).indices  # it is stable
    return tf.gather(places, order), tf.gather(steps, order), tf.gather(depths, order)


def _follow(links: tf.Tensor) -> tf.Tensor:
    """Where each node's links lead in the end: to a node that links to itself, or to none."""
    links = tf.pad(links, [[1, 0]])
    for _ in range(_DOUBLINGS):
        links = tf.gather(links, links)
    return links[1:]


def _lexicon_bits(listed: tf.Tensor, first_tokens: tf.Tensor, sizes: tf.Tensor) -> tf.Tensor:
    longest = tf.shape(listed)[2]
    numbers = _pick(_flat(listed), (first_tokens * longest + sizes) * _ones(sizes <= longest))
    bits = np.arange(1 << LEXICON_COUNT)[:, None] >> np.arange(LEXICON_COUNT) & 1
    return tf.gather(bits.astype(np.int32), numbers)


def _pick(values: tf.Tensor, numbers: tf.Tensor, for_none: Any = 0) -> tf.Tensor:
    """Values by numbers that count from 1."""
    return tf.gather(tf.concat([tf.constant([for_none], values.dtype), values], 0), numbers)


def _places(condition: tf.Tensor) -> tf.Tensor:
    return tf.cast(_flat(tf.where(condition)), tf.int32)


def _ones(condition: tf.Tensor) -> tf.Tensor:
    return tf.cast(condition, tf.int32)


def _flat(values: tf.Tensor) -> tf.Tensor:
    return tf.reshape(values, [-1])
