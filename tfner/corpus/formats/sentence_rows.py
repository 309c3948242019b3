"""A table with a sentence in each row: one cell holds its words, and another their tags."""

import ast
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tfner.corpus.schemes import is_tag
from tfner.corpus.source import Located, Source
from tfner.corpus.tables.cells import SEPARATORS, is_plain_row
from tfner.corpus.tables.layout import tag_rank, token_rank
from tfner.corpus.tags import TaggedToken, named_tags, tagged_sentence
from tfner.errors import TfnerError

_find_strings = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""").findall
_is_number_list = re.compile(r"\[\s*-?[0-9]{1,9}(?:[\s,]+-?[0-9]{1,9})*\]").fullmatch


class _Layout(NamedTuple):
    separator: str
    words: int
    tags: int
    first_line: int


def recognizes(source: Source) -> bool:
    lines = source.head_lines[:200]
    rows = [line for line in lines if line.strip() and not line.startswith("# ")]
    if all(is_plain_row(row) and not _is_tag_list(row.partition("\t")[2]) for row in rows):
        return False  # a token and a tag each, whatever the tokens look like
    return _find_layout(lines) is not None


def read(source: Source) -> Iterator[Located]:
    layout = _find_layout(source.head_lines[:200])
    assert layout
    header: list[str] = []
    number = 0
    try:
        for number, cells in _rows((line for _, line in source.lines()), layout.separator):
            if number < layout.first_line:
                header = cells
            elif cells != header:
                yield _sentence(number, cells, layout, source)
    except csv.Error as error:
        raise source.error(number + 1, f"{error}. Check the row's quotes") from None


def _sentence(number: int, cells: list[str], layout: _Layout, source: Source) -> Located:
    cells = cells + [""] * (max(layout.words, layout.tags) + 1 - len(cells))
    try:
        tags = named_tags(_tags(cells[layout.tags]), source.options.tag_names)
    except TfnerError as error:
        raise source.error(number, error) from None
    words = _words(cells[layout.words], len(tags))
    if len(words) != len(tags) or not any(words):
        raise source.error(number, f"{len(words)} words but {len(tags)} tags. Give each word one")
    rows = [TaggedToken(number, word, tag) for word, tag in zip(words, tags, strict=True)]
    return tagged_sentence(rows, {"text": cells[layout.words]}, source)


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator == "\t":  # here a quote is more often a word than a spreadsheet's
        rows = ((n, list(map(_unquote, line.split("\t")))) for n, line in enumerate(lines, 1))
    else:
        reader = csv.reader((f"{x}\n" for x in lines), delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, cells) for cells in reader)
    for number, cells in rows:
        if any(cell.strip() for cell in cells):
            yield number, [cell.strip() for cell in cells]


def _unquote(cell: str) -> str:
    is_quoted = re.fullmatch(r'"(?! )(?:[^"]|"")+"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _listed(cell: str) -> list[str]:
    """The items of a list of strings, as pandas and NumPy print one."""
    if not (cell.startswith(("['", '["')) and cell.endswith("]")):
        return []
    try:
        return [ast.literal_eval(item) for item in _find_strings(cell)]
    except (SyntaxError, ValueError):
        return []


def _tags(cell: str) -> Sequence[str | int]:
    if _is_number_list(cell):
        return [int(number) for number in re.findall("-?[0-9]+", cell)]
    return _listed(cell) or cell.replace(",", " ").split()


def _words(cell: str, count: int) -> list[str]:
    words = _listed(cell) or cell.split()
    is_unspaced = len(words) == 1 and len(cell) == count and not cell.isascii()
    return list(cell) if is_unspaced else words


def _find_layout(lines: list[str]) -> _Layout | None:
    for separator in SEPARATORS:
        try:
            rows = list(_rows(lines, separator))
        except csv.Error:
            continue
        tagged = [row for row in rows if any(map(_is_tag_list, row[1]))]
        if not tagged:
            continue
        above = [cells for number, cells in rows if number < tagged[0][0]]
        header = next((cells for cells in above if any(map(tag_rank, cells))), [])
        pairs = [(row[0], pair) for row in tagged for pair in _pairs(row[1], header)]
        if 2 * len({number for number, _ in pairs}) < len(tagged) or not pairs:
            continue
        if 4 * len(tagged) < len(rows) - len(above):
            continue
        words, tags = pairs[0][1]
        # A token such as [1] is no list of tags, so numbers need a header to say that they are.
        if _is_number_list(_cell(tagged[0][1], tags)) and not tag_rank(_cell(header, tags)):
            continue
        first = (n for n, cells in rows if any(map(_is_tag, _tags(_cell(cells, tags)))))
        return _Layout(separator, words, tags, next(first))
    return None


def _cell(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _is_tag_list(cell: str) -> bool:
    tags = _tags(cell)
    return (len(tags) > 1 or cell.startswith("[")) and bool(tags) and all(map(_is_tag, tags))


def _is_tag(tag: str | int) -> bool:
    return isinstance(tag, int) or is_tag(tag)


def _pairs(cells: list[str], header: list[str]) -> list[tuple[int, int]]:
    """The places of words and of as many tags. Those that the header names come first."""
    names = dict(enumerate(header))
    pairs = [
        (words, place)
        for place, cell in enumerate(cells[:100])
        if _is_tag_list(cell)
        for words, other in enumerate(cells[:100])
        if not _is_tag_list(other) and len(_words(other, len(_tags(cell)))) == len(_tags(cell))
    ]
    return sorted(
        pairs, key=lambda p: (-tag_rank(names.get(p[1], "")), -token_rank(names.get(p[0], "")))
    )
