"""CoNLL columns: a token a line with its tag, and an empty line after each sentence."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from tfner.corpus.column_layout import Row, find_columns
from tfner.corpus.schemes import is_tag, spans_to_tags, tags_to_spans
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.text.spans import Span

_match_comment = re.compile(r"# ?([\w.-]+(?: [\w.-]+)?) ?= ?(.*)").fullmatch
_is_quoted = re.compile(r'"(?:[^"]|"")+"').fullmatch
_match_positioned = re.compile(r"(\D{1,2}|\d)\d+").fullmatch


def read(
    lines: Iterable[tuple[int, str]], name: str, *, position_digits: bool = False
) -> Iterator[Sentence]:
    rows, comments = _split(list(lines), name)
    rows, token_column, tag_column = find_columns(rows, name)
    if not position_digits and _has_position_digits(rows, token_column):
        raise TfnerError(
            f"{name}: every token is a character and a number, as in the Weibo corpus. "
            "Pass --position-digits to drop the numbers"
        )
    notes: dict[str, str] = {}
    for filled, group in groupby(rows, lambda row: bool(row[1])):
        block = list(group)
        if not filled:
            notes = dict(comments[number] for number, _ in block if number in comments)
            continue
        for number, columns in block:
            if not is_tag(columns[tag_column]):
                raise TfnerError(
                    f"{name}:{number}: {columns[tag_column][:40]!r} is not a tag. "
                    "Write O, or a prefix and a label: B-LOC"
                )
            if not columns[token_column]:
                raise TfnerError(f"{name}:{number}: a tag with no token")
        tokens = [columns[token_column] for _, columns in block]
        if position_digits:
            tokens = [match[1] if (match := _match_positioned(word)) else word for word in tokens]
        spans = tags_to_spans(columns[tag_column] for _, columns in block)
        sentence = Sentence.from_tokens(tokens, spans, genre=notes.get("genre", ""))
        yield sentence.spaced_as(_unquote(notes.get("text", "")))


def _split(lines: list[tuple[int, str]], name: str) -> tuple[list[Row], dict[int, tuple[str, str]]]:
    """Cuts lines into cells. Comments and sentence breaks become rows with none."""
    if lines and re.fullmatch("sep=.", lines[0][1]):  # Excel's hint
        lines = lines[1:]
    opening = [line for _, line in lines if line.strip() and not line.startswith("# ")][:2000]
    separator = _find_separator(opening)
    widths = {len(line.split(separator)) for line in opening if not line.startswith("#")}
    rows: list[Row] = []
    comments = {}
    for number, line in lines:
        try:
            cells = _cells(line, separator)
        except csv.Error as error:
            raise TfnerError(f"{name}:{number}: {error}") from None
        note = _match_comment(line) if line.startswith("#") else None
        inside = bool(rows and rows[-1][1])
        if note and line.startswith("# ") and len(line.split()) > 3:
            comments[number] = note[1], note[2]
        elif _is_comment(line, cells, len(line.split(separator)) in widths or not widths, inside):
            if inside:
                continue
        elif any(cells) and cells[0].upper() != "-DOCSTART-":
            rows.append((number, cells))
            continue
        rows.append((number, []))
    return rows, comments


def _is_comment(line: str, cells: list[str], fits: bool, inside: bool) -> bool:
    """A # may also start a token. `fits` says that the line is as wide as the file's rows."""
    if not line.startswith("#"):
        return False
    if any(map(is_tag, cells[1:])):
        return line.startswith("# ") and not fits and not inside
    # A label with no prefix is a fault to report, not a comment to drop.
    return not (fits and len(cells) > 1 and not line.startswith("# ") and cells[-1].isupper())


def _find_separator(lines: list[str]) -> str | None:
    """The separator that leaves a tag on most lines; None is any run of white space."""

    def tagged(separator: str | None) -> int:
        rows = (line.split(separator) for line in lines)
        return sum(any(is_tag(c.strip(' "')) for c in cells) for cells in rows if len(cells) > 1)

    return max(("\t", ",", ";", "|", None), key=tagged)


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None or separator not in line:
        return line.split()
    # In a tab-separated corpus a quote is a token, unless a spreadsheet has quoted the cell.
    first = line.partition(separator)[0]
    quoted = _is_quoted(first) and ('""' in first or "," in first or line[-1] == '"')
    if separator == "\t" and not quoted:
        cells = line.split(separator)
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _has_position_digits(rows: list[Row], token_column: int) -> bool:
    tokens = [cells[token_column] for _, cells in rows if cells]
    return all(map(_match_positioned, tokens)) and not all(token.isascii() for token in tokens)


def _quote(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")


def _unquote(text: str) -> str:
    return re.sub(r"\\([\\nr])", lambda code: {"n": "\n", "r": "\r"}.get(code[1], "\\"), text)


def format_sentence(words: list[str], spans: list[Span], text: str = "", genre: str = "") -> str:
    """IOB2, tab-separated. `spans` count words; `text` and `genre` go into comments if given."""
    for cell in (*words, *(span.label for span in spans)):
        if set(cell) & set("\t\r\n") or cell.upper() == "-DOCSTART-":
            raise TfnerError(f"CoNLL columns cannot hold {cell!r}. Write .jsonl")
    notes = {"genre": genre, "text": text}
    lines = [f"# {key} = {_quote(value)}" for key, value in notes.items() if value]
    lines += map("\t".join, zip(words, spans_to_tags(spans, len(words)), strict=True))
    return "\n".join(lines) + "\n"
