"""Puts placeholders in the place of names, e-mail addresses and phone numbers."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tfner.labels import Meaning, Schema
from tfner.tagging import names
from tfner.tagging.mentions import fullest_forms, shown_names
from tfner.text.spans import Entity

EMAIL, PHONE = "EMAIL", "PHONE"

_LATIN = "0-9A-Za-z\u00c0-\u052f"
_MAILBOX = f"[-{_LATIN}._%+]"
_find_emails = re.compile(
    f"(?<!{_MAILBOX}){_MAILBOX}++(?:['\u2019]{_MAILBOX}++)?@[-{_LATIN}]++(?:\\.[-{_LATIN}]++)+"
).finditer
_YEAR = r"(?:1[5-9]|20)\d\d"
_NOT_PHONES = (
    rf"{_YEAR}[-./]\d\d?[-./]\d\d?",
    rf"\d\d?[-./]\d\d?[-./]{_YEAR}",
    rf"{_YEAR}(?:[-/ \u2013]{{1,3}}{_YEAR})+",
    r"\d+\.\d+",
    r"[1-9]\d?(?P<gap>[ .])\d{3}(?:(?P=gap)000)+",
)
_GAP = r"(?:[-./\u2010-\u2013\uff0d]|[ \u00a0](?:- )?|[ -]?[(\uff08]|[)\uff09][ -]?)"
_find_phones = re.compile(
    rf"(?<![{_LATIN}$£€¥])(?<!\d[.,])(?:(?:{'|'.join(_NOT_PHONES)})(?![-./]?\d)"
    rf"|(?P<phone>(?:[(\uff08](?=\+?\d{{1,5}}[)\uff09]))?\+?\d(?:{_GAP}?\d){{6,}}+"
    r"(?: ?(?:x|ext\.? ?)\d{1,5})?))"
).finditer
_find_words = re.compile(names.WORD).finditer
_is_joint = re.compile(r"[-._ ]?").fullmatch


class Secret(NamedTuple):
    start: int
    end: int
    label: str
    identity: str


def find_secrets(text: str, entities: Sequence[Entity], labels: Collection[str]) -> list[Secret]:
    """All that is to be hidden, from the left. They may overlap."""
    wanted = {label.upper() for label in labels}
    forms = fullest_forms(text, entities, Schema())
    shown = shown_names(forms)
    named = [
        Secret(entity.start, entity.end, entity.label, shown[form])
        for entity, form in zip(entities, forms, strict=True)
        if form.is_person or entity.label.upper() in wanted
    ]
    people = [secret for secret in named if Schema().meaning(secret.label) is Meaning.PERSON]
    secrets = [*_contacts(text), *named, *_stray_names(text, people)]
    return sorted(secrets, key=lambda secret: (secret.start, -secret.end))


def redact(text: str, entities: Sequence[Entity], labels: Collection[str]) -> str:
    numbers: dict[tuple[str, str], int] = {}
    counts: Counter[str] = Counter()
    pieces, covered = [], 0
    for start, end, label, identity in find_secrets(text, entities, labels):
        if start >= covered:
            if (label, identity) not in numbers:
                counts[label] += 1
                numbers[label, identity] = counts[label]
            pieces += [text[covered:start], f"[{label} {numbers[label, identity]}]"]
        covered = max(covered, end)
    return "".join(pieces) + text[covered:]


def _contacts(text: str) -> Iterator[Secret]:
    for match in _find_emails(text) if "@" in text else ():
        yield Secret(*match.span(), EMAIL, match[0].lower())
    for match in _find_phones(text):
        if match["phone"]:
            digits = "".join(str(int(digit)) for digit in match[0] if digit.isdecimal())
            yield Secret(*match.span(), PHONE, digits[-9:])  # with or without a country's code


def _stray_names(text: str, people: Sequence[Secret]) -> Iterator[Secret]:
    """Each word of a person's name, wherever the model missed it or took it for something else.

    A word in lower case counts only beside another of the same name, as in a URL.
    """
    owners: dict[str, Secret] = {}
    for person in people:
        for part in names.name_parts(names.name_words(text[person.start : person.end])):
            owners.setdefault(part, person)
    for run in _runs(text, owners) if owners else ():
        if len(run) > 1 or not text[run[0].start : run[0].end].islower():
            yield run[-1]._replace(start=run[0].start)


def _runs(text: str, owners: dict[str, Secret]) -> Iterator[list[Secret]]:
    run: list[Secret] = []
    for start, end, word in _words(text, owners):
        found = owners[word]._replace(start=start, end=end)
        if run and not (
            run[-1].identity == found.identity and _is_joint(text, run[-1].end, found.start)
        ):
            yield run
            run = []
        run.append(found)
    if run:
        yield run


def _words(text: str, wanted: Collection[str]) -> Iterator[tuple[int, int, str]]:
    sizes = sorted({len(word) for word in wanted if names.is_unspaced(word)}, reverse=True)
    for match in _find_words(text):
        if (word := names.fold(match[0])) in wanted:
            yield *match.span(), word
        elif sizes and names.is_unspaced(match[0]):
            for start in range(*match.span()):
                pieces = (text[start : start + size] for size in sizes)
                if piece := next((piece for piece in pieces if piece in wanted), None):
                    yield start, start + len(piece), piece
