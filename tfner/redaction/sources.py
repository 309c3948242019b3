"""Cuts a file into segments, in the way that its format needs."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import PurePath

from tfner.documents.results import Text
from tfner.errors import TfnerError
from tfner.inputs.lines import MAX_DOCUMENT_SIZE, OVER_THE_LIMIT
from tfner.inputs.tables import column_key, find_separator, no_formula, split_line
from tfner.redaction.detector import Excerpt
from tfner.redaction.segments import Segment, Slot
from tfner.redaction.syntax import is_json, json_keys
from tfner.redaction.tables import CopiedLines, NoSuchColumn, table_segments

_TABLES = (".csv", ".tsv", ".tab", ".psv")
_RECORDS = (".jsonl", ".ndjson")
_TREES = (".json", ".html", ".htm", ".xhtml", ".xml")
_SAMPLE = 100  # lines
_BLOCK = 20_000  # characters of plain text, which go on to the next blank line if that is near
_is_number = re.compile(r"[-+][-\d\s.()]*").fullmatch
_opens_tree = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:[{\["]|$)|<(?:[!?]|(?i:html)))').match


def plain_segments(lines: CopiedLines, columns: Sequence[str] = ()) -> Iterator[Segment]:
    """Of text, a table, JSON, JSON Lines or HTML."""
    sample = lines.peek(_SAMPLE)
    filled = [line for line in sample if line.strip()]
    suffix = PurePath(lines.name.removesuffix(".gz")).suffix.lower()
    first = filled[0] if filled and suffix not in _TABLES else ""
    if suffix in _RECORDS or (_opens_tree(first) and is_json(first)):
        return _keyed((lines.take() for _ in lines), columns, lines.name)
    if suffix in _TREES or _opens_tree(first):
        return _keyed(_blocks(lines, MAX_DOCUMENT_SIZE), columns, lines.name)
    separator = find_separator(sample)
    if columns or suffix in _TABLES or _is_table(filled, separator):
        return table_segments(lines, separator, columns)
    return (Slot(Excerpt(block)) for block in _blocks(lines, _BLOCK))


def document_segments(texts: Iterable[Text], columns: Sequence[str]) -> Iterator[Segment]:
    """As plain text. If there are several pages, sheets or attachments, a line names each.

    A part that lacks the `columns` may change anywhere, but some part must have them.
    """
    texts = iter(texts)
    first = list(islice(texts, 2))
    errors: list[TfnerError] = []
    has_columns = not first
    for text in chain(first, texts):
        if len(first) > 1:
            place = text.id.removeprefix(text.file).lstrip("#") or "text"
            yield Slot(Excerpt(place), "==> {} <==\n".format)
        try:
            segments = _part_segments(text, columns)
            has_columns = True
        except NoSuchColumn as error:
            errors.append(error)
            segments = _part_segments(text, ())
        yield from segments
        yield "\n" * (not text.rows and not text.text.endswith("\n")) + "\n" * (len(first) > 1)
    if not has_columns:
        raise errors[0]


def _part_segments(text: Text, columns: Sequence[str]) -> Iterable[Segment]:
    if text.rows:
        table = io.StringIO()
        rows = ([own if _is_number(own) else no_formula(own) for own in row] for row in text.rows)
        csv.writer(table, lineterminator="\n").writerows(rows)
        return table_segments(_lines(table.getvalue(), text.id), ",", columns)
    if text.id.lower().removesuffix(".gz").endswith((*_TABLES, *_RECORDS, ".json")):
        return plain_segments(_lines(text.text, text.id), columns)
    if columns:
        raise NoSuchColumn(f"{text.id}: it is not a table, so it has no column {columns[0]!r}")
    return [Slot(Excerpt(text.text))]


def _lines(text: str, name: str) -> CopiedLines:
    return CopiedLines(io.BytesIO(text.encode(errors="replace")), name)


def _is_table(sample: list[str], separator: str) -> bool:
    """Prose has a space after its commas."""
    if len(sample) < 2 or re.search(
        rf"\A\s|{re.escape(separator)}\s|[^\t,;|]{{80}}", sample[0].rstrip()
    ):
        return False
    widths = {len(split_line(line, separator)) for line in sample if '"' not in line}
    return widths <= {width := len(split_line(sample[0], separator))} and width > 1


def _blocks(lines: CopiedLines, size: int) -> Iterator[str]:
    held = 0
    for line in lines:
        held += len(line)
        if held > MAX_DOCUMENT_SIZE:
            raise TfnerError(f"{lines.name} is {OVER_THE_LIMIT}. Split it, or write JSON Lines")
        if held > 2 * size or (held > size and line.isspace()):
            yield lines.take()
            held = 0
    yield lines.take()


def _keyed(texts: Iterator[str], keys: Sequence[str], name: str) -> Iterator[Segment]:
    """A misspelt key would leave its values readable, so the first records must have each."""
    first = list(islice(texts, 1000 if keys else 0))
    present = set[str]().union(*map(json_keys, filter(is_json, first)))
    if first and (missing := [key for key in keys if column_key(key) not in present]):
        listed = ", ".join(repr(key[:40]) for key in sorted(present)[:30]) or "none"
        raise NoSuchColumn(f"{name}: there is no key {missing[0]!r}. It has {listed}")
    return (Slot(Excerpt(text, keys=keys)) for text in chain(first, texts))
