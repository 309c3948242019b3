"""Weighs what the recognisers, the network and a tagger say of one text."""

import re
from collections.abc import Iterable, Iterator, Sequence

import regex
from stdnum import luhn

from tfner.redaction import recognisers
from tfner.redaction.findings import (
    ADDRESS,
    BIRTH_DATE,
    CARD,
    ID,
    PERSON,
    PHONE,
    SECRET,
    USERNAME,
    Cover,
    joined,
    merged,
    trimmed,
)
from tfner.redaction.network import THING, VALUE, Opinion
from tfner.text.spans import Span

_VOUCHES = 0.9  # the network's score from which it overrules a doubt
_LEAST_SCORE = 0.35  # a tagger's people that score less are nearly all false
_WRAPS = 0.7  # from which a tagger is believed that a name goes on over a line end
_LEAST_ABROAD = 0.5  # in other languages, the network takes many unknown words for personal data
_FEWEST_DIGITS = {PHONE: 4, CARD: 4, ID: 0, BIRTH_DATE: 1}
_MOST_PHONE_DIGITS = 20  # with an extension
_REACH = 200  # characters by which a span may grow
# What is left of a value after a span's end. Read backwards, it is what is left before its start.
_RESTS = {
    SECRET: re.compile(r"""(?:[.:]?[!#$%*+\-/0-9?@A-Z^_a-z~])*"""),
    USERNAME: re.compile(r"(?:[-.]?[0-9A-Za-z_])*"),
    PERSON: re.compile(r"[a-z\u00df-\u024f\u0300-\u036f]*"),
    **dict.fromkeys((ID, PHONE, CARD, BIRTH_DATE), re.compile(r"(?:[-./]?\d|(?<=\d)-?[A-Z]+\b)*")),
}
_find_items = re.compile(r"[^\s,;](?:[^\n,;]*[^\s,;])?").finditer
_is_within_address = regex.compile(
    r"(?:[ ,>]{0,8}+(?:\r?\n[ ,>]{0,8}+)?\p{Lu}[\w-]{0,30}+){0,3}[ ,>]{0,8}+(?:\r?\n[ ,>]{0,8}+)?"
).fullmatch


def harmless(opinions: Sequence[Opinion]) -> Cover:
    return Cover(
        span for span, score in opinions if span.label in (THING, VALUE) and score >= _VOUCHES
    )


def weigh(
    text: str, opinions: Sequence[Opinion], people: Iterable[Opinion], is_english: bool
) -> list[Span]:
    """All that is to be hidden. `people` are those that a tagger found."""
    sure: list[Span] = []
    for find in recognisers.SURE:
        sure += Cover(sure).cut_from(list(find(text)), text)
    believed = (own.span for own in opinions if is_english or not _is_guess(text, own))
    judged = [own for span in believed for own in _values(text, span)]
    likely = [span for find in recognisers.LIKELY for span in find(text)]
    vouched, found = harmless(opinions), Cover(sure + judged + likely)
    doubtful = [
        span for find in recognisers.DOUBTFUL for span in find(text) if not vouched.holds(span)
    ]
    named = _missed_people(text, people, found, vouched, is_english)
    others = [*likely, *judged, *doubtful, *named]
    spans = merged(text, [*sure, *Cover(sure).cut_from(others, text)])
    return joined(spans, lambda one, other: _are_one_address(text, one, other))


def _is_guess(text: str, opinion: Opinion) -> bool:
    (start, end, label), score = opinion
    return score < _LEAST_ABROAD and (label == PERSON or text[start:end].islower())


def _missed_people(
    text: str, people: Iterable[Opinion], found: Cover, vouched: Cover, is_english: bool
) -> Iterator[Span]:
    for span, score in people:
        name, is_begun = text[span.start : span.end], found.touches(span)
        # Nothing overrules a user's rule, nor a full name in a language other than English.
        is_firm = score == 1 or (" " in name and not is_english)
        if (score < _LEAST_SCORE and not is_begun) or (vouched.holds(span) and not is_firm):
            continue
        if "\n" not in name or not is_begun:
            yield from found.cut_from([span], text)
        elif score >= _WRAPS:
            yield span


def _values(text: str, span: Span) -> Iterator[Span]:
    """The values in a span of the network's, each whole, if they can be what its label says."""
    if span.label in (THING, VALUE):
        return
    is_list = span.label in (ID, PHONE, CARD, USERNAME) and any(
        map(str.isdecimal, text[span.start : span.end])
    )
    items = [own.span() for own in _find_items(text, *span[:2])] if is_list else [span[:2]]
    for start, end in items:
        if rest := _RESTS.get(span.label):
            if span.label != PERSON:
                start -= _length(rest, text[max(start - _REACH, 0) : start + 1][::-1])
            end += _length(rest, text[end - 1 : end + _REACH])
        if label := _fitting_label(span.label, value := text[start:end]):
            is_bracketed = value.count("(") == value.count(")") > 0
            yield from (
                [Span(start, end, label)]
                if is_bracketed
                else trimmed(text, Span(start, end, label))
            )


def _fitting_label(label: str, value: str) -> str:
    """None, for a decimal and for a value that is too short to identify anyone."""
    digits = re.sub(r"\D", "", value)
    is_spoken = not digits and " " in value
    if len(digits) < _FEWEST_DIGITS.get(label, 0) and not is_spoken:
        return ""
    if re.fullmatch(r"\d{1,2}\.\d{7,}|(?!\d{4,}\.0$)\d+\.\d\d?", value) and label != SECRET:
        return ""
    if len(value) < 3 and label not in (PERSON, ADDRESS):
        return ""
    is_no_card = (
        label == CARD and len(digits) > 4 and digits[0] not in "23456" and not luhn.is_valid(digits)
    )
    return ID if is_no_card or (label == PHONE and len(digits) > _MOST_PHONE_DIGITS) else label


def _are_one_address(text: str, one: Span, other: Span) -> object:
    """A word or two between the parts of an address, such as a county, belong to it."""
    return one.label == other.label == ADDRESS and _is_within_address(text, one.end, other.start)


def _length(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text, 1)
    return len(match[0]) if match else 0
