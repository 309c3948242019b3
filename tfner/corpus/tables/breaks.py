"""Where the sentences of a table end."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tfner.corpus.limits import MAX_TOKENIZED_CHARACTERS
from tfner.corpus.schemes import OUTSIDE
from tfner.corpus.source import Source
from tfner.corpus.tables.cells import Row
from tfner.corpus.tables.layout import Layout
from tfner.corpus.tables.profile import numbers
from tfner.corpus.tags import TaggedToken
from tfner.text.characters import normalize

MAX_ROWS = 10_000  # a longer run of rows is taken to lack its sentence breaks
LONG_SENTENCE = 250

_STOPS = {".", "!", "?", "。", "！", "？"}
_CLOSERS = {*_STOPS, ")", "”", "’", "''", "）", "」", "』"}

Notes = dict[str, str]


@dataclass
class _Run:
    """The rows since the last break that the file marks."""

    notes: Notes = field(default_factory=dict)
    tokens: list[TaggedToken] = field(default_factory=list)
    characters: int = 0
    is_closed: bool = False
    lacks_breaks: bool = False


def sentences(
    rows: Iterable[Row], layout: Layout, source: Source
) -> Iterator[tuple[list[TaggedToken], Notes]]:
    """Each with the notes from the comments above it."""
    ids = _IdTracker(layout)
    run = _Run()
    notes: Notes = {}
    has_breaks = False
    for line, cells, note in rows:
        if not cells:
            run.is_closed = run.is_closed or layout.breaks_at_empty_rows
            if note and note[0] in ("text", "genre"):
                notes[note[0]] = note[1]
            continue
        if ids.starts_sentence(cells) or run.is_closed or not run.tokens:
            has_breaks = has_breaks or bool(run.tokens)
            yield from ((piece, run.notes) for piece in _pieces(run, source))
            run, notes = _Run(notes), {}
        run.tokens.append(TaggedToken(line, cells[layout.token], cells[layout.tag]))
        run.characters += len(cells[layout.token])
        run.is_closed = ids.ends_sentence(cells)
        if len(run.tokens) > MAX_ROWS or run.characters > MAX_TOKENIZED_CHARACTERS:
            run.lacks_breaks = True
            *pieces, run.tokens = _pieces(run, source)
            if not pieces:
                raise source.error(line, "a sentence is too long. Put an empty line after each")
            run.characters = sum(len(row.token) for row in run.tokens)
            yield from ((piece, run.notes) for piece in pieces)
    run.lacks_breaks = run.lacks_breaks or not (has_breaks or _is_one_sentence(run, layout))
    yield from ((piece, run.notes) for piece in _pieces(run, source))


def _is_one_sentence(run: _Run, layout: Layout) -> bool:
    """A file that is a single run of rows holds one sentence only if something in it says so."""
    if "text" in run.notes or not layout.breaks_at_empty_rows:
        return True
    # Under a header, numbers may only count the rows, and a last empty row means little.
    is_short = len(run.tokens) <= LONG_SENTENCE
    return not layout.header and (bool(layout.counters) or (run.is_closed and is_short))


def _pieces(run: _Run, source: Source) -> list[list[TaggedToken]]:
    if not run.lacks_breaks:
        return [run.tokens]
    pieces = list(_split_at_stops(run.tokens))
    for piece in pieces[1:]:
        source.notice(piece[0].line, "sentence breaks are missing, so one is guessed here")
    return pieces


def _split_at_stops(rows: list[TaggedToken]) -> Iterator[list[TaggedToken]]:
    """A long run with no stop is cut outside any entity."""
    start = 0
    has_stopped = False
    for index, row in enumerate(rows):
        is_due = (has_stopped and row.token not in _CLOSERS) or index - start >= LONG_SENTENCE
        if is_due and (rows[index - 1].tag in OUTSIDE or row.tag[:1] in tuple("OoBbSsUu")):
            yield rows[start:index]
            start, has_stopped = index, False
        has_stopped = has_stopped or (row.token in _STOPS and row.tag in OUTSIDE)
    yield rows[start:]


class _IdTracker:
    """Follows the columns that mark off documents, sentences or tokens."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._last: dict[int, str] = {}
        self._misc = layout.header.index("misc") if "misc" in layout.header else -1

    def starts_sentence(self, cells: list[str]) -> bool:
        starts = False
        for place in self._layout.groups + self._layout.counters:
            if len(cells) > place and (cell := cells[place]):
                last = self._last.get(place, "")
                is_group = place in self._layout.groups
                starts |= cell != last if is_group else numbers(cell) <= numbers(last)
                self._last[place] = cell
        return starts

    def ends_sentence(self, cells: list[str]) -> bool:
        """The HIPE corpora mark each sentence's last token."""
        has_notes = len(cells) > max(self._misc, 2)
        return has_notes and "endofsentence" in normalize(cells[self._misc]).lower()
