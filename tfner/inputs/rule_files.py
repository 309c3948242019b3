"""A table of labels and phrases."""

from itertools import islice
from pathlib import Path

from tfner.errors import TfnerError
from tfner.inputs.lines import Lines
from tfner.inputs.tables import SEPARATORS, column_key, find_header, read_rows, split_line

_LABEL_HEADINGS = ("label", "type", "tag", "category", "entity_type", "entity type")
_PHRASE_HEADINGS = ("phrase", "name", "text", "term", "pattern", "entity")
_SAMPLE = 100  # lines


def read_rule_file(path: Path) -> dict[str, list[str]]:
    """With no header, the label is the first of two columns."""
    if not path.is_file():
        raise TfnerError(f"The rules {str(path)[:200]} are not a file")
    rules: dict[str, list[str]] = {}
    with path.open("rb", buffering=0) as stream:
        lines = Lines(stream, str(path), "utf-8", 'Save rules as "CSV UTF-8"')
        if header := find_header(lines, lambda keys: _columns(keys) is not None):
            columns = _columns(list(map(column_key, header.names)))
            rows = read_rows(lines, header.separator, len(header.names))
        else:
            columns, rows = (0, 1), read_rows(lines, _separator(lines), 2)
        assert columns
        for row in filter(None, rows):
            label, phrase = (row[column].strip() for column in columns)
            if header and row == header.names:
                continue
            if len(label.split()) != 1 or not phrase:
                raise lines.error(
                    f"{label!r:.60} and {phrase!r:.60} are not a label of one word and a phrase. "
                    "Write rows such as DRINK,Fizzo Max, or name the columns label and phrase"
                )
            if label not in rules and (alike := [x for x in rules if x.upper() == label.upper()]):
                raise lines.error(f"the label {label} was {alike[0]} above. Write it one way")
            rules.setdefault(label, []).append(phrase)
    if not rules:
        raise TfnerError(f"{path} has no rules. Write rows such as DRINK,Fizzo Max")
    return rules


def _columns(keys: list[str]) -> tuple[int, int] | None:
    labels, phrases = (
        [keys.index(heading) for heading in headings if heading in keys]
        for headings in (_LABEL_HEADINGS, _PHRASE_HEADINGS)
    )
    return (labels[0], phrases[0]) if labels and phrases else None


def _separator(lines: Lines) -> str:
    """The one that gives most rows a first cell of one word, and something after it."""
    sample = list(islice(lines, _SAMPLE))
    lines.put_back(sample)

    def fitting(separator: str) -> int:
        rows = (split_line(line, separator) for line in sample)
        return sum(len(row) > 1 and len(row[0].split()) == 1 for row in rows)

    return max(SEPARATORS, key=fitting)
