"""Label Studio's exports: JSON, with a task a record, and JSON-MIN, with an annotation a record."""

from typing import Any

from tfner.corpus.counting import Mark, misfits
from tfner.corpus.offsets import Draft
from tfner.corpus.records.fields import ID_KEY, Fields, Skipped, get_id, is_list_of, read_mark
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError

_UNFINISHED = "skipped a task that was cancelled or never annotated"
_BOOKKEEPING = {ID_KEY, "id", "annotator", "annotation_id", "created_at", "updated_at"}


def recognizes(fields: Fields) -> bool:
    is_annotation = "annotation_id" in fields and "lead_time" in fields
    return _is_task(fields) or is_annotation or (bool(_regions(fields)) and "spans" not in fields)


def read(fields: Fields, line: int, roles: dict[str, str]) -> Draft:
    """The first record that shows which key holds the text adds it to `roles`."""
    if _is_task(fields):
        data, marks = {k.lower(): v for k, v in fields["data"].items()}, _agreed_marks(fields)
    elif fields.get("was_cancelled") or fields.get("annotation_id", 0) in (None, ""):
        raise Skipped(_UNFINISHED)
    else:
        key = roles.get("spans")
        data, marks = fields, _marks(_regions({key: fields.get(key)} if key else fields))
    roles["text"] = roles.get("text") or _text_key(data, marks)
    if not isinstance(text := data.get(roles["text"]), str):
        raise TfnerError(f'no text in "{roles["text"]}". Name its key with --columns text=KEY')
    # Label Studio writes a line break inside a region's text as \n.
    marks = [
        mark._replace(quoted=mark.quoted.replace("\\n", "\n"))
        if mark.quoted and "\\n" in mark.quoted and mark.quoted not in text
        else mark
        for mark in marks
    ]
    return Draft(line, Sentence(text, [], id=get_id(data)), marks, usual="", verdict="whole")


def _text_key(data: Fields, marks: list[Mark]) -> str:
    keys = [key for key in data if isinstance(data[key], str) and key not in _BOOKKEEPING]
    fitting = [key for key in keys if not any(misfits(data[key], mark) for mark in marks)] or keys
    if "text" not in keys and len({data[key] for key in fitting}) != 1:
        raise TfnerError(f"which of {keys} is the text? Name it with --columns text=KEY")
    return "text" if "text" in keys else fitting[0]


def _is_task(fields: Fields) -> bool:
    return isinstance(fields.get("data"), dict) and not isinstance(fields.get("text"), str)


def _regions(fields: Fields) -> list[Fields]:
    """JSON-MIN keeps them under whatever name the project gave its Labels tag."""
    return [
        item
        for value in fields.values()
        if isinstance(value, list) and value and isinstance(value[0], dict) and "labels" in value[0]
        for item in value
        if isinstance(item, dict) and "start" in item and "label" not in item
    ]


def _marks(regions: list[Fields]) -> list[Mark]:
    marks = []
    for region in regions:
        labels = region.get("labels")
        for label in labels if isinstance(labels, list) and labels else [labels]:
            marks.append(read_mark({**region, "label": label}))
    return marks


def _agreed_marks(task: Fields) -> list[Mark]:
    annotations = task.get("annotations", task.get("completions")) or []
    if not is_list_of(annotations, dict):
        raise TfnerError('a Label Studio task needs a list of "annotations"')
    done = [one for one in annotations if not (one.get("was_cancelled") or one.get("skipped"))]
    if not done:
        raise Skipped(_UNFINISHED)
    chosen = [one for one in done if one.get("ground_truth")] or done
    versions = [_result_marks(one.get("result")) for one in chosen]
    if len({frozenset(mark[:3] for mark in marks) for marks in versions}) > 1:
        raise TfnerError(
            f"task {task.get('id', '')} has {len(versions)} annotations that disagree. "
            "Mark one as the ground truth, or delete the others"
        )
    return versions[0]


def _result_marks(results: Any) -> list[Mark]:
    if not is_list_of(results, dict):
        raise TfnerError('a Label Studio annotation needs a list in "result"')
    # Choices, relations and notes are results too.
    regions = [result["value"] for result in results if isinstance(result.get("value"), dict)]
    marks = _marks([region for region in regions if "labels" in region])
    places = [mark[:2] for mark in marks]
    for region in regions:
        if (
            "start" in region
            and "labels" not in region
            and (region["start"], region.get("end")) not in places
        ):
            raise TfnerError(
                f'a region has no "labels", only {", ".join(list(region)[:12])}. '
                "Mark entities with the Labels tag, on a Text tag"
            )
    return marks
