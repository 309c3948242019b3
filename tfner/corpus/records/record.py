"""One record of a JSON or Parquet file, and what its shapes share."""

from typing import Any, NamedTuple

from tfner.corpus.counting import Mark
from tfner.corpus.offsets import OffsetReader
from tfner.corpus.schemes import OUTSIDE, is_tag
from tfner.corpus.source import Source
from tfner.errors import TfnerError

SPAN_KEYS = ("spans", "entities", "label", "labels", "ents", "ner")
TAG_KEYS = ("ner_tags", "tags", "labels", "ner", "label")
_LABEL_KEYS = ("label", "labels", "type", "entity", "entity_group", "tag")
# Words, their other layers, and a model's guesses are not the entities.
_OTHER_KEYS = {"tokens", "words", "chunk_tags", "predictions", "drafts", "relations"}


class Record(NamedTuple):
    fields: dict[str, Any]  # the keys are in lower case
    line: int
    offsets: OffsetReader
    source: Source
    text_keys: set[str]  # where the file's earlier records had their text, if not in "text"

    @property
    def genre(self) -> str:
        genre = self.fields.get("genre")
        return genre if isinstance(genre, str) else ""


class Skipped(Exception):
    """The record is no part of the corpus, for the reason given."""


def is_list_of(value: Any, kinds: type | tuple[type, ...]) -> bool:
    return isinstance(value, list) and all(isinstance(item, kinds) for item in value)


def whole(value: Any) -> Any:
    """pandas writes whole numbers as floats, and a file made from a CSV may quote them."""
    if isinstance(value, str):
        return int(value) if value.isdecimal() and len(value) < 10 else value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def read_mark(item: Any) -> Mark:
    quoted = None
    if isinstance(item, dict):
        item = {key.lower().removesuffix("_offset"): value for key, value in item.items()}
        quoted = item.get("text")
        label = next((item[key] for key in _LABEL_KEYS if key in item), None)
        item = [item.get("start"), item.get("end"), label]
    match item:
        case [start, end, str(label)] if label.strip():
            start, end = whole(start), whole(end)
            if type(start) is type(end) is int:
                return Mark(start, end, label, quoted if isinstance(quoted, str) else None)
    raise TfnerError(f"a span needs whole numbers for start and end, and a label: {item!s:.80}")


def key_with_entities(fields: dict[str, Any]) -> str | None:
    """The first key that holds what look like spans or tags."""
    return next((k for k, v in fields.items() if k not in _OTHER_KEYS and _has_entities(v)), None)


def _has_entities(value: Any, depth: int = 4) -> bool:
    if isinstance(value, dict):
        if value.get("answer") in ("reject", "ignore") or value.get("was_cancelled"):
            return False
        keys = {key.lower() for key in value}
        has_start = any(key.startswith(("start", "begin", "offset")) for key in keys)
        if has_start and not keys.isdisjoint(_LABEL_KEYS):
            return True
        value = list(value.values())
    elif is_list_of(value, str):
        return all(map(is_tag, value)) and any(tag not in OUTSIDE for tag in value)
    elif not isinstance(value, list):
        return False
    elif sorted(type(item).__name__ for item in value[:4]) == ["int", "int", "str"]:
        return True
    return depth > 0 and any(_has_entities(item, depth - 1) for item in value)
