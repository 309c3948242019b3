"""The documents of a stream, each with its id: its lines, or one column of its table."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from tfner.errors import TfnerError
from tfner.inputs.lines import Lines
from tfner.inputs.tables import column_key, find_header, find_separator, read_rows, split_line

# A text and its id, if it has one. None stands for a row that holds no document.
Record = tuple[str, str | None] | None


def line_records(lines: Lines) -> Iterator[Record]:
    return ((line.rstrip("\r\n"), None) for line in lines)


def column_records(lines: Lines, column: str, id_column: str | None) -> Iterator[Record]:
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        return iter(())
    lines.put_back([first])
    if first.startswith(("PK\x03\x04", "PAR1")):
        raise TfnerError(f"{lines.name} is not text. Save it as CSV")
    if first.strip() == "[" or first.lstrip().startswith("[{"):
        raise lines.error("this is a JSON array. Write JSON Lines: an object a line", 1)
    is_json = first.lstrip().startswith("{") or lines.name.endswith((".jsonl", ".ndjson"))
    return (_json_records if is_json else _table_records)(lines, column, id_column)


def json_keys(line: str) -> list[str]:
    """The keys that hold strings, if the line is a JSON object."""
    try:
        record = json.loads(line) if line.startswith("{") else {}
    except (ValueError, RecursionError):
        return []
    return [key for key, value in record.items() if isinstance(value, str)]


def _table_records(lines: Lines, column: str, id_column: str | None) -> Iterator[Record]:
    header = find_header(lines, lambda keys: column_key(column) in keys)
    if not header:
        first = next(lines)
        names = split_line(first, find_separator([first]))
        raise _no_such_column(lines, column, names)
    text = _place(lines, column, header.names)
    identifier = None if id_column is None else _place(lines, id_column, header.names)
    for row in read_rows(lines, header.separator, len(header.names)):
        if not row or (row == header.names and len(row) > 1):  # tables joined end to end
            yield None
        else:
            yield row[text], None if identifier is None else row[identifier].strip()


def _json_records(lines: Lines, column: str, id_column: str | None) -> Iterator[Record]:
    for line in lines:
        if not line.strip():
            yield None
            continue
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
    value = record[key if key in record else [*record][_place(lines, key, [*record])]]
    if value is None or isinstance(value, str):
        return value or ""
    raise lines.error(f"{key!r} holds a {type(value).__name__}, not a string")


def _place(lines: Lines, wanted: str, names: Sequence[str]) -> int:
    places = [place for place, name in enumerate(names) if name == wanted] or [
        place for place, name in enumerate(names) if column_key(name) == column_key(wanted)
    ]
    if len(places) > 1:
        raise lines.error(f"{len(places)} columns are named {wanted!r}. Rename all but one")
    if not places:
        raise _no_such_column(lines, wanted, names)
    return places[0]


def _no_such_column(lines: Lines, wanted: str, names: Sequence[str]) -> TfnerError:
    listed = ", ".join(repr(name[:40]) for name in names[:30])
    return lines.error(f"there is no column {wanted!r}. This line has {listed or 'none'}")
