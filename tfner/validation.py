"""Typed records, read from TOML or JSON by msgspec, with errors in the user's terms."""

import difflib
import re
import sys
from typing import Annotated, Any, TypeVar

import msgspec

from tfner.errors import TfnerError

T = TypeVar("T")
Count = Annotated[int, msgspec.Meta(ge=0)]
Size = Annotated[int, msgspec.Meta(ge=1)]
Rate = Annotated[float, msgspec.Meta(ge=0, le=0.9)]
NonNegative = Annotated[float, msgspec.Meta(ge=0, le=sys.float_info.max)]
Positive = Annotated[float, msgspec.Meta(gt=0, le=sys.float_info.max)]


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Change one with `msgspec.structs.replace`."""


def parse(kind: type[T], value: object) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise TfnerError(_explain(str(error), kind)) from None


def _explain(message: str, kind: type) -> str:
    problem, _, place = message.partition(" - at `$")
    place = place.strip(".`")
    tables = (
        msgspec.json.schema(kind, schema_hook=lambda _: {"type": "object"})
        .get("$defs", {})
        .values()
    )
    keys: dict[str, Any] = {k: v for own in tables for k, v in own.get("properties", {}).items()}
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", problem):
        close = difflib.get_close_matches(unknown[1].lower(), keys.keys() - {unknown[1]}, 1)
        hint = f". Did you mean {close[0]}?" if close else ""
        return f"unknown key {f'{place}.{unknown[1]}'.lstrip('.')}{hint}"
    if choices := keys.get(place.rpartition(".")[2], {}).get("enum"):
        problem = f"it must be one of {', '.join(map(str, choices))}"
    return f"{place}: {problem}" if place else problem
