"""Which columns of a table number its documents, sentences or tokens."""

import re
from collections.abc import Sequence
from itertools import groupby

from tfner.corpus.tables.cells import Row
from tfner.corpus.tables.profile import (
    MOST_COLUMNS,
    column,
    holds_ids,
    neighbours,
    numbers,
    repeats,
)

_is_sentence_header = re.compile(r"sent(?!iment)|satz|phrase$|frase|oraci[oó]n|zin$|句").match
_is_group_header = re.compile(r"doc|file|article|para|tweet|text$").match
_is_layer_header = re.compile(r"tag|label|ner|pos(?!t)|lang|entity|chunk|head").search


def find_id_columns(
    rows: Sequence[Row], header: list[str], token: int, tag: int, width: int
) -> tuple[list[int], list[int]]:
    sentences = [place for place, name in enumerate(header) if _is_sentence_header(name)][:1]
    groups = sentences + [
        place
        for place, name in enumerate(header)
        if place not in (token, tag) and _is_group_header(name) and repeats(rows, place)
    ]
    counters: list[int] = []
    for place in () if sentences else range(token):
        if holds_ids(rows, place):
            steps = [(numbers(above), numbers(below)) for above, below in neighbours(rows, place)]
            is_group = sum(a == b for a, b in steps) > sum(a > b for a, b in steps)
            (groups if is_group else counters).append(place)
        elif place != tag and repeats(rows, place) and (not header or "id" in header[place]):
            groups.append(place)
    others = set(range(min(width, MOST_COLUMNS))) - {token, tag, *groups, *counters}
    if not _count_gaps(rows):
        groups += (place for place in sorted(others) if _numbers_texts(rows, header, place, token))
    return groups, counters


def _numbers_texts(rows: Sequence[Row], header: list[str], place: int, token: int) -> bool:
    """Whatever its name, a column does if it has runs of one value that never comes back."""
    if header and _is_layer_header(header[place]):
        return False
    runs = [cell for cell, _ in groupby(filter(None, column(rows, place)))]
    is_id = place < token or holds_ids(rows, place)
    return is_id and repeats(rows, place) and 1 < len(runs) == len(set(runs))


def _count_gaps(rows: Sequence[Row]) -> int:
    """The runs of empty rows that have cells above and below."""
    return max(sum(has_cells for has_cells, _ in groupby(bool(row.cells) for row in rows)) - 1, 0)


def _changes_without_empty_rows(rows: Sequence[Row], groups: list[int]) -> bool:
    """Whether ids part the sentences. If empty rows do, the ids may be those of documents."""
    filled = [row for row in rows if row.cells]

    def changes(among: Sequence[Row]) -> int:
        return sum(b not in (a, "") for place in groups for a, b in neighbours(among, place))

    return 2 * changes(rows) > changes(filled) and _count_gaps(rows) <= changes(rows)


def ids_part_sentences(rows: Sequence[Row], header: list[str], groups: list[int]) -> bool:
    """If so, an empty row parts nothing."""
    if not header:
        return _changes_without_empty_rows(rows, groups)
    named = [place for place in groups if _is_sentence_header(header[place])]
    ids = {cell for place in named for cell in column(rows, place) if cell}
    # Documents of one sentence each may all call it sentence 1.
    return len(ids) > 1 or (bool(ids) and _count_gaps(rows) <= 1)
