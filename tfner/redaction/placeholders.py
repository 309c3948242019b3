"""Gives each person and each value one placeholder, and knows what each stands for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tfner.labels import Meaning
from tfner.redaction.findings import CARD, EMAIL, IBAN, PERSON, PHONE
from tfner.redaction.key_file import KeyEntry
from tfner.tagging.mentions import Name, Register
from tfner.tagging.names import Form, read_form

Place = tuple[str, int]  # a placeholder's label, in capitals, and its number

# Also as a language model may write one back: [person 1], [PERSON_1] or \[BIRTH\_DATE 1\].
_find_placeholders = re.compile(
    r"(?P<markdown>\\)?\[(?P<label>[^\s\[\]]{1,80})[ _\u00a0](?P<number>[1-9][0-9]{0,9})"
    r"(?(markdown)\\\]|\])"
).finditer


def placeholders_in(text: str) -> Iterator[tuple[int, int, Place]]:
    for match in _find_placeholders(text):
        yield *match.span(), (match["label"].replace("\\", "").upper(), int(match["number"]))


class Placeholders:
    def __init__(self) -> None:
        self.unsaved: list[KeyEntry] = []
        self._entries: dict[Place, KeyEntry] = {}
        self._counts: Counter[str] = Counter()
        self._values: dict[tuple[str, str], Place] = {}
        self._people = Register(takes_parts=True)
        self._places: dict[Name, Place] = {}
        self._names: dict[Place, Name] = {}

    def original(self, place: Place) -> str:
        """Nothing, if it was never given out."""
        entry = self._entries.get(place)
        return entry.original if entry else ""

    def reserve(self, place: Place) -> None:
        if place not in self._entries:
            self._record(KeyEntry(*place, ""))

    def of_value(self, label: str, original: str) -> str:
        if not (place := self._values.get(identity := _identity(label, original))):
            entry = KeyEntry(label, self._next(label), original)
            place = self._values[identity] = self._record(entry)
        return self._written(place)

    def of_people(self, forms: list[Form]) -> list[str]:
        """`forms` are those of one text, in order."""
        names = self._people.add_all(forms)
        for name in dict.fromkeys(names[form] for form in forms):
            place = self._places.get(name) or (PERSON, self._next(PERSON))
            self._places[name], self._names[place] = place, name
            entry = KeyEntry(*place, name.form.spelling, name.form.title, name.form.is_whole)
            if self._entries.get(place) != entry:
                self._record(entry)
        return [self._written(self._places[names[form]]) for form in forms]

    def load(self, entries: Iterable[KeyEntry]) -> None:
        for entry in entries:
            self._entries[place := (entry.label.upper(), entry.number)] = entry
            if entry.original and entry.label == PERSON:
                form = read_form(entry.original, PERSON, Meaning.PERSON, entry.title)
                form = replace(form, is_whole=entry.is_whole)
                known = self._names.get(place)
                name = self._people.join(known, form) if known else self._people.add_new(form)
                self._places[name], self._names[place] = place, name
            elif entry.original:
                self._values[_identity(entry.label, entry.original)] = place

    def _next(self, label: str) -> int:
        label = label.upper()
        while (label, self._counts[label] + 1) in self._entries:
            self._counts[label] += 1
        return self._counts[label] + 1

    def _record(self, entry: KeyEntry) -> Place:
        self._entries[place := (entry.label.upper(), entry.number)] = entry
        self.unsaved.append(entry)
        return place

    def _written(self, place: Place) -> str:
        return f"[{self._entries[place].label} {place[1]}]"


def _identity(label: str, original: str) -> tuple[str, str]:
    """The same for two ways to write one number or one mailbox."""
    if label in (PHONE, CARD, IBAN):
        return label, re.sub(r"\W", "", original).upper()
    return label, original.lower() if label == EMAIL else original
