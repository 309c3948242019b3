"""The records of a JSON, Parquet or spaCy file."""

from collections.abc import Iterable, Iterator
from typing import Any

from tfner.corpus.offsets import Draft, with_spans
from tfner.corpus.records import label_studio, shapes
from tfner.corpus.records.fields import TOKEN_KEYS, Fields, Skipped, entity_key, is_turned_down
from tfner.corpus.source import Located, Source


def read_records(values: Iterable[tuple[int, Any]], source: Source) -> Iterator[Located]:
    return with_spans(_drafts(_records(values, source), source), source)


def _records(values: Iterable[tuple[int, Any]], source: Source) -> Iterator[tuple[int, Fields]]:
    text_keys = {"text", *TOKEN_KEYS, *source.options.roles.values()}
    for line, value in values:
        # Some tools put all the records in one object: {"classes": [...], "annotations": [...]}.
        is_bare = isinstance(value, dict) and text_keys.isdisjoint(map(str.lower, value))
        lists = [v for v in value.values() if _holds_records(v, text_keys)] if is_bare else []
        for record in filter(None, lists[0]) if len(lists) == 1 else [value]:
            match record:
                case [str(text), dict(annotations)]:  # spaCy's training pairs
                    keys = {key.lower(): field for key, field in annotations.items()}
                    yield line, {"entities": None, **keys, "text": text}
                case [str(text), list(entities)]:
                    yield line, {"text": text, "entities": entities}
                case dict():
                    yield line, {key.lower(): field for key, field in record.items()}
                case _:
                    raise source.error(line, 'a record is an object, or [text, {"entities": []}]')


def _holds_records(field: Any, text_keys: set[str]) -> bool:
    match field:
        case [[str(), {"entities": _}], *_]:
            return True
        case [dict(first), *_]:
            has_list = any(isinstance(value, list | dict) for value in first.values())
            return has_list and "start" not in first and not text_keys.isdisjoint(first)
    return False


def _drafts(records: Iterable[tuple[int, Fields]], source: Source) -> Iterator[Draft]:
    roles = dict(source.options.roles)
    line, is_annotated = 0, False
    for line, fields in records:
        try:
            with source.at(line):
                if is_turned_down(fields):
                    raise Skipped("skipped an example whose answer is not accept")
                if label_studio.recognizes(fields):
                    is_annotated = True
                    yield label_studio.read(fields, line, roles)
                else:
                    key = entity_key(fields, roles)
                    is_annotated = is_annotated or key in fields or "answer" in fields
                    yield shapes.read(fields, key, line, source)
        except Skipped as reason:
            source.notice(line, str(reason))
            is_annotated = True
    if line and not is_annotated:
        raise source.error(1, "no record has a key for entities. Name it with --columns spans=KEY")
