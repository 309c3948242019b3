"""The records of a JSON, Parquet or spaCy file."""

from collections.abc import Iterable, Iterator
from typing import Any

from tfner.corpus.offsets import with_spans
from tfner.corpus.records import label_studio, shapes
from tfner.corpus.records.fields import TOKEN_KEYS, Fields, entity_key, is_turned_down
from tfner.corpus.source import CorpusFile, Entry


def read_records(values: Iterable[tuple[int, Any]], source: CorpusFile) -> Iterator[Entry]:
    return with_spans(_read(values, source), source)


def _read(values: Iterable[tuple[int, Any]], source: CorpusFile) -> Iterator[Entry]:
    roles = dict(source.options.roles)
    lacks_key = True
    records = ((line, record) for line, value in values for record in _unwrapped(value, roles))
    line = 0
    for line, record in records:
        fields, key = _fields(record, line, source), None
        with source.at(line):
            if is_turned_down(fields):
                source.notice(line, "skipped an example whose answer is not accept")
            elif label_studio.recognizes(fields):
                yield from label_studio.read(fields, line, roles, source)
            else:
                key = entity_key(fields, roles)
                yield shapes.read(fields, key, line, source)
        lacks_key = lacks_key and key is not None and fields.keys().isdisjoint((key, "answer"))
    if line and lacks_key:
        raise source.error(1, "no record has a key for entities. Name it with --columns spans=KEY")


def _unwrapped(value: Any, roles: dict[str, str]) -> Iterable[Any]:
    """Some tools put all the records in one object: {"classes": [...], "annotations": [...]}."""
    own_keys = {"text", *TOKEN_KEYS, *roles.values()}

    def holds_records(field: Any) -> bool:
        match field:
            case [[str(), {"entities": _}], *_]:
                return True
            case [dict(first), *_]:
                has_list = any(isinstance(one, list | dict) for one in first.values())
                return has_list and "start" not in first and not own_keys.isdisjoint(first)
        return False

    is_bare = isinstance(value, dict) and own_keys.isdisjoint(map(str.lower, value))
    lists = list(filter(holds_records, value.values())) if is_bare else []
    return filter(None, lists[0]) if len(lists) == 1 else [value]


def _fields(record: Any, line: int, source: CorpusFile) -> Fields:
    match record:
        case [str(text), dict(annotations)]:  # spaCy's training pairs
            record = {"entities": None, **annotations, "text": text}
    if not isinstance(record, dict):
        raise source.error(line, 'a record is an object, or [text, {"entities": []}]')
    return {key.lower(): field for key, field in record.items()}
