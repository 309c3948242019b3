"""`tfner.text.lines` as TensorFlow operations, which judge all the lines at once."""

import tensorflow as tf

from tfner.export.graph_strings import MARK, following, holds, previous
from tfner.text.characters import BREAK
from tfner.text.lines import LineRules


def part_lines(texts: tf.Tensor, rules: LineRules) -> tf.Tensor:
    """Turns each line end that is no wrap into a break. The texts keep their lengths."""
    marked = tf.strings.regex_replace(texts, f"[\n{BREAK}]", MARK + b"\\0")
    by_text = tf.strings.split(marked, MARK)  # [text, line]; a text's first line is empty
    pieces = by_text.values  # [line]: each with the line end before it
    lines = tf.strings.regex_replace(pieces, f"^[\n{BREAK}][{rules.padding}]*", "")
    lines = tf.strings.regex_replace(lines, f"[{rules.padding}]+$", "")
    has_text = tf.not_equal(lines, "")
    follows = has_text & previous(has_text) & holds(pieces, "\n")
    is_parted = follows & ~previous(_wraps(lines, follows, rules))
    pieces = tf.where(is_parted, tf.strings.regex_replace(pieces, "\n", BREAK), pieces)
    return tf.strings.reduce_join(by_text.with_values(pieces), 1)


def _wraps(lines: tf.Tensor, follows: tf.Tensor, rules: LineRules) -> tf.Tensor:
    """Whether each line is wrapped onto the next. `follows` marks all but a paragraph's first."""
    lengths = _length(lines)
    has_stop, is_field = holds(lines, rules.stop), holds(lines, rules.field)
    is_prose = holds(tf.strings.regex_replace(lines, rules.minor_word, ""), rules.prose)
    is_open = following(holds(lines, rules.continuation)) | holds(lines, rules.open_end)
    is_wide, is_full = lengths >= rules.wide, _is_full(lines, follows, rules)
    stop_ahead = _lies_ahead(has_stop, follows)
    follows_prose = follows & previous(is_full & is_prose)
    before_last = ~following(following(follows))
    is_long = lengths > rules.widest
    near_long = is_long | following(is_long) | (~before_last & following(following(is_long)))
    next_is_short = following(lengths) < rules.wide + tf.where(before_last, lengths, 0)

    # The first of these cases that holds gives the answer.
    cases = [
        (holds(lines, rules.broken_word), True),
        (following(is_field) & (is_field | ~is_full), False),
        (is_open, stop_ahead | is_full),
        (near_long, False),
        (~stop_ahead, is_wide & is_full & is_prose),
        (is_full, is_wide | follows_prose | is_prose | following(is_prose)),
        (~follows & before_last & following(holds(lines, rules.name_end)), next_is_short),
    ]
    wraps = next_is_short & is_prose & following(is_prose | has_stop)
    for case, answer in reversed(cases):
        wraps = tf.where(case, answer, wraps)
    return wraps


def _is_full(lines: tf.Tensor, follows: tf.Tensor, rules: LineRules) -> tf.Tensor:
    """Whether the next line's first word would not have fitted."""
    lengths = _length(lines)
    first_words = lengths - _length(tf.strings.regex_replace(lines, rules.first_word, ""))
    reach = lengths + 1 + following(first_words)
    width = tf.reduce_max([tf.where(follows, previous(lengths), 0), lengths, following(lengths)], 0)
    return (reach >= rules.narrowest) & (100 * reach >= rules.fullness * width)


def _lies_ahead(is_marked: tf.Tensor, follows: tf.Tensor) -> tf.Tensor:
    """Whether a later line of the same paragraph is marked."""
    places, paragraphs = tf.range(tf.size(follows)), tf.cumsum(tf.cast(~follows, tf.int32))
    last_marked = tf.math.segment_max(tf.where(is_marked, places, 0), paragraphs)
    return places < tf.gather(last_marked, paragraphs)


def _length(texts: tf.Tensor) -> tf.Tensor:
    return tf.strings.length(texts, unit="UTF8_CHAR")
