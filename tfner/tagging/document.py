"""The results of tagging."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from tfner.labels import Meaning, Schema
from tfner.pictures.marks import STYLE, key_html, text_html
from tfner.pictures.report import Report
from tfner.pictures.terminal import terminal_text
from tfner.pictures.trees import trees_html
from tfner.tagging.index import Index
from tfner.tagging.mentions import fullest_forms, shown_names
from tfner.tagging.names import Form
from tfner.text.spans import Entity
from tfner.trees.binary import JudgedTree


@dataclass(frozen=True, slots=True)
class Document:
    """A text and its entities, which are in order and never overlap."""

    text: str
    entities: tuple[Entity, ...]
    language: str = field(default="", repr=False, compare=False)  # the one that was assumed
    _trees: tuple[JudgedTree, ...] = field(default=(), repr=False, compare=False)
    _schema: Schema = field(default_factory=Schema, repr=False, compare=False)
    _labels: tuple[str, ...] = field(default=(), repr=False, compare=False)  # its tagger's
    # The model's own entities, before rules and context, so that neither makes redaction hide less.
    _found: tuple[Entity, ...] = field(default=(), repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        entities = [
            {"text": e.text, "label": e.label, "start": e.start, "end": e.end, "score": e.score}
            for e in self.entities
        ]
        return {"text": self.text, "language": self.language, "entities": entities}

    def mentions(self) -> dict[str, tuple[Entity, ...]]:
        """Every entity, under the fullest form of its name, in the order of first mention."""
        groups: dict[str, list[Entity]] = {}
        for entity, name in zip(self.entities, entity_names(self), strict=True):
            groups.setdefault(name, []).append(entity)
        return {name: tuple(group) for name, group in groups.items()}

    def redact(self, labels: str | Iterable[str] = ()) -> str:
        """The text with placeholders for its personal data, and for the entities with `labels`."""
        from tfner.redaction.redactor import redact_document  # only those who redact wait for it

        return redact_document(self, labels)

    def to_html(self) -> str:
        """A whole page. It has the trees too, if the document came from `Tagger.explain`."""
        report = Report(self.language, self._schema)
        index = Index()
        index.add(name_forms(self), "", "")
        return report.start() + report_section(report, self, "") + report.end(index.entries())

    def show(self) -> None:
        """Prints the text with its entities marked, in colour on a terminal."""
        coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(terminal_text(self.text, self.entities, coloured))

    def _repr_html_(self) -> str:
        marked = text_html(self.text, self.entities) + key_html(self.entities, self._schema)
        return f"<style>{STYLE}</style>{marked}{trees_html(self._trees)}"


def entity_forms(document: Document) -> list[Form]:
    """For each entity, the fullest form that its name has in the document."""
    return fullest_forms(document.text, document.entities, document._schema)


def entity_names(document: Document) -> list[str]:
    forms = entity_forms(document)
    return list(map(shown_names(forms).__getitem__, forms))


def name_forms(
    document: Document, wants: Callable[[Entity], bool] = bool, keeps_values: bool = False
) -> Iterator[Form]:
    """What an index is given of a document."""
    for entity, form in zip(document.entities, entity_forms(document), strict=True):
        is_value = document._schema.meaning(entity.label) is Meaning.VALUE
        if wants(entity) and (keeps_values or not is_value):
            yield form


def report_section(report: Report, document: Document, name: str) -> str:
    body = text_html(document.text, document.entities) + trees_html(document._trees)
    return report.section(name, body, document.entities, document.language)
