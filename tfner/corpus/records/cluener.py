"""CLUENER: {"label": {label: {name: [[start, last], ...]}}}, where the ends are inclusive."""

from typing import Any

from tfner.corpus.counting import Mark
from tfner.corpus.records.record import Record, is_list_of, read_mark
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError


def recognizes(fields: dict[str, Any]) -> bool:
    labels = fields.get("label")
    return (
        isinstance(fields.get("text"), str)
        and isinstance(labels, dict)
        and bool(labels)
        and all(isinstance(names, dict) for names in labels.values())
    )


def read(record: Record) -> Sentence:
    marks = []
    for label, names in record.fields["label"].items():
        for name, places in names.items():
            if not is_list_of(places, list):
                raise TfnerError(f"{name[:40]!r} needs a list of places: [[start, end]]")
            for place in places:
                mark = read_mark([*place, label])
                marks.append(mark._replace(end=mark.end + 1, quoted=name))
    text = record.fields["text"]
    spans = record.offsets.spans(record.line, text, _outermost(marks, record))
    return Sentence(text, spans, genre=record.genre)


def _outermost(marks: list[Mark], record: Record) -> list[Mark]:
    """The published corpus has a few names inside others."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if kept and mark.end <= kept[-1].end and mark[:2] != kept[-1][:2]:
            record.source.notice(record.line, "skipped a name that lies inside another")
        else:
            kept.append(mark)
    return kept
