"""Checks a TOML or JSON value against dataclasses, naming the key that is wrong."""

import dataclasses
import difflib
import math
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin

from tfner.errors import TfnerError

T = TypeVar("T")
_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def parse_table(kind: type[T], table: Any, place: str = "") -> T:
    if not isinstance(table, dict):
        raise TfnerError(f"{place or 'the top level'} must be a table of keys, not {table!r:.60}")
    prefix = f"{place}." if place else ""
    fields = {field.name: field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    values = {}
    for key, value in table.items():
        if key not in fields:
            close = difflib.get_close_matches(key.lower(), fields, 1)
            hint = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(fields)}"
            raise TfnerError(f"unknown key {prefix}{key}. {hint}")
        values[key] = _parse(fields[key].type, value, prefix + key)
        low, high = fields[key].metadata.get("range", (None, None))
        if low is not None and not low <= value <= high:
            limits = f"at least {low}" if math.isinf(high) else f"from {low} to {high}"
            raise TfnerError(f"{prefix}{key} must be {limits}, not {value}")
    for name, field in fields.items():
        if name not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise TfnerError(f"{prefix}{name} is missing")
    return kind(**values)


def _parse(kind: Any, value: Any, place: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType and arguments[1] is NoneType:
        return None if value is None else _parse(arguments[0], value, place)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return parse_table(kind, value, place)
    if origin is Literal:
        valid, wanted = value in arguments, "one of " + ", ".join(arguments)
    elif origin is tuple:
        if isinstance(value, list | tuple):
            return tuple(_parse(arguments[0], v, f"{place}[{i}]") for i, v in enumerate(value))
        valid, wanted = False, "a list"
    elif origin is dict:
        valid, wanted = isinstance(value, dict), "a table of keys"
    elif kind is float:
        valid, wanted = type(value) in (int, float) and abs(value) < math.inf, _NAMES[kind]
    else:
        valid, wanted = type(value) is kind, _NAMES[kind]
    if not valid:
        raise TfnerError(f"{place} must be {wanted}, not {value!r:.60}")
    return value
