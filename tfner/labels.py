"""What a label means. No other code draws a conclusion from a label's spelling."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from tfner.errors import TfnerError


class Meaning(StrEnum):
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    NAME = "name"  # of anything else, such as a product or an event
    VALUE = "value"  # a date, a time or a number
    OTHER = "other"


# Nearly every corpus and model has these three, under one label or another.
CORE_MEANINGS = frozenset((Meaning.PERSON, Meaning.ORGANISATION, Meaning.PLACE))

_SPELLINGS = {
    Meaning.PERSON: "PER PERS PERSON",
    Meaning.ORGANISATION: "ORG ORGANIZATION ORGANISATION",
    Meaning.PLACE: "LOC LOCATION GPE GEO",
    Meaning.NAME: "EVENT FAC LANGUAGE LAW MISC NORP PRODUCT WORK_OF_ART",
    Meaning.VALUE: "CARDINAL DATE MONEY ORDINAL PERCENT QUANTITY TIME",
}
_OBVIOUS = {label: meaning for meaning, labels in _SPELLINGS.items() for label in labels.split()}


class Schema(NamedTuple):
    """The meanings that a model states. Any other label has the one that its spelling shows."""

    stated: Mapping[str, Meaning] = {}

    def meaning(self, label: str) -> Meaning:
        return self.stated.get(label) or _OBVIOUS.get(label.upper(), Meaning.OTHER)


def is_standard(label: str) -> bool:
    """Whether it is OntoNotes' or CoNLL's, in some spelling."""
    return label.upper() in _OBVIOUS


def chosen_labels(wanted: Collection[str], known: Collection[str]) -> frozenset[str]:
    """Those of `known` that a user asks for, in any letter case."""
    chosen: set[str] = set()
    for label in wanted:
        if not (alike := [own for own in known if own.upper() == str(label).upper()]):
            choices = ", ".join(dict.fromkeys(known))
            raise TfnerError(f"There is no label {label}. Choose from {choices}")
        chosen.update([label] if label in alike else alike)
    return frozenset(chosen)


def check_meanings(meanings: Mapping[str, Meaning], labels: Collection[str]) -> None:
    if unknown := sorted(meanings.keys() - set(labels)):
        raise TfnerError(
            f"A meaning is given for {', '.join(unknown)}, but the labels are {', '.join(labels)}"
        )


def parse_meaning(word: str) -> Meaning:
    try:
        return Meaning(word.strip().lower().replace("organization", "organisation"))
    except ValueError:
        raise TfnerError(f"A meaning is one of {', '.join(Meaning)}, not {word!r}") from None
