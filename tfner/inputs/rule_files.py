"""A table of labels, with phrases or patterns."""

import re
from pathlib import Path

from tfner.errors import TfnerError
from tfner.inputs import tables
from tfner.inputs.lines import Lines

Rule = str | re.Pattern[str]

_LABEL_HEADINGS = ("label", "type", "tag", "category", "entity_type", "entity type")
_PHRASE_HEADINGS = ("phrase", "name", "text", "term", "entity")
_PATTERN_HEADINGS = ("pattern", "regex")
_SAMPLE = 100  # lines


def read_rule_file(path: Path) -> dict[str, list[Rule]]:
    """With no header, a row is a label and a phrase."""
    if not path.is_file():
        raise TfnerError(f"The rules {str(path)[:200]} are not a file")
    rules: dict[str, list[Rule]] = {}
    labels: dict[str, str] = {}
    with path.open("rb", buffering=0) as stream:
        lines = Lines(stream, str(path), "utf-8", 'Save rules as "CSV UTF-8"')
        sample = lines.peek(_SAMPLE)
        separator = tables.find_separator(sample, _is_header)
        rows = tables.parse_rows(sample[: tables.MOST_TITLE_ROWS], separator)
        if names := next(filter(_is_header, rows), None):
            tables.read_to_header(tables.parse_rows(lines, separator), names, lines.name)
        else:
            names, separator = ["label", "phrase"], tables.find_separator(sample, _is_rule)
        columns = _columns(names)
        for row in tables.filled_rows(tables.read_rows(lines, separator, len(names)), names):
            label, phrase, pattern = ("" if at is None else row[at].strip() for at in columns)
            if len(label.split()) != 1 or not (phrase or pattern):
                raise lines.error(
                    f"{label!r:.60} and {phrase or pattern!r:.60} are not a label of one word and "
                    "a phrase. Write rows such as DRINK,Fizzo Max, or name the columns label and "
                    "phrase"
                )
            if (above := labels.setdefault(label.upper(), label)) != label:
                raise lines.error(f"the label {label} was {above} above. Write it one way")
            try:
                own = filter(None, (phrase, pattern and re.compile(pattern)))
            except (re.error, OverflowError, RecursionError) as error:
                raise lines.error(
                    f"{pattern!r:.60} is not a regular expression ({error}). "
                    "For plain names, call the column phrase"
                ) from None
            rules.setdefault(label, []).extend(own)
    if not rules:
        raise TfnerError(f"{path} has no rules. Write rows such as DRINK,Fizzo Max")
    return rules


def _columns(names: list[str]) -> list[int | None]:
    """Those of the label, the phrase and the pattern."""
    keys = list(map(tables.column_key, names))
    return [
        next((keys.index(heading) for heading in headings if heading in keys), None)
        for headings in (_LABEL_HEADINGS, _PHRASE_HEADINGS, _PATTERN_HEADINGS)
    ]


def _is_header(row: list[str]) -> bool:
    label, *others = _columns(row)
    return label is not None and others != [None, None]


def _is_rule(row: list[str]) -> bool:
    return len(row) > 1 and len(row[0].split()) == 1
