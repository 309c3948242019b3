"""The cells of a table within a text, such as Word's, whose headings are the labels of fields."""

import re
from collections.abc import Iterator, Sequence

from tfner.inputs.tables import SEPARATORS, may_be_header
from tfner.redaction.recognisers import fields
from tfner.text.spans import Span

_find_lines = re.compile(r"[^\r\n]+").finditer


def count_labels(row: Sequence[str]) -> int:
    """The more it has, the likelier a row is the header."""
    return may_be_header(row) and sum(bool(fields.is_label(cell.strip())) for cell in row)


def find(text: str) -> Iterator[Span]:
    for separator in filter(text.__contains__, SEPARATORS):
        for heading, place, cell in _headed_cells(text, separator):
            if fields.is_label(heading) and any(map(str.isalnum, cell)):
                shift = place - len(lead := f'{heading}: "')
                for start, end, label in fields.find(f'{lead}{cell}"'):
                    yield Span(start + shift, end + shift, label)


def _headed_cells(text: str, separator: str) -> Iterator[tuple[str, int, str]]:
    gap = f"{separator}(?! )" if separator in ",;" else re.escape(separator)  # not those of prose
    find_cells = re.compile(rf'{gap} *+(")?((?(1)(?:[^"]|"")*+|(?:(?!{gap}).)*+))').finditer
    header: list[str] = []
    labels = 0  # in the header
    column = 0  # that of a cell which goes on in the next line
    for line in _find_lines(text):
        cells = list(find_cells(separator + line[0].lstrip(" ")))
        row = [cell[2].rstrip() for cell in cells]
        if column + len(row) > len(header):
            column = 0
        if not column and not 1 < len(row) <= len(header):
            header, labels = [], 0
        # In a form of two columns, a label is beside its value.
        is_form = len(row) == 2 and not fields.is_label(row[1])
        if len(row) > 1 and not is_form and count_labels(row) > labels:
            header, labels, column = row, count_labels(row), 0
        elif header:
            for n in range(bool(column), len(row)):
                yield header[column + n], line.end() - cells[n].endpos + cells[n].start(2), row[n]
            column = (column + len(row) - 1) % (len(header) - 1)
