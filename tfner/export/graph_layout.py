"""`tfner.text`'s layout as TensorFlow operations, from the same rules."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import tensorflow as tf

from tfner.text.characters import BREAK
from tfner.text.layout import Layout
from tfner.text.lines import LineRules
from tfner.text.rewriting import DECODE, KEEP, NAMED_CHARACTERS, Rewrite
from tfner.text.run_on import RunOnRules

_MARK = b"\xff"  # no UTF-8 text holds this byte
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
        new = tf.gather(tf.cumsum(byte_length(self.texts), exclusive=True), documents)
        old = tf.gather(tf.cumsum(byte_length(originals) + 1, exclusive=True), documents) + 1
        return (
            tf.gather(self.old_starts, new + starts) - old,
            tf.gather(self.old_ends, new + ends) - old,
        )


def plain_texts(documents: tf.Tensor, layout: Layout) -> PlainTexts:
    texts = "\n" + documents
    positions = tf.range(tf.reduce_sum(byte_length(texts)) + 1)
    plain = _rewrite(PlainTexts(texts, positions, positions), layout.rewrites)
    return _rewrite(plain._replace(texts=_part_lines(plain.texts, layout.lines)), layout.joins)


def cut_run_ons(words: tf.Tensor, begins: tf.Tensor, rules: RunOnRules) -> tf.Tensor:
    """`begins` with the cuts added. Each step cuts one piece off each sentence that is too long."""
    steps_back = tf.range(rules.max_tokens - 1, rules.max_tokens // 2 - 1, -1, tf.int64)

    def too_long(firsts: tf.Tensor, stops: tf.Tensor) -> list[tf.Tensor]:
        return [tf.boolean_mask(v, stops - firsts > rules.max_tokens) for v in (firsts, stops)]

    def cut(found: Any, firsts: tf.Tensor, stops: tf.Tensor) -> Any:
        cuts = firsts[:, None] + steps_back  # [sentence, cut]
        places = tf.strings.join([tf.gather(words, cuts + step) for step in (-2, -1, 0)], " ")
        unsafety = tf.fill(tf.shape(cuts), len(rules.places))
        for rank, pattern in reversed(list(enumerate(rules.places))):
            unsafety = tf.where(holds(places, pattern), rank, unsafety)
        best = tf.argmin(unsafety * rules.max_tokens + tf.range(tf.size(steps_back)), 1)
        firsts += tf.gather(steps_back, best)
        return found.write(found.size(), firsts), *too_long(firsts, stops)

    firsts, count = tf.where(begins)[:, 0], tf.size(words, tf.int64)
    found = tf.TensorArray(tf.int64, 1, dynamic_size=True, infer_shape=False, element_shape=[None])
    found, _, _ = tf.while_loop(
        lambda _, firsts, __: tf.size(firsts) > 0,
        cut,
        (found.write(0, firsts), *too_long(firsts, tf.concat([firsts[1:], [count]], 0))),
    )
    firsts = found.concat()
    return tf.scatter_nd(firsts[:, None], tf.ones_like(firsts), [count]) > 0


def holds(texts: tf.Tensor, pattern: str) -> tf.Tensor:
    return tf.strings.regex_full_match(texts, rf"[\s\S]*(?:{pattern})[\s\S]*")


def byte_length(texts: tf.Tensor) -> tf.Tensor:
    return tf.cast(tf.strings.length(texts), tf.int64)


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
        b"\\%d" % group if new is KEEP else _MARK.join([b"", b"\\%d" % group, new.encode(), b""])
        for group, new in enumerate(rule.replacements, 1)
    ]
    return tf.strings.regex_replace(texts, rule.pattern, b"".join(groups))


def _edit(plain: PlainTexts, marked: tf.Tensor) -> PlainTexts:
    split = tf.strings.split(marked, _MARK)
    pieces = split.values
    kinds = (tf.range(tf.size(pieces, tf.int64)) - split.value_rowids()) % 3  # kept, old, new
    olds = tf.where(tf.equal(kinds, 1))[:, 0]
    entities = tf.boolean_mask(olds, tf.equal(tf.gather(pieces, olds + 1), DECODE))
    decoded = _decode(tf.gather(pieces, entities))
    new = tf.tensor_scatter_nd_update(pieces, entities[:, None] + 1, decoded)
    new = tf.where(tf.equal(kinds, 1), "", new)
    old_edges = tf.cumsum(byte_length(tf.where(tf.equal(kinds, 2), "", pieces)))
    new_edges = tf.cumsum(byte_length(new))
    old_starts, old_ends = tf.gather(old_edges, olds - 1), tf.gather(old_edges, olds)  # [edit]
    new_starts, new_ends = tf.gather(new_edges, olds), tf.gather(new_edges, olds + 1)

    # As `Alignment.restore` does, but for every position.
    positions = tf.range(new_edges[-1] + 1)
    shifts = tf.pad(old_ends - new_ends, [[1, 0]])
    before = tf.searchsorted(new_ends, positions, "right")
    limits = tf.concat([old_starts, old_edges[-1:]], 0)
    starts = tf.minimum(positions + tf.gather(shifts, before), tf.gather(limits, before))
    before = tf.searchsorted(new_starts, positions, "left")
    limits = tf.pad(old_ends, [[1, 0]])
    ends = tf.maximum(positions + tf.gather(shifts, before), tf.gather(limits, before))
    return PlainTexts(
        tf.strings.reduce_join(split.with_values(new), 1),
        tf.gather(plain.old_starts, starts),
        tf.gather(plain.old_ends, ends),
    )


def _decode(entities: tf.Tensor) -> tf.Tensor:
    # The names come first, so a known entity's number is its place among them.
    count = len(NAMED_CHARACTERS)
    numbers = tf.unique(tf.concat([list(NAMED_CHARACTERS), entities], 0)).idx[count:]
    named = tf.gather([*NAMED_CHARACTERS.values(), 0], tf.minimum(numbers, count))
    padded = "0" * _ENTITY_DIGITS + tf.strings.regex_replace(entities, "[&#xX;]", "")
    last = tf.strings.lower(tf.strings.substr(padded, -_ENTITY_DIGITS, _ENTITY_DIGITS))
    codes = tf.cast(tf.io.decode_raw(last, tf.uint8, fixed_length=_ENTITY_DIGITS), tf.int32)
    digits = tf.where(codes >= ord("a"), codes - ord("a") + 10, codes - ord("0"))  # [entity, digit]
    bases = tf.where(holds(entities, "#[xX]"), 16, 10)[:, None]
    numeric = tf.reduce_sum(digits * bases ** tf.range(_ENTITY_DIGITS - 1, -1, -1), 1)
    points = tf.where(named > 0, named, numeric)
    is_text = ((points >= 0x20) & (points < 0xD800)) | ((points >= 0xE000) & (points < 0x110000))
    return tf.strings.unicode_encode(tf.where(is_text, points, 0x20)[:, None], "UTF-8")


def _part_lines(texts: tf.Tensor, rules: LineRules) -> tf.Tensor:
    # Each piece is a line with the line end before it. A text's first piece is empty.
    split = tf.strings.split(tf.strings.regex_replace(texts, f"[\n{BREAK}]", _MARK + b"\\0"), _MARK)
    pieces = split.values
    lines = tf.strings.regex_replace(pieces, f"^[\n{BREAK}][{rules.padding}]*", "")
    lines = tf.strings.regex_replace(lines, f"[{rules.padding}]+$", "")
    has_text = tf.not_equal(lines, "")
    follows = has_text & tf.roll(has_text, 1, 0) & holds(pieces, "\n")
    is_parted = follows & ~tf.roll(_wraps(lines, follows, rules), 1, 0)
    pieces = tf.where(is_parted, tf.strings.regex_replace(pieces, "\n", BREAK), pieces)
    return tf.strings.reduce_join(split.with_values(pieces), 1)


def _wraps(lines: tf.Tensor, follows: tf.Tensor, rules: LineRules) -> tf.Tensor:
    """Whether each line is wrapped onto the next. `follows` marks all but a paragraph's first."""

    def following(values: tf.Tensor) -> tf.Tensor:
        return tf.roll(values, -1, 0)

    def previous(values: tf.Tensor) -> tf.Tensor:
        return tf.roll(values, 1, 0)

    def length(texts: tf.Tensor) -> tf.Tensor:
        return tf.strings.length(texts, unit="UTF8_CHAR")

    lengths, has_stop, is_field = length(lines), holds(lines, rules.stop), holds(lines, rules.field)
    is_prose = holds(tf.strings.regex_replace(lines, rules.minor_word, ""), rules.prose)
    is_wide, before_last = lengths >= rules.wide, ~following(following(follows))
    places, paragraphs = tf.range(tf.size(lines)), tf.cumsum(tf.cast(~follows, tf.int32))
    last_stops = tf.math.segment_max(tf.where(has_stop, places, 0), paragraphs)
    stop_ahead = places < tf.gather(last_stops, paragraphs)

    first_words = lengths - length(tf.strings.regex_replace(lines, rules.first_word, ""))
    reach = lengths + 1 + following(first_words)
    width = tf.reduce_max([tf.where(follows, previous(lengths), 0), lengths, following(lengths)], 0)
    is_full = (reach >= rules.narrowest) & (100 * reach >= rules.fullness * width)
    follows_prose = follows & previous(is_full & is_prose)
    is_short = following(lengths) < rules.wide + tf.where(before_last, lengths, 0)
    is_open = following(holds(lines, rules.continuation)) | holds(lines, rules.open_end)

    # The first of these cases that holds gives the answer.
    cases = [
        (holds(lines, rules.broken_word), True),
        (following(is_field) & (is_field | ~is_full), False),
        (is_open, stop_ahead | is_full),
        (~stop_ahead, is_wide & is_full & is_prose),
        (is_full, is_wide | follows_prose | is_prose | following(is_prose)),
        (~follows & before_last & following(holds(lines, rules.name_end)), is_short),
    ]
    wraps = is_short & is_prose & following(is_prose | has_stop)
    for case, answer in reversed(cases):
        wraps = tf.where(case, answer, wraps)
    return wraps
