"""The shapes of a JSON or Parquet record. Each is a module with `recognizes` and `read`."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from tfner.corpus.offsets import OffsetReader
from tfner.corpus.records import cluener, label_studio, text_spans, token_tags
from tfner.corpus.records.record import SPAN_KEYS, TAG_KEYS, Record, Skipped, key_with_entities
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Located, Source
from tfner.errors import TfnerError


class Shape(Protocol):
    def recognizes(self, fields: dict[str, Any]) -> bool: ...

    def read(self, record: Record) -> Sentence: ...


# The first that recognizes a record reads it.
SHAPES: tuple[Shape, ...] = (label_studio, cluener, token_tags, text_spans)
_TEXT_KEYS = {"text", "tokens", "words"}
_ANNOTATED_KEYS = {*SPAN_KEYS, *TAG_KEYS, "answer", "annotations", "annotation_id"}


def read_records(values: Iterable[tuple[int, Any]], source: Source) -> Iterator[Located]:
    offsets = OffsetReader(source)
    text_keys: set[str] = set()
    first_line = 0
    has_entities = is_annotated = False
    unread: TfnerError | None = None
    for line, value in _unwrapped(values):
        first_line = first_line or line
        try:
            fields = _fields(value)
            is_known = not _ANNOTATED_KEYS.isdisjoint(fields)
            is_annotated = is_annotated or is_known
            # Prodigy keeps the examples that its user turned down.
            if fields.get("answer") in ("reject", "ignore"):
                raise Skipped("skipped an example whose answer is not accept")
            shape = next(shape for shape in SHAPES if shape.recognizes(fields))
            sentence = shape.read(Record(fields, line, offsets, source, text_keys))
        except Skipped as reason:
            source.notice(line, str(reason))
            continue
        except TfnerError as error:
            raise source.error(line, error) from None
        has_entities = has_entities or bool(sentence.spans)
        if not sentence.spans and not (has_entities and is_known):
            unread = unread or _unread_entities(fields, line, source)
            if unread and not is_known:
                raise unread
        offsets.check_sample(finished=False)
        yield Located(line, sentence)
    offsets.check_sample(finished=True)
    if unread and not has_entities:
        raise unread
    if first_line and not (is_annotated or has_entities):
        raise source.error(first_line, 'no record has "spans", "label" or "ner_tags"')


def _unwrapped(values: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Some tools put all the records in one object: {"classes": [...], "annotations": [...]}."""
    for line, value in values:
        is_bare = isinstance(value, dict) and _TEXT_KEYS.isdisjoint(map(str.lower, value))
        lists = [field for field in value.values() if _holds_records(field)] if is_bare else []
        if len(lists) == 1:
            yield from ((line, record) for record in lists[0] if record is not None)
        else:
            yield line, value


def _holds_records(field: Any) -> bool:
    match field:
        case [[str(), {"entities": _}], *_]:
            return True
        case [dict(first), *_]:
            has_list = any(isinstance(first.get(key), list) for key in _ANNOTATED_KEYS)
            return has_list and "start" not in first and not _TEXT_KEYS.isdisjoint(first)
    return False


def _fields(value: Any) -> dict[str, Any]:
    match value:
        case [str(text), dict(annotations)]:  # spaCy's training pairs
            value = {"entities": [], **annotations, "text": text}
        case [str(text), list(entities)]:
            value = {"text": text, "entities": entities}
    if not isinstance(value, dict):
        raise TfnerError('each record must be a JSON object, or [text, {"entities": [...]}]')
    return {key.lower(): field for key, field in value.items()}


def _unread_entities(fields: dict[str, Any], line: int, source: Source) -> TfnerError | None:
    key = key_with_entities(fields)
    if key is None:
        return None
    return source.error(
        line,
        f'"{key}" seems to hold entities, but that key is not understood. '
        'Give them as a list in "spans", or as tags in "ner_tags"',
    )
