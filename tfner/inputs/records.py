"""The documents of a stream, each with its id: its lines, or one column of its table."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import dropwhile, islice
from typing import Any

from tfner.errors import TfnerError
from tfner.inputs.lines import Lines
from tfner.inputs.tables import (
    MOST_TITLE_ROWS,
    column_key,
    find_header,
    find_separator,
    is_within_table,
    read_rows,
    split_line,
)

TextAndId = tuple[str, str | None]  # a text and its id, if it has one
_Error = Callable[[str], TfnerError]  # it adds the file and the place to a message


def line_records(lines: Lines) -> Iterator[TextAndId]:
    return ((line.rstrip("\r\n"), None) for line in lines)


def column_records(lines: Lines, column: str, id_column: str | None) -> Iterator[TextAndId]:
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        return iter(())
    lines.put_back([first])
    if first.strip() == "[" or first.lstrip().startswith("[{"):
        raise lines.error("this is a JSON array. Write JSON Lines: an object a line", 1)
    is_json = first.lstrip().startswith("{") or lines.name.endswith((".jsonl", ".ndjson"))
    return (_json_records if is_json else _table_records)(lines, column, id_column)


def sheet_records(
    rows: Iterable[list[str]], name: str, column: str, id_column: str | None
) -> Iterator[TextAndId]:
    """As for CSV. It raises at once if the sheet lacks a column."""

    def error(problem: str) -> TfnerError:
        return TfnerError(f"{name}: {problem}")

    filled = dropwhile(lambda row: not any(row), rows)
    above: list[list[str]] = []
    for row in islice(filled, MOST_TITLE_ROWS):
        if column_key(column) in map(column_key, row) and not is_within_table(row, above):
            return _cells(filled, row, column, id_column, error)
        above.append(row)
    raise _no_such_column(error, column, max(above, key=lambda r: sum(map(bool, r)), default=[]))


def _table_records(lines: Lines, column: str, id_column: str | None) -> Iterator[TextAndId]:
    header = find_header(lines, lambda keys: column_key(column) in keys)
    if not header:
        first = next(lines)
        raise _no_such_column(lines.error, column, split_line(first, find_separator([first])))
    rows = read_rows(lines, header.separator, len(header.names))
    return _cells(rows, header.names, column, id_column, lines.error)


def _cells(
    rows: Iterable[list[str]], names: list[str], column: str, id_column: str | None, error: _Error
) -> Iterator[TextAndId]:
    text = _place(error, column, names)
    identifier = None if id_column is None else _place(error, id_column, names)
    return (
        (row[text], None if identifier is None else row[identifier].strip())
        for row in rows
        # The header comes again where tables were joined end to end.
        if any(map(str.strip, row)) and not (row == names and len(row) > 1)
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
    value = record[key if key in record else [*record][_place(lines.error, key, [*record])]]
    if value is None or isinstance(value, str):
        return value or ""
    raise lines.error(f"{key!r} holds a {type(value).__name__}, not a string")


def _place(error: _Error, wanted: str, names: Sequence[str]) -> int:
    places = [place for place, name in enumerate(names) if name == wanted] or [
        place for place, name in enumerate(names) if column_key(name) == column_key(wanted)
    ]
    if len(places) > 1:
        raise error(f"{len(places)} columns are named {wanted!r}. Rename all but one")
    if not places:
        raise _no_such_column(error, wanted, names)
    return places[0]


def _no_such_column(error: _Error, wanted: str, names: Sequence[str]) -> TfnerError:
    listed = ", ".join(repr(name[:40]) for name in names[:30])
    return error(f"there is no column {wanted!r}. This line has {listed or 'none'}")
