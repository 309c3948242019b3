"""The formats that `tfner tag` prints."""

import csv
import json
import logging
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from tfner.corpus.formats import columns
from tfner.corpus.limits import MAX_DOCUMENT_CHARACTERS
from tfner.documents.results import Text
from tfner.documents.splitting import SplitOptions
from tfner.evaluation import entity_spans
from tfner.inputs.tables import no_formula
from tfner.labels import CORE_MEANINGS
from tfner.pictures.report import Report
from tfner.tagging.choosing import model_for
from tfner.tagging.document import Document, entity_names, name_forms, report_section
from tfner.tagging.index import Index
from tfner.tagging.tagger import Tagger
from tfner.text.characters import TERMINAL_CONTROLS, printable
from tfner.text.spans import Entity, to_tokens

# JSON allows these bare, but terminals act on them, and many readers of lines split at them.
_escape_in_json = re.compile(f"[{TERMINAL_CONTROLS}\u2028\u2029]").sub
_log = logging.getLogger(__name__)


@dataclass
class Writer(ABC):
    model: str | None  # as the user named it; with None, each document's language picks one
    tagger: Tagger
    labels: frozenset[str] = frozenset()  # none stands for all
    min_score: float = 0.0
    options: SplitOptions = SplitOptions()
    is_plain: bool = True  # whether only plain files were named, whose texts need no ids

    @property
    def is_table(self) -> bool:
        return self.options.column is not None

    def shows_id(self, origin: Text) -> bool:
        """What standard input holds is known only once it is read."""
        return self.is_table or not self.is_plain or origin.id.startswith(f"{origin.file}#")

    def labels_for(self, document: Document) -> frozenset[str]:
        """A model that lacks a chosen label gives its own of that meaning: PER for PERSON."""
        if self.model or not self.labels:
            return self.labels
        config = self.tagger.config_of(document)
        meaning = config.schema.meaning
        lacking = set(map(meaning, self.labels.difference(config.labels))) & CORE_MEANINGS
        return self.labels.union(label for label in config.labels if meaning(label) in lacking)

    def filter(self, document: Document) -> Callable[[Entity], bool]:
        labels = self.labels_for(document)
        return lambda e: e.score >= self.min_score and (not labels or e.label in labels)

    def filtered(self, document: Document) -> Document:
        if not (self.labels or self.min_score):
            return document
        return replace(document, entities=tuple(filter(self.filter(document), document.entities)))

    def start(self) -> None:  # noqa: B027
        """Before the first document."""

    @abstractmethod
    def write(self, document: Document, origin: Text) -> None:
        """`origin` has the document's id."""

    def finish(self, left_out: Sequence[str]) -> None:  # noqa: B027
        """Called only if the end of the input was reached."""


class TextWriter(Writer):
    def write(self, document: Document, origin: Text) -> None:
        if self.shows_id(origin) and not self.options.has_rows:
            print(f"==> {printable(origin.id)} <==")
        self.filtered(document).show()


class JsonLinesWriter(Writer):
    def write(self, document: Document, origin: Text) -> None:
        identity = {"id": origin.id} if self.shows_id(origin) else {}
        line = json.dumps(identity | self.filtered(document).to_dict(), ensure_ascii=False)
        line = _escape_in_json(lambda found: f"\\u{ord(found[0]):04x}", line)
        if len(line) > MAX_DOCUMENT_CHARACTERS:
            _log.warning(
                "The result for %s is too long to be read as a corpus. Split it", origin.id
            )
        print(line)


class ConllWriter(Writer):
    def write(self, document: Document, origin: Text) -> None:
        pending = entity_spans(self.filtered(document))[::-1]
        for read, offsets in self.tagger.config_of(document).text_rules.read(document.text):
            own = []
            while pending and pending[-1].start < offsets[-1][1]:
                own.append(pending.pop())
            written = (document.text[start:end] for start, end in offsets)
            # A word that is broken over two lines is given as the model read it.
            words = [
                printable(as_written if len(as_written.split()) == 1 else as_read)
                for as_written, as_read in zip(written, read, strict=True)
            ]
            print(columns.format_rows(words, to_tokens(own, offsets)))


def _print_row(*cells: str | float) -> None:
    row = (no_formula(printable(str(cell))) for cell in cells)
    csv.writer(sys.stdout, lineterminator="\n").writerow(row)


class CsvWriter(Writer):
    def start(self) -> None:
        _print_row("id", "text", "label", "start", "end", "score", "name")

    def write(self, document: Document, origin: Text) -> None:
        wants = self.filter(document)  # one that is left out may be another's fullest form
        for entity, fullest in zip(document.entities, entity_names(document), strict=True):
            if wants(entity):
                place = entity.start, entity.end
                _print_row(origin.id, entity.text, entity.label, *place, entity.score, fullest)


class RedactedWriter(Writer):
    def start(self) -> None:
        from tfner.redaction.redactor import Redactor, redact_path  # slow to import

        self._redacted_path = cache(partial(redact_path, Redactor()))
        if self.is_table:
            _print_row("id", "text")

    def write(self, document: Document, origin: Text) -> None:
        text = document.redact(self.labels_for(document))
        if self.is_table:
            path, colon, number = origin.whole.rpartition(":")
            numbered = f"{self._redacted_path(path)}{colon}{number}"
            _print_row(origin.id if self.options.id_column else numbered, text)
        else:
            # A copy in a file keeps every character that is not hidden.
            shown = printable(text) if sys.stdout.isatty() else text
            print(shown, end="" if text.endswith("\n") else "\n")


class IndexWriter(Writer):
    def start(self) -> None:
        self._index = Index()

    def write(self, document: Document, origin: Text) -> None:
        # Dates and sums are no names, but they can be asked for.
        keeps_values = bool(self.labels)
        forms = name_forms(document, self.filter(document), keeps_values)
        self._index.add(forms, origin.id, origin.whole)

    def finish(self, left_out: Sequence[str]) -> None:
        _print_row("name", "label", "mentions", "documents", "where")
        for name, label, mentions, where in self._index.entries():
            _print_row(name, label, mentions, len(where), "; ".join(where.values()))


class HtmlWriter(IndexWriter):
    def start(self) -> None:
        super().start()
        self._report = Report(self.tagger.language, self.tagger.config.schema)
        self._models: set[str] = set()
        sys.stdout.write(self._report.start())

    def write(self, document: Document, origin: Text) -> None:
        super().write(document, origin)
        self._models.add(self.model or model_for(document.language))
        sys.stdout.write(report_section(self._report, self.filtered(document), origin.id))

    def finish(self, left_out: Sequence[str]) -> None:
        filters = self.labels, self.min_score
        sys.stdout.write(self._report.end(self._index.entries(), self._models, left_out, *filters))


WRITERS: dict[str, type[Writer]] = {
    "text": TextWriter,
    "jsonl": JsonLinesWriter,
    "conll": ConllWriter,
    "csv": CsvWriter,
    "index": IndexWriter,
    "html": HtmlWriter,
    "redacted": RedactedWriter,
}
