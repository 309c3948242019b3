"""The fields of one record of a JSON or Parquet file, and which of them holds its entities."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from tfner.corpus.counting import Mark
from tfner.corpus.schemes import is_tag
from tfner.errors import TfnerError

Fields = dict[str, Any]  # the keys are in lower case

SPAN_KEYS = ("spans", "entities", "label", "labels", "ents", "ner")
TAG_KEYS = ("ner_tags", "tags", "labels", "ner", "label")
TOKEN_KEYS = ("tokens", "words", "tokenized_text")
ID_KEY = "source_id"  # Label Studio would put its own number in the place of an "id"
_LABEL_KEYS = ("label", "labels", "type", "entity", "entity_group", "tag")
_QUOTE_KEYS = ("text", "word", "mention")
# Words, their other layers, and a model's guesses are not the entities.
_OTHER_KEYS = {*TOKEN_KEYS, "chunk_tags", "predictions", "drafts", "relations"}


def is_list_of(value: Any, kinds: type | tuple[type, ...]) -> bool:
    return isinstance(value, list) and all(isinstance(item, kinds) for item in value)


def is_turned_down(item: Any) -> bool:
    """Prodigy keeps the examples and the spans that its user rejected."""
    return isinstance(item, dict) and item.get("answer") in ("reject", "ignore")


def shaped(value: Any, shape: Any, name: str) -> Any:
    """Whole numbers may be floats, as pandas writes them, or quoted, as they come from a CSV."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        raise TfnerError(f"{name} cannot be {value!s:.80}: {error}") from None


def read_mark(item: Any) -> Mark:
    keys: Fields = {}
    if isinstance(item, dict):
        keys = {key.lower().removesuffix("_offset"): value for key, value in item.items()}
        label = next((keys[key] for key in _LABEL_KEYS if key in keys), None)
        # Label Studio has a list of labels.
        item = [keys.get("start"), keys.get("end"), *(label if type(label) is list else [label])]
    quoted = next((keys[key] for key in _QUOTE_KEYS if isinstance(keys.get(key), str)), None)
    score = keys["score"] if isinstance(keys.get("score"), int | float) else None
    start, end, label = shaped(item, tuple[int, int, str], "a span's start, end and label")
    return Mark(start, end, label, quoted, score)


def get_id(fields: Fields) -> str | int | None:
    name = fields.get(ID_KEY, fields.get("id"))
    return name if isinstance(name, str | int) else None


def get_tokens(fields: Fields, roles: Mapping[str, str]) -> Any:
    keys = (roles.get("token", ""), *TOKEN_KEYS, "text")
    return next((fields[key] for key in keys if isinstance(fields.get(key), list)), None)


def entity_key(fields: Fields, roles: Mapping[str, str]) -> str:
    """Empty if the record has none."""
    if chosen := roles.get("spans") or roles.get("tag") or _key_of_corrections(fields):
        return chosen
    listed = [key for key in SPAN_KEYS if is_list_of(fields.get(key), (dict, list))]
    if filled := [key for key in listed if fields[key]]:
        if rivals := [key for key in listed if fields[key] != fields[filled[0]]]:
            raise TfnerError(
                f'"{filled[0]}" and "{rivals[0]}" differ. '
                f"Choose one, as in --columns spans={rivals[0]}"
            )
        return filled[0]
    # Beside a bare text, "tags" may be its topics, and "label" its class.
    keys = [key for key in TAG_KEYS if fields.get(key)]
    tagged = [key for key in keys if key == "ner_tags" or _are_tags(fields[key])]
    if get_tokens(fields, roles):
        tagged += (key for key in keys if key != "label" or not listed)
    if tagged:
        return tagged[0]
    for key, value in fields.items():
        if key not in _OTHER_KEYS and _has_entities(value):
            raise TfnerError(
                f'"{key}" seems to hold entities. Pass --columns spans={key} to read them '
                f"(tag={key} for tags), or name the right key there"
            )
    key = next((key for key in (*listed, *SPAN_KEYS, "ner_tags") if key in fields), "")
    if isinstance(fields.get(key), str) and fields[key]:
        raise TfnerError(f'"{key}" is a string, not a list of spans. Pass --columns spans=KEY')
    return key


def _key_of_corrections(fields: Fields) -> str:
    """doccano and Prodigy export whatever was imported, such as a model's spans, beside them."""
    key = "entities" if isinstance(fields.get("relations"), list) else "label"
    if "id" in fields and isinstance(fields.get("comments"), list):
        return key if is_list_of(fields.get(key), (dict, list)) else ""
    return "spans" if "_input_hash" in fields and "answer" in fields else ""


def _are_tags(value: Any) -> bool:
    tags = value.split() if isinstance(value, str) else value
    # A topic such as "e-mail" has the form of a tag, but not the capital.
    is_tagged = is_list_of(tags, str) and all(map(is_tag, tags))
    return is_tagged and any(tag == "o" or tag[0].isupper() for tag in tags)


def _has_entities(value: Any, depth: int = 3) -> bool:
    if not isinstance(value, dict | list):
        return False
    with suppress(TfnerError):
        return bool(read_mark(value))
    if is_list_of(value, str):
        return _are_tags(value)
    items = value.values() if isinstance(value, dict) else value
    return depth > 0 and any(_has_entities(item, depth - 1) for item in items)
