"""CSV and TSV as spreadsheets save them. The header tells the separator."""

import csv
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from tfner.inputs.lines import MAX_DOCUMENT_SIZE, Lines

SEPARATORS = (",", "\t", ";", "|")
_ONE_COLUMN = "\x1f"  # as a separator, it splits nothing
_MOST_TITLE_LINES = 30


class Header(NamedTuple):
    names: list[str]
    separator: str


def column_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def split_line(line: str, separator: str) -> list[str]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_SIZE))
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def find_header(lines: Lines, is_header: Callable[[list[str]], bool]) -> Header | None:
    """Reads past any title and the header. If there is no header, it leaves every line unread."""
    seen = []
    for line in islice(lines, _MOST_TITLE_LINES):
        seen.append(line)
        readings = (Header(split_line(line, separator), separator) for separator in SEPARATORS)
        headers = [header for header in readings if is_header(list(map(column_key, header.names)))]
        if headers:
            header = max(headers, key=lambda header: len(header.names))
            if _is_within_table(header, seen[:-1]):
                break
            return header if len(header.names) > 1 else header._replace(separator=_ONE_COLUMN)
    lines.put_back(seen)
    return None


def _is_within_table(header: Header, above: list[str]) -> bool:
    """Whether a row as full lies just above, so that this is a row of values that looks alike."""
    widths = (sum(map(bool, split_line(line, header.separator))) for line in reversed(above))
    return any(width >= sum(map(bool, header.names)) > 1 for width in takewhile(bool, widths))


def read_rows(lines: Lines, separator: str, width: int) -> Iterator[list[str]]:
    """Each row has `width` cells, or none if it is empty."""
    while (row := _read_row(lines, separator)) is not None:
        if any(map(str.strip, row[width:])):
            raise lines.error(
                f"the row has {len(row)} cells, not {width}. "
                f"Put quotes around any cell that holds {separator!r}"
            )
        yield (row + [""] * width)[:width] if any(map(str.strip, row)) else []


def _read_row(lines: Lines, separator: str) -> list[str] | None:
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    first = lines.number + 1
    is_csv = separator not in ("\t", _ONE_COLUMN)
    reader = csv.reader(taking(), delimiter=separator, strict=True, skipinitialspace=is_csv)
    try:
        return next(reader, None)
    except csv.Error as error:
        if is_csv:
            raise lines.error(
                f'a quoted cell does not end as it should ({error}). Within one, write " as ""',
                first,
            ) from None
        # Most programs write TSV with no quoting, so this quote is part of the text.
        lines.put_back(taken[1:])
        return taken[0].rstrip("\r\n").split(separator)
