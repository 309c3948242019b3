"""Cuts the lines of a table into cells."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tfner.corpus.schemes import is_tag
from tfner.corpus.source import CorpusFile
from tfner.inputs.tables import find_separator, split_line

_match_note = re.compile(r"#\s([\w.:-]+(?: [\w.-]+)?)\s?=\s?(.*)").fullmatch
_is_quoted = re.compile(r'"(?:[^"]|"")+"').fullmatch


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]  # none between sentences


def is_plain_row(line: str) -> bool:
    """Whether the line is a token, a tab and a tag, which no other format's first line is."""
    return line.count("\t") == 1 and is_tag(line.partition("\t")[2])


def read_note(line: str) -> dict[str, str]:
    """From a comment such as "# genre = nw"."""
    match = _match_note(line)
    return {match[1]: match[2]} if match and len(line.split()) > 3 else {}


def read_rows(source: CorpusFile, fits: Callable[[list[str]], bool]) -> Iterator[Row]:
    """`fits` says whether a line was cut into the cells of a header or of a tagged row."""
    sample = [line for line in source.head_lines if line.strip() and line[:2] != "# "][:500]
    separator = find_separator(sample, fits)
    parted = sum(fits(split_cells(line, separator)) for line in sample if separator in line)
    spaced = sum(fits(split_cells(line, "\t")) for line in sample)
    if spaced > parted or any(map(is_plain_row, sample[:1])):
        separator = "\t"
    lines = source.lines()
    # Python's csv module on Windows ends each row with \r\r\n, which makes two line ends.
    if not any(source.head_lines[1::2]) and re.search(r"\n{4}\S|\bI-", source.head):
        lines = ((number, text) for number, text in lines if text or number % 2)
    for number, text in lines:
        cells = split_cells(text, separator)
        is_break = (cells and cells[0].upper() == "-DOCSTART-") or text[:-1] == "sep="
        yield Row(number, text, [] if is_break else cells)


def split_cells(line: str, separator: str) -> list[str]:
    """A line that lacks the separator is cut at white space."""
    if separator not in line:
        cells = line.split()
        if len(cells) > 4 and cells[1:3] == ["-X-", "_"]:  # Label Studio's labels may hold spaces
            return [*cells[:3], " ".join(cells[3:])]
        has_blank_token = len(cells) == 1 and line[0].isspace() and is_tag(cells[0])
        return ["", *cells] if has_blank_token else cells
    if '"' not in line:
        cells = line.split(separator)
    elif separator != "\t" or (line[-1] == '"' and _is_quoted(line.partition("\t")[0])):
        cells = split_line(line, separator)
    else:
        cells = list(map(_unquoted, line.split("\t")))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unquoted(cell: str) -> str:
    """Between tabs a quote is text, but a spreadsheet quotes a cell with a quote or a comma."""
    is_quoted = _is_quoted(cell) and ('""' in cell or "," in cell) and cell[1] != " "
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def listed_tags(cell: str) -> list[str]:
    return cell.replace(",", " ").split()


def is_list(cell: str) -> bool:
    """Whether the cell holds the tags of a whole sentence."""
    tags = listed_tags(cell)
    are_bare = "O" in tags and all(tag.isalpha() and tag.isupper() for tag in tags)
    return len(tags) > 1 and (are_bare or all(map(is_tag, tags)))


def holds_tags(cell: str) -> bool:
    return is_tag(cell) or is_list(cell)
