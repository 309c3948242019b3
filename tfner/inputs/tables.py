"""CSV and TSV as spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile
from typing import Self

from tfner.errors import TfnerError
from tfner.inputs.lines import MAX_DOCUMENT_SIZE, Lines

SEPARATORS = ("\t", ",", ";", "|")
_ONE_COLUMN = "\x1f"  # as a separator, it splits nothing
MOST_TITLE_ROWS = 30
_is_formula = re.compile(r"[\t\r]|\s*[-+=@\uff0b\uff0d\uff1d\uff20]").match


class NoSuchColumn(TfnerError):
    @classmethod
    def among(cls, names: Sequence[str], wanted: str, place: str) -> Self:
        listed = ", ".join(repr(name[:40]) for name in names[:30])
        return cls(f"{place}: there is no column {wanted!r}. It has {listed or 'none'}")


def column_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def no_formula(cell: str) -> str:
    """A spreadsheet takes a cell that opens with an apostrophe for text."""
    return f"'{cell}" if _is_formula(cell) else cell


def parse_rows(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_SIZE))
    return csv.reader(
        lines, delimiter=separator, strict=strict, skipinitialspace=_is_csv(separator)
    )


def _is_csv(separator: str) -> bool:
    return separator not in ("\t", _ONE_COLUMN)


def split_line(line: str, separator: str) -> list[str]:
    return next(parse_rows([line], separator), [])


def find_separator(sample: Sequence[str], fits: Callable[[list[str]], bool] | None = None) -> str:
    """The one that gives most rows of `sample` one width, and then the greatest width.

    Only rows that `fits` count, or else those of several cells. `csv.Sniffer` cannot be told what
    a row should hold, and is misled by titles, and by prose in the cells.
    """

    def agreement(separator: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for row in parse_rows(sample, separator):
                widths[len(row)] += fits(row) if fits else len(row) > 1
        return max(((rows, width) for width, rows in widths.items() if rows), default=(0, 0))

    return max(SEPARATORS, key=agreement)


def column_separator(lines: Lines, columns: Sequence[str]) -> str:
    """The one that shows the `columns`. It peeks at few lines, since a pipe may pause."""
    fits = partial(_has_columns, columns)
    for count in (1, 2, 4, 8, 16, 32):
        separator = find_separator(sample := lines.peek(count), fits)
        if names := next(filter(fits, parse_rows(sample, separator)), None):
            return separator if len(names) > 1 else _ONE_COLUMN
    return find_separator(sample)


def read_to_header(rows: Iterable[list[str]], columns: Sequence[str], name: str) -> list[list[str]]:
    """Any titles, and last the row that has the `columns`."""
    above: list[list[str]] = []
    for row in islice(rows, MOST_TITLE_ROWS):
        if _has_columns(columns, row):
            headers = filter(may_be_header, takewhile(any, reversed(above)))
            if any(_filled(other) >= _filled(row) > 1 for other in headers):
                raise NoSuchColumn(
                    f"{name}: {columns[0]!r} is not in the header, but in a row below it. "
                    "If the rows above that are titles, put an empty row after them"
                )
            return [*above, row]
        above.append(row)
    names = max(above, key=_filled, default=[])
    raise NoSuchColumn.among(names, next(c for c in columns if not _has_columns([c], names)), name)


def may_be_header(row: Sequence[str]) -> bool:
    return not any(cell.lstrip()[:1].isdigit() for cell in row)


def _has_columns(columns: Sequence[str], row: list[str]) -> bool:
    return set(map(column_key, columns)) <= set(map(column_key, row))


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def check_width(row: list[str], width: int, separator: str, place: str) -> None:
    if any(map(str.strip, row[width:])):
        raise TfnerError(
            f"{place}: the row has {len(row)} cells, not {width}. "
            f"Put quotes around any cell that holds {separator!r}"
        )


def read_rows(lines: Lines, separator: str, width: int) -> Iterator[list[str]]:
    """Each has `width` cells."""
    for row, _ in split_rows(lines, separator, width):
        check_width(row, width, separator, lines.place())
        yield (row + [""] * width)[:width]


def filled_rows(rows: Iterable[list[str]], names: list[str]) -> Iterator[list[str]]:
    """Less the header, which comes again where tables were joined end to end."""
    return (row for row in rows if any(map(str.strip, row)) and (row != names or len(row) == 1))


def split_rows(lines: Lines, separator: str, width: int = 0) -> Iterator[tuple[list[str], str]]:
    """Every row, however wide or empty, and how it was written. `width` is that of the header."""
    while lines.peek(1):
        yield (row := _read_row(lines, separator, width))
        width = max(width, len(row[0]))


def _read_row(lines: Lines, separator: str, width: int) -> tuple[list[str], str]:
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line
            # A quote is still open. Between two whole rows of TSV, it was only text.
            if is_whole_row(taken[0]) and any(map(is_whole_row, lines.peek(1))):
                return

    def is_whole_row(line: str) -> bool:
        return separator == "\t" and line.count(separator) + 1 == width > 1

    first = lines.number + 1
    try:
        return next(parse_rows(taking(), separator, strict=True)), "".join(taken)
    except csv.Error as error:
        if _is_csv(separator):
            raise lines.error(
                f'a quoted cell does not end as it should ({error}). Within one, write " as ""',
                first,
            ) from None
        # Most programs write TSV with no quoting, so this quote is part of the text.
        lines.put_back(taken[1:])
        return taken[0].rstrip("\r\n").split(separator), taken[0]
