"""A table's cells, each under its column's heading. All that does not change is copied as it is."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from tfner.inputs import tables
from tfner.inputs.lines import Lines
from tfner.redaction.detector import Excerpt
from tfner.redaction.recognisers.columns import count_labels
from tfner.redaction.segments import Segment, Slot

_LONGEST_HEADING = 60


def table_segments(lines: Lines, separator: str, columns: Sequence[str]) -> Iterator[Segment]:
    """With no `columns`, every cell may change. It raises at once if one of them is missing."""
    rows = ((*row, lines.place()) for row in tables.split_rows(lines, separator))
    top = list(islice(rows, tables.MOST_TITLE_ROWS))
    wanted, first = set(map(tables.column_key, columns)), [row[0] for row in top]
    if wanted and any(map(any, first)):
        place = len(tables.read_to_header(first, columns, lines.name)) - 1
    else:
        place = _likeliest_header(first)
    header = first[place] if first else []
    headings = [" ".join(name.replace("_", " ").split())[:_LONGEST_HEADING] for name in header]
    chosen = {n for n, name in enumerate(header) if tables.column_key(name) in wanted}

    def segments() -> Iterator[Segment]:
        for number, (cells, written, line) in enumerate(chain(top, rows)):
            is_body = number > place and cells != header
            if wanted and is_body:
                tables.check_width(cells, len(header), separator, line)
            for column, (between, cell, is_quoted) in enumerate(_cells(cells, written)):
                yield between
                write = partial(_written, cell, is_quoted, separator)
                if any(map(str.isalnum, cell)) and (not wanted or (is_body and column in chosen)):
                    heading = headings[column] if is_body and column < len(header) else ""
                    yield Slot(Excerpt(cell, heading), write)
                else:
                    yield write(cell)

    return segments()


def _likeliest_header(rows: list[list[str]]) -> int:
    """Titles and the headings of groups may stand above it, and may be as wide."""
    widths = [len(set(row) - {""}) for row in rows]
    wide = (place for place, width in enumerate(widths) if 2 * width > max(widths))
    return max(wide, key=lambda place: count_labels(rows[place]), default=0)


def _cells(cells: list[str], written: str) -> Iterator[tuple[str, str, bool]]:
    """Each cell, after what stands before it, and whether it has quotes. Then the row's end."""
    done = 0
    for number, cell in enumerate(cells):
        start = done + bool(number)
        if not cell.startswith(" "):
            while written.startswith(" ", start):
                start += 1
        elif not written.startswith(cell, start):
            start = written.index(_quoted(cell), start)
        is_quoted = written.startswith(_quoted(cell), start)
        yield written[done:start], cell, is_quoted
        done = start + len(_quoted(cell) if is_quoted else cell)
    yield written[done:], "", False


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _written(old: str, is_quoted: bool, separator: str, new: str) -> str:
    gains = any(mark in new and mark not in old for mark in (separator, '"', "\n", "\r"))
    return _quoted(new) if is_quoted or gains else new
