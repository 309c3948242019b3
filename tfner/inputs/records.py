"""The documents of a stream, each with its id: its lines, or one column of its table."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import Any

from tfner.errors import TfnerError
from tfner.inputs import tables
from tfner.inputs.lines import Lines

TextAndId = tuple[str, str | None]  # a text and its id, if it has one


def column_records(lines: Lines, column: str, id_column: str | None) -> Iterator[TextAndId]:
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        return iter(())
    lines.put_back([first])
    if first.strip() == "[" or first.lstrip().startswith("[{"):
        raise lines.error("this is a JSON array. Write JSON Lines: an object a line", 1)
    if first.lstrip().startswith("{") or lines.name.endswith((".jsonl", ".ndjson")):
        return _json_records(lines, column, id_column)
    separator = tables.column_separator(lines, [column])
    *_, names = tables.read_to_header(tables.parse_rows(lines, separator), [column], lines.name)
    rows = tables.read_rows(lines, separator, len(names))
    return _cells(rows, names, column, id_column, lines.place())


def sheet_records(
    rows: Iterable[list[str]], name: str, column: str, id_column: str | None
) -> Iterator[TextAndId]:
    """As for CSV. It raises at once if the sheet lacks a column."""
    filled = dropwhile(lambda row: not any(row), rows)
    *_, names = tables.read_to_header(filled, [column], name)
    return _cells(filled, names, column, id_column, name)


def _cells(
    rows: Iterable[list[str]], names: list[str], column: str, id_column: str | None, place: str
) -> Iterator[TextAndId]:
    text = _index(names, column, place)
    identifier = None if id_column is None else _index(names, id_column, place)
    return (
        (row[text], None if identifier is None else row[identifier].strip())
        for row in tables.filled_rows(rows, names)
    )


def _json_records(lines: Lines, column: str, id_column: str | None) -> Iterator[TextAndId]:
    for line in filter(str.strip, lines):
        try:
            # A number keeps its own digits, since it may be an id.
            record = json.loads(line, parse_int=str, parse_float=str)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too deep")
            raise lines.error(f"not JSON ({reason}). JSON Lines has an object a line") from None
        if not isinstance(record, dict):
            raise lines.error("not a JSON object")
        text = _value(lines, record, column)
        yield text, None if id_column is None else _value(lines, record, id_column)


def _value(lines: Lines, record: dict[str, Any], key: str) -> str:
    value = record[key if key in record else [*record][_index([*record], key, lines.place())]]
    if value is None or isinstance(value, str):
        return value or ""
    raise lines.error(f"{key!r} holds a {type(value).__name__}, not a string")


def _index(names: Sequence[str], wanted: str, place: str) -> int:
    found = [n for n, name in enumerate(names) if name == wanted] or [
        n for n, name in enumerate(names) if tables.column_key(name) == tables.column_key(wanted)
    ]
    if len(found) > 1:
        raise TfnerError(f"{place}: {len(found)} columns are named {wanted!r}. Rename all but one")
    if not found:
        raise tables.NoSuchColumn.among(names, wanted, place)
    return found[0]
