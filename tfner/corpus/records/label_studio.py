"""Label Studio. A record of its JSON is a task, and one of its JSON-MIN is an annotation."""

import html
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from tfner.corpus.counting import Mark, misfits
from tfner.corpus.records.fields import ID_KEY, Fields, get_id, read_mark, shaped
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Entry
from tfner.errors import TfnerError
from tfner.files import staged

_NO_ID = (None, "")
_BOOKKEEPING = {ID_KEY, "id", "annotator", "annotation_id", "created_at", "updated_at"}
_CONFIG = """<View>
  <Labels name="label" toName="text">
{}  </Labels>
  <Text name="text" value="$text"/>
</View>
"""


def recognizes(fields: Fields) -> bool:
    is_annotation = "annotation_id" in fields and "lead_time" in fields
    return _is_task(fields) or is_annotation or (bool(_regions(fields)) and "spans" not in fields)


def read(fields: Fields, line: int, roles: dict[str, str], source: CorpusFile) -> Iterator[Entry]:
    """The first record that shows which key holds the text adds it to `roles`."""
    if _is_task(fields):
        data, marks = {k.lower(): v for k, v in fields["data"].items()}, _agreed_marks(fields)
    else:
        is_done = not fields.get("was_cancelled") and fields.get("annotation_id", 0) not in _NO_ID
        regions = _regions({key: fields.get(key)} if (key := roles.get("spans")) else fields)
        data, marks = fields, list(map(_mark, regions)) if is_done else None
    if marks is None:
        source.notice(line, "skipped a task that was cancelled or never annotated")
        return
    roles["text"] = roles.get("text") or _text_key(data, marks)
    if not isinstance(text := data.get(roles["text"]), str):
        raise TfnerError(f'no text in "{roles["text"]}". Name its key with --columns text=KEY')
    yield Entry(line, Sentence(text, [], id=get_id(data)), marks, usual="")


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


def _mark(region: Fields) -> Mark:
    """A line break in a region's text is written as \\n, so that text cannot check the offsets."""
    mark = read_mark(region)
    return mark._replace(quoted=None) if "\\n" in (mark.quoted or "") else mark


def _agreed_marks(task: Fields) -> list[Mark] | None:
    annotations = task.get("annotations", task.get("completions")) or []
    annotations = shaped(annotations, list[Fields], '"annotations"')
    done = [one for one in annotations if not (one.get("was_cancelled") or one.get("skipped"))]
    chosen = [one for one in done if one.get("ground_truth")] or done
    versions = [_result_marks(one.get("result")) for one in chosen]
    if len({frozenset(mark[:3] for mark in marks) for marks in versions}) > 1:
        raise TfnerError(
            f"task {task.get('id', '')} has {len(versions)} annotations that disagree. "
            "Mark one as the ground truth, or delete the others"
        )
    return versions[0] if versions else None


def _result_marks(results: Any) -> list[Mark]:
    results = shaped(results, list[Fields], '"result"')
    # Choices, relations and notes are results too. A note on a region repeats its place.
    values = [result["value"] for result in results if isinstance(result.get("value"), dict)]
    marks = [_mark(value) for value in values if "labels" in value]
    for value in values:
        if "labels" not in value and value.get("start") not in (None, *(m.start for m in marks)):
            raise TfnerError(f"a region has only {', '.join(value)}. Mark it with the Labels tag")
    return marks


def config_path(tasks: Path) -> Path:
    return tasks.with_suffix(".xml")


def write(sentences: Iterable[Sentence], path: Path) -> None:
    """The entities are predictions, so that only what a person submits comes back."""
    labels: set[str] = set()
    with staged(path) as tasks, staged(config_path(path)) as config:
        with tasks.open("w", encoding="utf-8", newline="\n") as file:
            file.write("[")
            for number, sentence in enumerate(sentences):
                labels.update(span.label for span in sentence.spans or ())
                file.write(",\n" * bool(number) + json.dumps(_task(sentence), ensure_ascii=False))
            file.write("]\n")
        choices = "".join(
            f'    <Label value="{html.escape(label)}"/>\n' for label in sorted(labels)
        )
        config.write_text(_CONFIG.format(choices), "utf-8")


def _task(sentence: Sentence) -> dict[str, Any]:
    """Label Studio counts characters."""
    regions = []
    for number, span in enumerate(sentence.spans or (), 1):
        start, end, label = span
        value = {"start": start, "end": end, "text": sentence.text[start:end], "labels": [label]}
        names = {"id": f"e{number}", "from_name": "label", "to_name": "text", "type": "labels"}
        regions.append(names | {"value": value} | sentence.score(span))
    prediction: dict[str, Any] = {"model_version": "tfner", "result": regions}
    if sentence.scores:
        prediction["score"] = round(fmean(sentence.scores.values()), 4)
    data = {"text": sentence.text} | ({} if sentence.id is None else {ID_KEY: sentence.id})
    return {"data": data, "predictions": [prediction]}
