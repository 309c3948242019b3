"""Cuts the lines of a table into cells, and tells them from comments."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from tfner.corpus.schemes import is_tag
from tfner.corpus.source import Source

SEPARATORS = ("\t", ",", ";", "|")

_match_note = re.compile(r"#[ \xa0]([\w.:-]+(?: [\w.-]+)?)[ \xa0]?=[ \xa0]?(.*)").fullmatch
_is_quoted = re.compile(r'"(?:[^"]|"")+"').fullmatch
_is_heading = re.compile(
    r"#(begin|end|(new)?(doc|par)|document|sent|sentence|id)(_id)?\b", re.I
).match
_split_anyhow = re.compile(r"[\s,;|]+").split


class Row(NamedTuple):
    line: int
    cells: list[str]  # none between sentences
    note: tuple[str, str] | None = None  # from a comment such as "# genre = nw"


def is_plain_row(line: str) -> bool:
    """Whether the line is a token, a tab and a tag, which no other format's first line is."""
    return line.count("\t") == 1 and is_tag(line.partition("\t")[2])


def is_tagged_row(line: str) -> bool:
    return any(is_tag(cell) and not set(cell) & set(')"') for cell in _split_anyhow(line)[1:])


def read_note(line: str) -> tuple[str, str] | None:
    match = _match_note(line) if line.startswith("#") else None
    return (match[1], match[2]) if match and len(line.split()) > 3 else None


def read_rows(source: Source) -> Iterator[Row]:
    opening = [x for x in source.head_lines if x.strip() and not x.startswith("# ")][:2000]
    separator = _find_separator(opening)
    widths = {len(line.split(separator)) for line in opening if not line.startswith("#")}
    inside = False
    for number, line in source.lines():
        if number == 1 and re.fullmatch("sep=.", line):  # Excel's hint
            continue
        try:
            note = read_note(line)
            cells = [] if note else split_cells(line, separator)
        except csv.Error as error:
            raise source.error(number, error) from None
        if line.startswith("#") and not note:
            fits = len(line.split(separator)) in widths or not widths
            if _is_comment(line, cells, fits, inside):
                if inside:
                    if "=" not in line and not _is_heading(line):
                        source.notice(number, "skipped a line inside a sentence, as a comment")
                    continue
                cells = []
        inside = bool(cells) and cells[0].upper() != "-DOCSTART-"
        yield Row(number, cells if inside else [], note)


def _is_comment(line: str, cells: list[str], fits: bool, inside: bool) -> bool:
    """A # may also start a token. `fits` says that the line is as wide as the file's rows."""
    if any(map(is_tag, cells[1:])):
        return line.startswith("# ") and not fits and not inside
    if "=" in line or _is_heading(line):
        return True
    # A row whose tag is wrong or missing is a fault to report, not a comment to drop.
    is_hashtag = line[1:2].isalnum()
    if not fits or len(cells) < 2:
        return not (inside and is_hashtag)
    if line.startswith("# "):
        return not (inside and cells[0] == "#" and cells[-1].isupper())
    has_label = cells[-1].isupper() or (is_hashtag and len(cells) == 2 and cells[-1].isalpha())
    return not (inside or has_label)


def _find_separator(lines: list[str]) -> str | None:
    """The separator that leaves a tag on most lines; None is any run of white space."""

    def tagged(separator: str | None) -> int:
        rows = (line.split(separator) for line in lines)
        return sum(any(is_tag(c.strip(' "')) for c in cells) for cells in rows if len(cells) > 1)

    return max((*SEPARATORS, None), key=tagged)


def split_cells(line: str, separator: str | None) -> list[str]:
    if separator is None or separator not in line:
        cells = line.split()
        if len(cells) > 4 and cells[1:3] == ["-X-", "_"]:  # Label Studio's labels may hold spaces
            return [*cells[:3], " ".join(cells[3:])]
        has_blank_token = len(cells) == 1 and line[0].isspace() and is_tag(cells[0])
        return ["", *cells] if has_blank_token else cells
    # In a tab-separated corpus a quote is a token, unless a spreadsheet has quoted the cell.
    quoted = line.endswith('"') and _is_quoted(line.partition(separator)[0])
    if separator == "\t" and not quoted:
        cells = line.split(separator)
        if '"' in line:
            cells = list(map(_unquoted, cells))
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unquoted(cell: str) -> str:
    """A spreadsheet quotes only the cells that hold a quote or a comma."""
    is_quoted = _is_quoted(cell) and ('""' in cell or "," in cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell
