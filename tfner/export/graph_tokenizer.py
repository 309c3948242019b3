"""A spaced language's tokens and sentences as TensorFlow operations, from the same patterns."""

import re
from typing import Any, NamedTuple

import tensorflow as tf
import tensorflow_text

from tfner.export.graph_layout import plain_texts
from tfner.export.graph_strings import MARK, byte_length, following, holds, joined_starts, previous
from tfner.languages.spaced import SplittingRules
from tfner.text import characters, unbreakable
from tfner.text.layout import Layout
from tfner.text.lower_case import LowerCaseRules
from tfner.text.run_on import RunOnRules

_ANY = r"[\s\S]*"


class Tokens(NamedTuple):
    """One entry a token, over all the texts. Offsets count bytes."""

    words: tf.Tensor  # as a model reads them, which may differ from the text at their offsets
    documents: tf.Tensor
    starts: tf.Tensor
    ends: tf.Tensor


def tokenize(texts: tf.Tensor, rules: SplittingRules, layout: Layout) -> tuple[Tokens, tf.Tensor]:
    """The tokens, and whether each begins a sentence, as `Language.read` has them.

    The texts are valid UTF-8, and one at least has a token.
    """
    plain = plain_texts(texts, layout)
    (words, documents, *offsets), begins = _sentences(plain.texts, rules)
    tokens = Tokens(words, documents, *plain.restore(texts, documents, *offsets))
    begins = _cut_run_ons(words, begins, layout.run_on)
    return tokens, begins | _lower_case_cuts(tokens, begins, layout.lower_case)


def _cut_run_ons(words: tf.Tensor, begins: tf.Tensor, rules: RunOnRules) -> tf.Tensor:
    """`begins` with the cuts added. Each step cuts one piece off each sentence that is too long."""

    def cut(found: Any, firsts: tf.Tensor, stops: tf.Tensor) -> Any:
        cuts = _safest_cuts(words, firsts, rules)
        return found.write(found.size(), cuts), *too_long(cuts, stops)

    def too_long(firsts: tf.Tensor, stops: tf.Tensor) -> list[tf.Tensor]:
        return [tf.boolean_mask(v, stops - firsts > rules.max_tokens) for v in (firsts, stops)]

    firsts, count = tf.where(begins)[:, 0], tf.size(words, tf.int64)  # [sentence]
    stops = tf.concat([firsts[1:], [count]], 0)
    found = tf.TensorArray(tf.int64, 1, dynamic_size=True, infer_shape=False, element_shape=[None])
    start = found.write(0, firsts), *too_long(firsts, stops)
    found, _, _ = tf.while_loop(lambda _, firsts, __: tf.size(firsts) > 0, cut, start)
    firsts = found.concat()
    return tf.scatter_nd(firsts[:, None], tf.ones_like(firsts), [count]) > 0


def _safest_cuts(words: tf.Tensor, firsts: tf.Tensor, rules: RunOnRules) -> tf.Tensor:
    """`safest_cut`, for the sentences that start at `firsts`."""
    lengths = tf.range(rules.max_tokens - 1, rules.max_tokens // 2 - 1, -1, tf.int64)  # [cut]
    cuts = firsts[:, None] + lengths  # [sentence, cut]
    places = tf.strings.join([tf.gather(words, cuts + step) for step in (-2, -1, 0)], " ")
    ranks = tf.fill(tf.shape(cuts), len(rules.places))  # of the first pattern that each matches
    for rank, pattern in reversed(list(enumerate(rules.places))):
        ranks = tf.where(holds(places, pattern), rank, ranks)
    best = tf.argmin(ranks * rules.max_tokens + tf.range(tf.size(lengths)), 1)  # ties: the last cut
    return firsts + tf.gather(lengths, best)


def _lower_case_cuts(tokens: Tokens, begins: tf.Tensor, rules: LowerCaseRules) -> tf.Tensor:
    words = tokens.words
    pairs = tf.strings.join([words, following(words)], " ")
    is_lower_case = holds(tf.boolean_mask(pairs, begins), rules.opening)  # [sentence]
    sentences = tf.cumsum(tf.cast(begins, tf.int32)) - 1
    is_candidate = tf.gather(is_lower_case, sentences) & ~previous(begins)
    is_candidate &= previous(tokens.ends) < tokens.starts
    places = tf.strings.join([previous(words, 2), previous(pairs)], " ")
    return holds(tf.where(is_candidate, places, ""), rules.place)


def _sentences(texts: tf.Tensor, rules: SplittingRules) -> tuple[Tokens, tf.Tensor]:
    pieces, starts, ends = tensorflow_text.regex_split_with_offsets(texts, rules.token, _ANY)
    tokens = Tokens(pieces.values, pieces.value_rowids(), starts.values, ends.values)
    is_gap = _is(tokens.words, f"[{characters.SPACE}{characters.INVISIBLE}]*")
    tokens = Tokens(*(tf.boolean_mask(column, ~is_gap) for column in tokens))
    cuts = byte_length(tf.strings.regex_replace(tokens.words, rules.clitic, ""))
    for word, cut in rules.fused.items():
        cuts = tf.where(tf.equal(tokens.words, word), tf.constant(cut, tf.int64), cuts)
    tokens, _ = _split(texts, tokens, cuts)

    begins = _sentence_starts(texts, tokens, rules)
    ends_sentence = following(begins)
    lends_period = ends_sentence & _is(tokens.words, rules.final_abbreviation)
    tokens, kept = _split(
        texts, tokens, byte_length(tokens.words) - tf.cast(lends_period, tf.int64)
    )
    return tokens, tf.boolean_mask(tf.stack([begins, tf.zeros_like(begins)], 1), kept)


def whole_spans(
    texts: tf.Tensor, documents: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Widens spans to cut nothing unbreakable, and makes one of those that then overlap.

    Gives which spans are kept, and the offsets of those.
    """
    bases = joined_starts(texts, documents)
    starts, ends = bases + starts, bases + ends
    for pattern in (unbreakable.NUMBER, unbreakable.CHARACTER):
        marked = tf.strings.regex_replace(texts, pattern, MARK + rb"\0" + MARK)
        pieces = tf.strings.split(marked, MARK)  # [text, piece]: other, match, other, ..., other
        lengths = byte_length(pieces.values)
        is_match = tf.equal((tf.range(tf.size(lengths, tf.int64)) - pieces.value_rowids()) % 2, 1)
        stops = tf.cumsum(lengths)
        first, last = tf.searchsorted(stops, starts, "right"), tf.searchsorted(stops, ends, "left")
        starts = tf.where(tf.gather(is_match, first), tf.gather(stops - lengths, first), starts)
        ends = tf.where(tf.gather(is_match, last), tf.gather(stops, last), ends)
    is_apart = starts[1:] >= ends[:-1]
    is_first = tf.concat([tf.ones_like(starts[:1], tf.bool), is_apart], 0)
    is_last = tf.concat([is_apart, tf.ones_like(starts[:1], tf.bool)], 0)
    starts, ends = tf.boolean_mask(starts - bases, is_first), tf.boolean_mask(ends - bases, is_last)
    return is_first, starts, ends


def normalize(words: tf.Tensor) -> tf.Tensor:
    words = tensorflow_text.normalize_utf8(words, "NFKC")
    for character, alias in characters.CHARACTER_ALIASES.items():
        words = tf.strings.regex_replace(words, character, alias)
    for token, alias in characters.TOKEN_ALIASES.items():
        words = tf.where(tf.equal(words, token), alias, words)
    return words


def strip_accents(words: tf.Tensor) -> tf.Tensor:
    decomposed = tensorflow_text.normalize_utf8(words, "NFD")
    return tf.strings.regex_replace(decomposed, characters.ACCENTS, "")


def substrings(
    texts: tf.Tensor, documents: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor
) -> tf.Tensor:
    # From one joined string: gathering the texts would copy a document for each of its tokens.
    bases = joined_starts(texts, documents)
    joined = tf.strings.reduce_join(texts)[None]
    return tf.strings.substr(joined, bases + starts, tf.maximum(ends - starts, 0))


def code_points(texts: tf.Tensor, documents: tf.Tensor, offsets: tf.Tensor) -> tf.Tensor:
    """Byte offsets as Python counts them."""
    values = tf.io.decode_raw(tf.strings.reduce_join(texts), tf.uint8)
    counts = tf.pad(tf.cumsum(tf.cast((values < 0x80) | (values >= 0xC0), tf.int64)), [[1, 0]])
    bases = joined_starts(texts, documents)
    return tf.gather(counts, bases + offsets) - tf.gather(counts, bases)


def _is(words: tf.Tensor, pattern: str) -> tf.Tensor:
    return tf.strings.regex_full_match(words, pattern)


def _split(texts: tf.Tensor, tokens: Tokens, cuts: tf.Tensor) -> tuple[Tokens, tf.Tensor]:
    """Cuts each token in two, and says which of the `[token, 2]` parts were not empty."""
    middles = tokens.starts + cuts
    starts, ends = tf.stack([tokens.starts, middles], 1), tf.stack([middles, tokens.ends], 1)
    kept = starts < ends
    columns = [
        tf.boolean_mask(c, kept) for c in (tf.stack([tokens.documents] * 2, 1), starts, ends)
    ]
    return Tokens(substrings(texts, *columns), *columns), kept


def _sentence_starts(texts: tf.Tensor, tokens: Tokens, rules: SplittingRules) -> tf.Tensor:
    words, documents, starts, ends = tokens
    is_first = tf.not_equal(documents, previous(documents)) | tf.equal(tf.range(tf.size(words)), 0)
    gaps = substrings(texts, documents, tf.where(is_first, starts, previous(ends)), starts)
    spaced = tf.not_equal(gaps, "")
    is_starter = _is(words, "|".join(map(re.escape, rules.starters)))
    continues = _is(words, f"(?:{rules.continuation}){_ANY}")
    terminal, closer = _is(words, rules.terminal), _is(words, rules.closer)
    dotted = _is(words, rf"{_ANY}\.")
    follows_end = tf.zeros_like(spaced)
    for steps in range(rules.max_closers + 1, 0, -1):
        past_closer = previous(~spaced & ~is_first, steps) & follows_end
        otherwise = tf.where(
            previous(closer, steps), past_closer, previous(dotted, steps) & is_starter
        )
        follows_end = tf.where(previous(terminal, steps), ~continues, otherwise)
    blank = holds(gaps, rules.blank_line)
    new_line = holds(gaps, "[\r\n]")
    return is_first | blank | (new_line & is_starter) | (spaced & follows_end)
