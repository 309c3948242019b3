"""CoNLL columns: a token a line with its tag, and an empty line after each sentence."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from tfner.corpus.schemes import OUTSIDE, is_tag, spans_to_tags, tags_to_spans
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.text.spans import Span

Row = tuple[int, list[str]]

_TOKEN_HEADERS = {"token", "tokens", "word", "words", "text", "form", "char", "character"}
_TAG_HEADERS = {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags", "entity", "bio"}
_CHUNK_LABELS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_match_comment = re.compile(r"# ?([\w.-]+(?: [\w.-]+)?) ?= ?(.*)").fullmatch
_is_quoted = re.compile(r'"(?:[^"]|"")+"').fullmatch
_match_positioned = re.compile(r"(\D{1,2}|\d)\d+").fullmatch


def read(
    lines: Iterable[tuple[int, str]], name: str, *, position_digits: bool = False
) -> Iterator[Sentence]:
    rows, comments = _split(list(lines), name)
    rows, token_column, tag_column = _find_columns(rows, name)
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
    separator = _find_separator([line for _, line in lines if line.strip()])
    rows: list[Row] = []
    comments = {}
    for number, line in lines:
        try:
            cells = _cells(line, separator)
        except csv.Error as error:
            raise TfnerError(f"{name}:{number}: {error}") from None
        note = _match_comment(line) if line.startswith("#") else None
        # A line that starts with # is a token if it has a tag; "# text = ..." has none, ever.
        if note and line.startswith("# ") and len(line.split()) > 3:
            comments[number] = note[1], note[2]
        elif line.startswith("#") and not any(map(is_tag, cells[1:])):
            if rows and rows[-1][1]:
                continue
        elif any(cells) and cells[0].upper() != "-DOCSTART-":
            rows.append((number, cells))
            continue
        rows.append((number, []))
    return rows, comments


def _find_separator(lines: list[str]) -> str | None:
    """The separator that leaves a tag on most lines; None is any run of white space."""

    def tagged(separator: str | None) -> int:
        rows = (line.split(separator) for line in lines[:2000])
        return sum(any(is_tag(c.strip(' "')) for c in cells) for cells in rows if len(cells) > 1)

    return max(("\t", ",", ";", "|", None), key=tagged)


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None or separator not in line:
        return line.split()
    # In a tab-separated corpus a quote is a token, unless a spreadsheet has quoted the cell.
    first = line.partition(separator)[0]
    quoted = _is_quoted(first) and ('""' in first or line[-1] == '"')
    if separator == "\t" and not quoted:
        cells = line.split(separator)
    else:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _find_columns(rows: list[Row], name: str) -> tuple[list[Row], int, int]:
    """The rows without any header, and the places of the token and of the tag."""
    filled = [row for row in rows if row[1]]
    if not filled:
        return [], 0, 0
    header = [cell.lower() for cell in filled[0][1]]
    if _TOKEN_HEADERS & set(header) and _TAG_HEADERS & set(header):
        rows = [row for row in rows if [cell.lower() for cell in row[1]] != header]
        token_column, tag_column = (
            next(place for place, cell in enumerate(header) if cell in names)
            for names in (_TOKEN_HEADERS, _TAG_HEADERS)
        )
        rows = _break_at_sentence_ids(rows, header)
        width = len(header)
    else:
        widths = Counter(len(cells) for _, cells in filled)
        width = max(widths, key=lambda width: (width > 1, widths[width], -width))
        tag_column = _find_tag_column(filled, width, name)
        token_column = int(not tag_column or (tag_column > 1 and _is_numbered(rows)))
    for number, cells in rows:
        # Further cells must be further layers of tags, or the token has been cut in two.
        nested = len(cells) > width and all(map(is_tag, cells[tag_column:]))
        if cells and (
            len(cells) <= max(token_column, tag_column) or len(cells) > width > 1 > nested
        ):
            raise TfnerError(
                f"{name}:{number}: {len(cells)} columns, where the file has {width}. Each line "
                "needs a token and a tag; if a token holds a space, separate the columns with tabs"
            )
    return rows, token_column, tag_column


def _find_tag_column(rows: list[Row], width: int, name: str) -> int:
    """The first column of tags, passing over CoNLL-2003's chunks."""
    columns = {
        place: [cells[place] for _, cells in rows if len(cells) > place]
        for place in range(1, width)
    }
    shares = {place: sum(map(is_tag, cells)) / len(cells) for place, cells in columns.items()}
    if width == 2 and shares[1] < 0.5 and all(is_tag(cells[0]) for _, cells in rows):
        return 0
    if not shares or not max(shares.values()):
        raise TfnerError(
            f"{name}:{rows[0][0]}: no column of tags such as O and B-LOC, "
            "and the file is not JSON Lines, CoNLL-2012 or a treebank"
        )
    candidates = [place for place, share in shares.items() if share >= 0.8 * max(shares.values())]
    if len(columns[candidates[-1]]) < len(rows) or len({len(cells) for _, cells in rows}) > 1:
        # Too few lines to say by count whether an extra cell is a layer or half of a token.
        narrowest = min(len(cells) for _, cells in rows)
        candidates = [place for place in candidates if place < narrowest] or candidates
    for place in candidates:
        labels = {tag[2:] for tag in columns[place] if is_tag(tag) and tag not in OUTSIDE}
        if labels and not labels <= _CHUNK_LABELS:
            return place
    return candidates[-1]


def _is_numbered(rows: list[Row]) -> bool:
    """Whether the first column counts the tokens."""
    previous = None
    for _, cells in rows:
        if cells and not (cells[0].isdecimal() and len(cells[0]) < 10):
            return False
        number = int(cells[0]) if cells else None
        if number is not None and previous is not None and number != previous + 1:
            return False
        previous = number
    return True


def _break_at_sentence_ids(rows: list[Row], header: list[str]) -> list[Row]:
    """Tables often number their sentences in a column, in place of empty lines."""
    place = next((place for place, cell in enumerate(header) if cell.startswith("sent")), None)
    if place is None:
        return rows
    broken: list[Row] = []
    current = ""
    for number, cells in rows:
        if len(cells) > place and cells[place] not in ("", current):
            current = cells[place]
            broken.append((0, []))
        broken.append((number, cells))
    return broken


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
