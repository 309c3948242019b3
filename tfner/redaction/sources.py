"""Cuts a file into segments, in the way that its format needs."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import PurePath

from tfner.documents.results import Problem, Text
from tfner.errors import TfnerError
from tfner.features.batching import batches_by_size
from tfner.inputs import tables
from tfner.inputs.lines import Lines
from tfner.redaction.detector import Excerpt
from tfner.redaction.segments import Segment, Slot
from tfner.redaction.syntax import is_json, json_keys
from tfner.redaction.tables import table_segments

_TABLES = (".csv", ".tsv", ".tab", ".psv")
_RECORDS = (".jsonl", ".ndjson")
_TREES = (".json", ".html", ".htm", ".xhtml", ".xml")
_SAMPLE = 100  # lines
_BLOCK = 20_000  # characters of plain text
_is_number = re.compile(r"[-+][-\d\s.()]*").fullmatch
_opens_tree = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*(?:[{\["]|$)|<(?:[!?]|(?i:html)))').match


def plain_segments(lines: Lines, columns: Sequence[str] = ()) -> Iterator[Segment]:
    """Of text, a table, JSON, JSON Lines or HTML."""
    sample = lines.peek(_SAMPLE)
    filled = [line for line in sample if line.strip()]
    suffix = PurePath(lines.name.removesuffix(".gz")).suffix.lower()
    first = filled[0] if filled and suffix not in _TABLES else ""
    if suffix in _RECORDS or (_opens_tree(first) and is_json(first)):
        return _keyed(_records(lines), columns, lines.name)
    if suffix in _TREES or _opens_tree(first):
        return _keyed(iter([lines.whole("Split it, or write JSON Lines")]), columns, lines.name)
    separator = (
        tables.column_separator(lines, columns) if columns else tables.find_separator(sample)
    )
    if columns or suffix in _TABLES or _is_table(filled, separator):
        return table_segments(lines, separator, columns)
    return (Slot(Excerpt(block)) for block in _blocks(lines))


def document_segments(
    texts: Iterable[Text], columns: Sequence[str], on_error: Callable[[Problem], None]
) -> Iterator[Segment]:
    """As plain text. If there are several pages, sheets or attachments, a line names each.

    A part that lacks the `columns` may change anywhere, but some part must have them.
    """
    texts = iter(texts)
    first = list(islice(texts, 2))
    errors: list[TfnerError] = []
    has_columns = False
    for text in chain(first, texts):
        if len(first) > 1:
            place = text.id.removeprefix(text.file).lstrip("#") or "text"
            yield Slot(Excerpt(place), "==> {} <==\n".format)
        try:
            try:
                yield from _part_segments(text, columns)
                has_columns = True
            except tables.NoSuchColumn as error:
                errors.append(error)
                yield from _part_segments(text, ())
        except TfnerError as error:  # a bad row ends its table, and no more
            on_error(Problem(text.file, str(error)))
        yield "\n" * (not text.rows and not text.text.endswith("\n")) + "\n" * (len(first) > 1)
    if errors and not has_columns:
        raise errors[0]


def _part_segments(text: Text, columns: Sequence[str]) -> Iterable[Segment]:
    if text.rows:
        table = io.StringIO()
        rows = ([c if _is_number(c) else tables.no_formula(c) for c in row] for row in text.rows)
        csv.writer(table, lineterminator="\n").writerows(rows)
        return table_segments(_lines(table.getvalue(), text.id), ",", columns)
    if text.id.lower().removesuffix(".gz").endswith((*_TABLES, *_RECORDS, ".json")):
        return plain_segments(_lines(text.text, text.id), columns)
    if columns:
        raise tables.NoSuchColumn(f"{text.id}: it is no table, so it has no column {columns[0]!r}")
    return [Slot(Excerpt(text.text))]


def _lines(text: str, name: str) -> Lines:
    return Lines(io.BytesIO(text.encode(errors="replace")), name)


def _is_table(sample: list[str], separator: str) -> bool:
    """Prose has a space after its commas, or a line end."""
    if len(sample) < 2 or re.search(
        rf"\A\s|{re.escape(separator)}\s|[^\t,;|]{{80}}", sample[0].rstrip()
    ):
        return False
    widths = {len(tables.split_line(line, separator)) for line in sample if '"' not in line}
    header = tables.split_line(sample[0], separator)
    return widths <= {len(header)} and sum(map(bool, header)) > 1


def _blocks(lines: Iterable[str]) -> Iterator[str]:
    """Each ends at a blank line, unless there is none near."""
    runs = (run for _, run in groupby(lines, str.isspace))
    paragraphs = ("".join(own) for run in runs for own in batches_by_size(run, len, _BLOCK))
    return map("".join, batches_by_size(paragraphs, len, _BLOCK))


def _records(lines: Lines) -> Iterator[str]:
    """A log may have prose between its records, whose lines must be read together."""
    return chain.from_iterable(
        run if is_one else _blocks(run) for is_one, run in groupby(lines, is_json)
    )


def _keyed(texts: Iterator[str], keys: Sequence[str], name: str) -> Iterator[Segment]:
    """A misspelt key would leave its values readable, so the first records must have each."""
    first = list(islice(texts, 1000 if keys else 0))
    present = set[str]().union(*map(json_keys, filter(is_json, first)))
    if first and (missing := [key for key in keys if tables.column_key(key) not in present]):
        raise tables.NoSuchColumn.among(sorted(present), missing[0], name)
    return (Slot(Excerpt(text, keys=keys)) for text in chain(first, texts))
