"""From a file's parts to the texts that are tagged: whole, by line, or by the cells of a column."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from tfner.documents.parts import Passage, Sheet, Unreadable, within
from tfner.documents.results import Problem, Text
from tfner.errors import TfnerError
from tfner.inputs.lines import MAX_DOCUMENT_SIZE, OVER_THE_LIMIT, Lines
from tfner.inputs.records import TextAndId, column_records, sheet_records

_SHEET_ROWS = 10_000  # in one text, so that no real sheet is over the limit for a document
_log = logging.getLogger(__name__)


class SplitOptions(NamedTuple):
    encoding: str = "utf-8"
    lines: bool = False
    column: str | None = None
    id_column: str | None = None
    names_rows: bool = True  # whether a row's id has its file's name, as well as its number
    keeps_sheets: bool = False  # a sheet then gives one Text, which has rows in place of text

    @property
    def has_rows(self) -> bool:
        return self.lines or self.column is not None


class Splitter:
    """For the parts of one file, which may lie within the `file` on disk."""

    def __init__(self, file: str, name: str, options: SplitOptions) -> None:
        self._file = file
        self._name = name
        self._options = options
        self._advice = "Unpack or split it" if options.keeps_sheets else "Split it, or use --lines"
        self._tables = 0
        self._other_sheets: list[TfnerError] = []
        self._has_prose = False

    def text(self, lines: Lines) -> Iterator[Text]:
        options = self._options
        if options.column is not None:
            yield from self._rows(column_records(lines, options.column, options.id_column))
        elif options.lines:
            yield from self._rows((line.rstrip("\r\n"), None) for line in lines)
        else:
            # Line ends are kept as they are, so that offsets count the file's own characters.
            yield Text(lines.whole(self._advice), self._name, self._file, self._name)

    def passage(self, passage: Passage) -> Iterator[Text | Problem]:
        name = within(self._name, passage.place)
        if not passage.text.strip():
            return
        if self._options.column is not None:
            self._has_prose = True
        elif self._options.lines:
            yield from self._rows(
                ((line, None) for line in passage.text.split("\n")), passage.place
            )
        elif len(passage.text) > MAX_DOCUMENT_SIZE:
            yield Problem.of(self._file, name, f"it is {OVER_THE_LIMIT}. {self._advice}")
        else:
            yield Text(passage.text, name, self._file, self._name)

    def sheet(self, sheet: Sheet) -> Iterator[Text | Problem]:
        name = within(self._name, sheet.place)
        if self._options.keeps_sheets:
            yield Text("", name, self._file, self._name, tuple(sheet.rows))
            return
        if self._options.column is None:
            yield from chain.from_iterable(map(self.passage, _sheet_passages(sheet)))
            return
        try:
            records = sheet_records(sheet.rows, name, self._options.column, self._options.id_column)
        except TfnerError as error:
            self._other_sheets.append(error)
            return
        self._tables += 1
        # The first table's rows are numbered as those of a CSV are.
        is_named = self._options.names_rows or self._tables > 1
        yield from self._rows(records, sheet.place if is_named else "")

    def finish(self) -> None:
        """A workbook needs the column on only one of its sheets."""
        if self._tables:
            for error in self._other_sheets:
                _log.info("Passed over %s", error)
        elif self._other_sheets:
            raise TfnerError("\n".join(map(str, self._other_sheets)))
        elif self._has_prose:
            raise Unreadable(f"it is not a table, so it has no column {self._options.column!r}")

    def _rows(self, records: Iterable[TextAndId], place: str = "") -> Iterator[Text]:
        name = within(self._name, place)
        prefix = f"{name}:" if self._options.names_rows or name != self._file else ""
        for number, (text, identifier) in enumerate(records, 1):
            numbered = f"{prefix}{number}"
            yield Text(text, numbered if identifier is None else identifier, self._file, numbered)


def _sheet_passages(sheet: Sheet) -> Iterator[Passage]:
    rows = iter(sheet.rows)
    for first in count(1, _SHEET_ROWS):
        lines = ["\t".join(row).rstrip("\t") for row in islice(rows, _SHEET_ROWS)]
        if not lines:
            return
        place = within(sheet.place, f"row={first}" if first > 1 else "")
        yield Passage(place, "\n\n".join(filter(None, lines)))
