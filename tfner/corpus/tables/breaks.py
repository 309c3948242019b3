"""Where the sentences of a table end."""

from collections.abc import Iterator

from tfner.corpus.schemes import OUTSIDE
from tfner.corpus.tables.layout import Layout
from tfner.corpus.tables.profile import numbers
from tfner.corpus.tags import TaggedToken

_STOPS = {".", "!", "?", "。", "！", "？"}
_CLOSERS = {*_STOPS, ")", "”", "’", "''", "）", "」", "』"}
_LONGEST_GUESS = 250


class IdTracker:
    """Follows the columns that number documents, sentences or tokens."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._last: dict[int, str] = {}

    def starts_sentence(self, cells: list[str]) -> bool:
        starts = False
        for place in self._layout.groups + self._layout.counters:
            if len(cells) > place and (own := cells[place]):
                last = self._last.get(place, "")
                is_group = place in self._layout.groups
                starts |= own != last if is_group else numbers(own) <= numbers(last)
                self._last[place] = own
        return starts


def split_at_stops(rows: list[TaggedToken]) -> Iterator[list[TaggedToken]]:
    """For a table that marks no sentences. A long run with no stop is cut outside any entity."""
    start = 0
    has_stopped = False
    for index, row in enumerate(rows):
        is_due = (has_stopped and row.token not in _CLOSERS) or index - start >= _LONGEST_GUESS
        if is_due and (rows[index - 1].tag in OUTSIDE or row.tag[:1] in ("O", "o", "B", "b")):
            yield rows[start:index]
            start, has_stopped = index, False
        has_stopped = has_stopped or (row.token in _STOPS and row.tag in OUTSIDE)
    yield rows[start:]
