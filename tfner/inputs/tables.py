"""CSV and TSV as spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from tfner.inputs.lines import MAX_DOCUMENT_SIZE, Lines

SEPARATORS = ("\t", ",", ";", "|")
_ONE_COLUMN = "\x1f"  # as a separator, it splits nothing
MOST_TITLE_ROWS = 30
_is_formula = re.compile(r"[\t\r]|\s*[-+=@\uff0b\uff0d\uff1d\uff20]").match


class Header(NamedTuple):
    names: list[str]
    separator: str


def column_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def no_formula(cell: str) -> str:
    """A spreadsheet takes a cell that opens with an apostrophe for text."""
    return f"'{cell}" if _is_formula(cell) else cell


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_SIZE))
    return csv.reader(
        lines, delimiter=separator, strict=strict, skipinitialspace=_is_csv(separator)
    )


def _is_csv(separator: str) -> bool:
    return separator not in ("\t", _ONE_COLUMN)


def split_line(line: str, separator: str) -> list[str]:
    return next(_reader([line], separator), [])


def find_separator(sample: Sequence[str], fits: Callable[[list[str]], bool] | None = None) -> str:
    """The one that gives most rows of `sample` one width, and then the greatest width.

    Only rows that `fits` count, or else those of several cells. `csv.Sniffer` cannot be told what
    a row should hold, and is misled by titles, and by prose in the cells.
    """

    def agreement(separator: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            for row in _reader(sample, separator):
                widths[len(row)] += fits(row) if fits else len(row) > 1
        return max(((rows, width) for width, rows in widths.items() if rows), default=(0, 0))

    return max(SEPARATORS, key=agreement)


def find_header(lines: Lines, is_header: Callable[[list[str]], bool]) -> Header | None:
    """Reads past any title and the header. If there is no header, it leaves every line unread."""

    def fits(row: list[str]) -> bool:
        return is_header(list(map(column_key, row)))

    seen = []
    for line in islice(lines, MOST_TITLE_ROWS):
        seen.append(line)
        separator = find_separator([line], fits)
        if fits(names := split_line(line, separator)):
            if is_within_table(names, [split_line(above, separator) for above in seen[:-1]]):
                break
            return Header(names, separator if len(names) > 1 else _ONE_COLUMN)
    lines.put_back(seen)
    return None


def is_within_table(names: list[str], above: list[list[str]]) -> bool:
    """Whether a row as full lies just above, so that this is a row of values that looks alike."""
    widths = (sum(map(bool, row)) for row in reversed(above))
    return any(width >= sum(map(bool, names)) > 1 for width in takewhile(bool, widths))


def read_rows(lines: Lines, separator: str, width: int) -> Iterator[list[str]]:
    """Each row has `width` cells, or none if it is empty."""
    for row in split_rows(lines, separator, width):
        if any(map(str.strip, row[width:])):
            raise lines.error(
                f"the row has {len(row)} cells, not {width}. "
                f"Put quotes around any cell that holds {separator!r}"
            )
        yield (row + [""] * width)[:width] if any(map(str.strip, row)) else []


def split_rows(lines: Lines, separator: str, width: int = 0) -> Iterator[list[str]]:
    """Every row as it stands, however wide or empty. `width` is that of a header read before."""
    while (row := _read_row(lines, separator, width)) is not None:
        width = max(width, len(row))
        yield row


def _read_row(lines: Lines, separator: str, width: int) -> list[str] | None:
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
        return next(_reader(taking(), separator, strict=True), None)
    except csv.Error as error:
        if _is_csv(separator):
            raise lines.error(
                f'a quoted cell does not end as it should ({error}). Within one, write " as ""',
                first,
            ) from None
        # Most programs write TSV with no quoting, so this quote is part of the text.
        lines.put_back(taken[1:])
        return taken[0].rstrip("\r\n").split(separator)
