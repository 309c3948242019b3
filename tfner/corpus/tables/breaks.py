"""Where the sentences of a table with a token a row end."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tfner.corpus.limits import MAX_TOKENIZED_CHARACTERS
from tfner.corpus.schemes import OUTSIDE
from tfner.corpus.source import Source
from tfner.corpus.tables.cells import Row, read_note
from tfner.corpus.tables.layout import Layout
from tfner.corpus.tags import TaggedToken

MAX_ROWS = 10_000  # a longer run of rows is taken to lack its sentence breaks
LONG_SENTENCE = 250

_STOPS = {".", "!", "?", "。", "！", "？"}
_CLOSERS = {*_STOPS, ")", "”", "’", "''", "）", "」", "』"}


@dataclass
class Run:
    """The rows between two breaks, with the notes from the comments above them."""

    notes: dict[str, str] = field(default_factory=dict)
    tokens: list[TaggedToken] = field(default_factory=list)
    characters: int = 0
    is_closed: bool = False
    lacks_breaks: bool = False


def sentences(rows: Iterable[Row], layout: Layout, source: Source) -> Iterator[Run]:
    run, notes = Run(), dict[str, str]()
    last_ids: dict[int, str] = {}
    has_breaks = False
    for line, text, cells in rows:
        if not cells:
            run.is_closed = run.is_closed or layout.breaks_at_empty_rows
            notes |= {k: v for k, v in read_note(text).items() if k in ("text", "genre")}
            continue
        if _has_new_id(cells, layout, last_ids) or run.is_closed or not run.tokens:
            has_breaks = has_breaks or bool(run.tokens)
            yield from _pieces(run, source)
            run, notes = Run(notes), {}
        run.tokens.append(TaggedToken(line, cells[layout.token], cells[layout.tag]))
        run.characters += len(cells[layout.token])
        if len(run.tokens) > MAX_ROWS or run.characters > MAX_TOKENIZED_CHARACTERS:
            run.lacks_breaks = True
            *pieces, run = _pieces(run, source)
            if not pieces:
                raise source.error(line, "a sentence is too long. Put an empty line after each")
            yield from pieces
    # A file that is a single run of rows holds one sentence only if something in it says so.
    is_marked = layout.counters or (run.is_closed and len(run.tokens) <= LONG_SENTENCE)
    is_one = "text" in run.notes or (is_marked and not layout.header.line)
    run.lacks_breaks = run.lacks_breaks or not (has_breaks or is_one)
    yield from _pieces(run, source)


def _has_new_id(cells: list[str], layout: Layout, last_ids: dict[int, str]) -> bool:
    is_new = False
    for place in layout.groups + layout.counters:
        if len(cells) > place and (cell := cells[place]):
            last, last_ids[place] = last_ids.get(place, ""), cell
            is_new |= cell != last if place in layout.groups else _numbers(cell) <= _numbers(last)
    return is_new


def _numbers(cell: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]{1,9}", cell)]


def _pieces(run: Run, source: Source) -> Iterator[Run]:
    """A run that lacks its breaks is cut after each stop, or else outside any entity."""
    rows, start, has_stopped = run.tokens, 0, False
    for index, row in enumerate(rows if run.lacks_breaks else ()):
        is_due = (has_stopped and row.token not in _CLOSERS) or index - start >= LONG_SENTENCE
        if is_due and (rows[index - 1].tag in OUTSIDE or row.tag[:1] in tuple("OoBbSsUu")):
            source.notice(row.line, "sentence breaks are missing, so one is guessed here")
            yield Run(run.notes, rows[start:index])
            start, has_stopped = index, False
        has_stopped = has_stopped or (row.token in _STOPS and row.tag in OUTSIDE)
    if rest := rows[start:]:
        yield Run(run.notes, rest, sum(len(row.token) for row in rest), False, run.lacks_breaks)
