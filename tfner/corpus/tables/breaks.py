"""Where the sentences of a table with a token a row end."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from tfner.corpus.schemes import OUTSIDE
from tfner.corpus.source import CorpusFile
from tfner.corpus.tables.cells import Row, read_note
from tfner.corpus.tables.layout import LONG_SENTENCE, TableLayout
from tfner.corpus.tags import TaggedToken

MAX_ROWS = 10_000  # a longer run of rows is taken to lack its sentence breaks

_STOPS = {".", "!", "?", "。", "！", "？"}
_CLOSERS = {*_STOPS, ")", "”", "’", "''", "）", "」", "』"}

Notes = dict[str, str]  # from the comments above a sentence


def sentences(
    rows: Iterable[Row], layout: TableLayout, source: CorpusFile
) -> Iterator[tuple[list[TaggedToken], Notes]]:
    for (_, notes), run in groupby(_numbered(rows, layout), lambda row: row[:2]):
        tokens = (token for _, _, token in run)
        first = list(islice(tokens, MAX_ROWS + 1))
        if layout.marks_sentences and len(first) <= MAX_ROWS:
            yield first, notes
        else:
            yield from ((piece, notes) for piece in _cut(chain(first, tokens), source))


def _numbered(rows: Iterable[Row], layout: TableLayout) -> Iterator[tuple[int, Notes, TaggedToken]]:
    """Each token with the line where its sentence starts, and that sentence's notes."""
    start, notes, next_notes, is_closed = 0, Notes(), Notes(), True
    last_ids: dict[int, str] = {}
    for line, text, cells in rows:
        if not cells:
            is_closed = is_closed or not layout.ignores_empty_rows
            next_notes |= read_note(text)
            continue
        for place in layout.groups + layout.counters:
            if len(cells) > place and (cell := cells[place]):
                last, last_ids[place] = last_ids.get(place, ""), cell
                is_closed |= cell != last if place in layout.groups else _key(cell) <= _key(last)
        if is_closed:
            start, notes, next_notes, is_closed = line, next_notes, {}, False
        yield start, notes, TaggedToken(line, cells[layout.token], cells[layout.tag])


def _key(counter: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]{1,9}", counter)]


def _cut(rows: Iterable[TaggedToken], source: CorpusFile) -> Iterator[list[TaggedToken]]:
    """A run that lacks its breaks is cut after each stop, or else outside any entity."""
    piece, has_stopped = list[TaggedToken](), False
    for row in rows:
        is_due = (has_stopped and row.token not in _CLOSERS) or len(piece) >= LONG_SENTENCE
        if is_due and (piece[-1].tag in OUTSIDE or row.tag[:1] in tuple("OoBbSsUu")):
            source.notice(row.line, "sentence breaks are missing, so one is guessed here")
            yield piece
            piece, has_stopped = [], False
        if len(piece) == MAX_ROWS:
            raise source.error(row.line, "a sentence is too long. Put an empty line after each")
        piece.append(row)
        has_stopped = has_stopped or (row.token in _STOPS and row.tag in OUTSIDE)
    yield piece
