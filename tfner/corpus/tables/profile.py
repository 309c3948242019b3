"""What the cells of one column look like, over a table's first rows."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tfner.corpus.tables.cells import Row

MOST_COLUMNS = 100  # that are looked at
_is_id = re.compile(r"[A-Za-z_]{0,10}[0-9]{1,9}([-._:][a-z]?[0-9]{1,9}){0,4}").fullmatch


def numbers(cell: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]{1,9}", cell)]


def column(rows: Sequence[Row], place: int) -> list[str]:
    return [row.cells[place] for row in rows if len(row.cells) > place]


def neighbours(rows: Sequence[Row], place: int) -> list[tuple[str, str]]:
    """The column's cells in each two rows that have no empty one between them."""
    return [
        (first.cells[place], second.cells[place])
        for first, second in pairwise(rows)
        if len(first.cells) > place < len(second.cells)
    ]


def repeats(rows: Sequence[Row], place: int) -> bool:
    """Whether a cell mostly repeats the one above, or is left empty to say so."""
    steps = neighbours(rows, place)
    return bool(steps) and 2 * sum(below in (above, "") for above, below in steps) >= len(steps)


def holds_ids(rows: Sequence[Row], place: int) -> bool:
    return all(map(_is_id, column(rows, place)))
