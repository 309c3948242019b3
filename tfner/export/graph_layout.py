"""`tfner.text.rewriting` as TensorFlow operations: plain texts, and the way back from them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import tensorflow as tf

from tfner.export.graph_lines import part_lines
from tfner.export.graph_strings import MARK, byte_length, holds, joined_starts
from tfner.text.layout import Layout
from tfner.text.rewriting import DECODE, KEEP, NAMED_CHARACTERS, Rewrite

_ENTITY_DIGITS = 7


class PlainTexts(NamedTuple):
    """Positions count the bytes of all the texts end to end, with a line end before each."""

    texts: tf.Tensor  # [text]
    old_starts: tf.Tensor  # [position]: where a token that starts here did start
    old_ends: tf.Tensor  # [position]

    def restore(
        self, originals: tf.Tensor, documents: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The offsets that tokens of the plain texts have in their documents."""
        new, old = (
            joined_starts(self.texts, documents),
            joined_starts("\n" + originals, documents) + 1,
        )
        return (
            tf.gather(self.old_starts, new + starts) - old,
            tf.gather(self.old_ends, new + ends) - old,
        )


def plain_texts(documents: tf.Tensor, layout: Layout) -> PlainTexts:
    texts = "\n" + documents
    positions = tf.range(tf.reduce_sum(byte_length(texts)) + 1)
    plain = _rewrite(PlainTexts(texts, positions, positions), layout.rewrites)
    return _rewrite(plain._replace(texts=part_lines(plain.texts, layout.lines)), layout.joins)


def _rewrite(plain: PlainTexts, rules: Sequence[Rewrite]) -> PlainTexts:
    # One loop keeps the graph small, and a branch for each pattern has it compiled only once.
    def apply(number: tf.Tensor, plain: PlainTexts) -> Any:
        marked = tf.switch_case(number, [partial(_mark, plain.texts, rule) for rule in rules])
        is_same = tf.reduce_all(tf.equal(marked, plain.texts))
        return number + 1, tf.cond(is_same, lambda: plain, lambda: _edit(plain, marked))

    shapes = (tf.TensorShape([]), PlainTexts(*[tf.TensorShape([None])] * 3))
    _, rewritten = tf.while_loop(lambda number, _: number < len(rules), apply, (0, plain), shapes)
    return PlainTexts(*rewritten)


def _mark(texts: tf.Tensor, rule: Rewrite) -> tf.Tensor:
    """Writes each edit into the texts as a mark, the old part, a mark, the new part and a mark."""
    groups = [
        b"\\%d" % group if new is KEEP else MARK.join([b"", b"\\%d" % group, new.encode(), b""])
        for group, new in enumerate(rule.replacements, 1)
    ]
    return tf.strings.regex_replace(texts, rule.pattern, b"".join(groups))


def _edit(plain: PlainTexts, marked: tf.Tensor) -> PlainTexts:
    """Carries out the edits that `_mark` wrote down."""
    by_text = tf.strings.split(marked, MARK)  # [text, piece]: kept, old, new, kept, ..., kept
    pieces = by_text.values
    kinds = (tf.range(tf.size(pieces, tf.int64)) - by_text.value_rowids()) % 3
    is_old, is_new = tf.equal(kinds, 1), tf.equal(kinds, 2)
    olds = tf.where(is_old)[:, 0]  # [edit], among the pieces

    entities = tf.boolean_mask(olds, tf.equal(tf.gather(pieces, olds + 1), DECODE))
    decoded = _decode(tf.gather(pieces, entities))
    pieces = tf.tensor_scatter_nd_update(pieces, entities[:, None] + 1, decoded)

    before, after = tf.where(is_new, "", pieces), tf.where(is_old, "", pieces)
    starts, ends = _align(olds, tf.cumsum(byte_length(before)), tf.cumsum(byte_length(after)))
    texts = tf.strings.reduce_join(by_text.with_values(after), 1)
    return PlainTexts(texts, tf.gather(plain.old_starts, starts), tf.gather(plain.old_ends, ends))


def _align(olds: tf.Tensor, old_edges: tf.Tensor, new_edges: tf.Tensor) -> tuple[Any, Any]:
    """`Alignment.restore` for every new position. The edges are where each piece ends."""
    old_starts, old_ends = tf.gather(old_edges, olds - 1), tf.gather(old_edges, olds)  # [edit]
    new_starts, new_ends = tf.gather(new_edges, olds), tf.gather(new_edges, olds + 1)
    # These three are by the number of edits that lie before a position.
    shifts = tf.pad(old_ends - new_ends, [[1, 0]])
    latest_starts = tf.concat([old_starts, old_edges[-1:]], 0)
    earliest_ends = tf.pad(old_ends, [[1, 0]])

    positions = tf.range(new_edges[-1] + 1)
    passed = tf.searchsorted(new_ends, positions, "right")
    starts = tf.minimum(positions + tf.gather(shifts, passed), tf.gather(latest_starts, passed))
    begun = tf.searchsorted(new_starts, positions, "left")
    ends = tf.maximum(positions + tf.gather(shifts, begun), tf.gather(earliest_ends, begun))
    return starts, ends


def _decode(entities: tf.Tensor) -> tf.Tensor:
    """The character that each HTML entity stands for, or a space if it is no part of text."""
    # The names come first, so a known entity's place among the distinct is its place among them.
    count = len(NAMED_CHARACTERS)
    places = tf.unique(tf.concat([list(NAMED_CHARACTERS), entities], 0)).idx[count:]
    named = tf.gather([*NAMED_CHARACTERS.values(), 0], tf.minimum(places, count))
    points = tf.where(named > 0, named, _number(entities))
    is_text = ((points >= 0x20) & (points < 0xD800)) | ((points >= 0xE000) & (points < 0x110000))
    return tf.strings.unicode_encode(tf.where(is_text, points, 0x20)[:, None], "UTF-8")


def _number(entities: tf.Tensor) -> tf.Tensor:
    """Of "&#233;" or "&#xe9;". TensorFlow cannot parse hexadecimal."""
    padded = "0" * _ENTITY_DIGITS + tf.strings.regex_replace(entities, "[&#xX;]", "")
    written = tf.strings.lower(tf.strings.substr(padded, -_ENTITY_DIGITS, _ENTITY_DIGITS))
    codes = tf.cast(tf.io.decode_raw(written, tf.uint8, fixed_length=_ENTITY_DIGITS), tf.int32)
    digits = tf.where(codes >= ord("a"), codes - ord("a") + 10, codes - ord("0"))  # [entity, digit]
    bases = tf.where(holds(entities, "#[xX]"), 16, 10)[:, None]
    return tf.reduce_sum(digits * bases ** tf.range(_ENTITY_DIGITS - 1, -1, -1), 1)
