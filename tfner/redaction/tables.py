"""A table's cells, each under its column's heading. All that does not change is copied as it is."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import IO

from tfner.errors import TfnerError
from tfner.inputs.lines import Lines
from tfner.inputs.tables import MOST_TITLE_ROWS, column_key, is_within_table, split_rows
from tfner.redaction.detector import Excerpt
from tfner.redaction.segments import Segment, Slot

_LONGEST_HEADING = 60


class NoSuchColumn(TfnerError):
    pass


class CopiedLines(Lines):
    """It keeps the lines that it gives, until they are taken."""

    def __init__(self, stream: IO[bytes], name: str, encoding: str = "utf-8") -> None:
        super().__init__(stream, name, encoding)
        self._given: dict[int, str] = {}
        self._taken = 0

    def __next__(self) -> str:
        line = super().__next__()
        self._given[self.number] = line
        return line

    def take(self) -> str:
        numbers, self._taken = range(self._taken + 1, self.number + 1), self.number
        return "".join(map(self._given.pop, numbers))


def table_segments(lines: CopiedLines, separator: str, columns: Sequence[str]) -> Iterator[Segment]:
    """With no `columns`, every cell may change. It raises at once if one of them is missing."""
    rows = ((cells, lines.take()) for cells in split_rows(lines, separator))
    top = list(islice(rows, MOST_TITLE_ROWS))
    wanted = set(map(column_key, columns))
    place = _header_place([cells for cells, _ in top], wanted, lines.name)
    header = top[place][0] if top else []
    headings = [" ".join(name.replace("_", " ").split())[:_LONGEST_HEADING] for name in header]
    chosen = {n for n, name in enumerate(header) if column_key(name) in wanted}

    def segments() -> Iterator[Segment]:
        for number, (cells, written) in enumerate(chain(top, rows)):
            is_body = number > place and cells != header
            if wanted and is_body and any(map(str.strip, cells[len(header) :])):
                raise TfnerError(
                    f"{lines.name}: row {number + 1} has {len(cells)} cells, not {len(header)}. "
                    f"Put quotes around any cell that holds {separator!r}"
                )
            for column, (between, cell, is_quoted) in enumerate(_cells(cells, written)):
                yield between
                write = partial(_written, cell, is_quoted, separator)
                if any(map(str.isalnum, cell)) and (not wanted or (is_body and column in chosen)):
                    heading = headings[column] if is_body and column < len(header) else ""
                    yield Slot(Excerpt(cell, heading), write)
                else:
                    yield write(cell)

    return segments()


def _header_place(rows: list[list[str]], wanted: set[str], name: str) -> int:
    """Titles may stand above the header."""
    filled = [sum(map(bool, row)) for row in rows]
    likeliest = next((n for n, count in enumerate(filled) if 2 * count > max(filled)), 0)
    if not (wanted and any(filled)):
        return likeliest
    for place, row in enumerate(rows):
        if wanted <= set(map(column_key, row)) and not is_within_table(row, rows[:place]):
            return place
    missing = sorted(wanted - set(map(column_key, rows[likeliest]))) or sorted(wanted)
    listed = ", ".join(repr(own[:40]) for own in rows[likeliest][:30])
    raise NoSuchColumn(f"{name}: there is no column {missing[0]!r}. Its header has {listed}")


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
