"""Label Studio's exports: JSON, with a task a record, and JSON-MIN, with an annotation a record."""

from typing import Any

from tfner.corpus.counting import Mark, count_misfits
from tfner.corpus.records.record import Record, Skipped, is_list_of, read_mark
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError

_UNFINISHED = "skipped a task that was cancelled or never annotated"
_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}


def recognizes(fields: dict[str, Any]) -> bool:
    if _is_task(fields):
        return True
    return not fields.get("spans") and (
        bool(_regions(fields)) or ("annotation_id" in fields and "lead_time" in fields)
    )


def read(record: Record) -> Sentence:
    fields = record.fields
    if _is_task(fields):
        data, marks = fields["data"], _agreed_marks(fields)
    elif fields.get("was_cancelled") or fields.get("annotation_id", 0) in (None, ""):
        raise Skipped(_UNFINISHED)
    else:
        data, marks = fields, _marks(_regions(fields))
    text = _text(data, marks, record)
    # Label Studio writes a line break inside a region's text as \n.
    marks = [
        mark._replace(quoted=mark.quoted.replace("\\n", "\n"))
        if mark.quoted and "\\n" in mark.quoted and mark.quoted not in text
        else mark
        for mark in marks
    ]
    return Sentence(text, record.offsets.spans(record.line, text, marks, from_browser=True))


def _is_task(fields: dict[str, Any]) -> bool:
    return isinstance(fields.get("data"), dict) and not isinstance(fields.get("text"), str)


def _regions(fields: dict[str, Any]) -> list[dict[str, Any]]:
    """JSON-MIN keeps them under whatever name the project gave its Labels tag."""
    return [
        item
        for value in fields.values()
        if isinstance(value, list) and value and isinstance(value[0], dict) and "labels" in value[0]
        for item in value
        if isinstance(item, dict) and "start" in item and "label" not in item
    ]


def _marks(regions: list[dict[str, Any]]) -> list[Mark]:
    marks = []
    for region in regions:
        labels = region.get("labels")
        for label in labels if isinstance(labels, list) and labels else [labels]:
            marks.append(read_mark({**region, "label": label}))
    return marks


def _agreed_marks(task: dict[str, Any]) -> list[Mark]:
    annotations = task.get("annotations", task.get("completions")) or []
    if not is_list_of(annotations, dict):
        raise TfnerError('a Label Studio task needs a list of "annotations"')
    done = [one for one in annotations if not (one.get("was_cancelled") or one.get("skipped"))]
    if not done:
        raise Skipped(_UNFINISHED)
    versions = [
        _annotation_marks(one) for one in [a for a in done if a.get("ground_truth")] or done
    ]
    if len({frozenset(mark[:3] for mark in marks) for marks in versions}) > 1:
        raise TfnerError(
            f"task {task.get('id', '')} has {len(versions)} annotations that disagree. "
            "Mark one as the ground truth, or delete the others"
        )
    return versions[0]


def _annotation_marks(annotation: dict[str, Any]) -> list[Mark]:
    results = annotation.get("result")
    if not is_list_of(results, dict):
        raise TfnerError('a Label Studio annotation needs a list in "result"')
    # Choices, relations and notes are results too.
    values = [result.get("value") for result in annotation["result"]]
    regions = [value for value in values if isinstance(value, dict)]
    marks = _marks([region for region in regions if "labels" in region])
    places = {mark[:2] for mark in marks}
    for region in regions:
        start, end = region.get("start"), region.get("end")
        is_marked = type(start) is type(end) is int and (start, end) in places
        if "start" in region and "labels" not in region and not is_marked:
            raise TfnerError(
                f'a region has no "labels", only {", ".join(list(region)[:12])}. '
                "Mark entities with the Labels tag, on a Text tag"
            )
    return marks


def _text(data: dict[str, Any], marks: list[Mark], record: Record) -> str:
    """The project chooses the name of the text's field. The regions show which one it is."""
    if isinstance(data.get("text"), str):
        return str(data["text"])
    texts = {k: v for k, v in data.items() if isinstance(v, str) and k not in _BOOKKEEPING}
    keys = [key for key in texts if len(texts) == 1 or not count_misfits(texts[key], marks)]
    keys = [key for key in keys if key in record.text_keys] or keys
    if len({texts[key] for key in keys}) == 1:
        record.text_keys.update(keys)
        return texts[keys[0]]
    if marks or not keys:
        raise TfnerError(f'cannot tell which of {list(texts)} is the text. Name that field "text"')
    key = max(keys, key=lambda key: (len(texts[key].split()), len(texts[key])))
    record.source.notice(record.line, "a task has no regions, so its longest field is read", key)
    return texts[key]
