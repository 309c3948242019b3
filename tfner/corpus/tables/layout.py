"""Which column of a table holds the tokens, which the tags, and which mark off the sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tfner.corpus.schemes import OUTSIDE, is_tag
from tfner.corpus.source import ItemError
from tfner.corpus.tables.cells import Row
from tfner.corpus.tables.ids import find_id_columns, ids_part_sentences
from tfner.corpus.tables.profile import (
    MOST_COLUMNS,
    column,
    holds_ids,
    neighbours,
    numbers,
    repeats,
)

CHUNK_LABELS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
# The later a header stands here, the surer it is.
_TOKEN_HEADERS = """
    text mot wort woord palabra palavra parola слово 字 字符 词 词语 単語
    character char words tokens form word token
""".split()
_TAG_HEADERS = """
    étiquette etikett etiqueta etichetta rótulo метка тег 标签 标注 ラベル
    tag tags label labels entity bio ne_coarse_lit ner ner_tag ner_tags
""".split()
_MOST_TITLE_ROWS = 5


@dataclass(frozen=True)
class Layout:
    token: int
    tag: int
    width: int
    header: list[str]  # in lower case; empty if there is none
    header_line: int
    groups: list[int]  # a sentence starts where one of these columns changes
    counters: list[int]  # or where one of these starts to count again
    breaks_at_empty_rows: bool


def token_rank(name: str) -> int:
    return _TOKEN_HEADERS.index(name.lower()) + 1 if name.lower() in _TOKEN_HEADERS else 0


def tag_rank(name: str) -> int:
    name = re.sub("[ -]", "_", name.lower())
    return _TAG_HEADERS.index(name) + 1 if name in _TAG_HEADERS else 0


def find_layout(rows: Sequence[Row]) -> Layout:
    """Judges by a table's first rows, of which at least one has cells. Errors give the line."""
    header_row = _find_header([row for row in rows if row.cells])
    header = [cell.lower() for cell in header_row.cells]
    rows = [r for r in rows if r.line > header_row.line and not is_header(r.cells, header)]
    filled = [row for row in rows if row.cells] or [header_row]
    widths = Counter(len(row.cells) for row in filled)
    width = len(header) or max(widths, key=lambda width: (width > 1, widths[width], -width))
    if named := [place for place, name in enumerate(header) if tag_rank(name)]:
        tag = max(named, key=lambda place: _holds_entities(column(rows, place)))
    else:
        tag = _find_tag_column(filled, width)
    if named := [place for place, name in enumerate(header) if token_rank(name)]:
        token = max(named, key=lambda p: (not repeats(rows, p), header[p] != "text", -p))
    else:
        token = _find_token_column(rows, tag, width)
    if not header:
        _check_first_row(filled, tag)
    _check_tokens_vary(rows, token, tag)
    groups, counters = find_id_columns(rows, header, token, tag, width)
    by_ids = ids_part_sentences(rows, header, groups)
    return Layout(token, tag, width, header, header_row.line, groups, counters, not by_ids)


def is_header(cells: list[str], header: list[str]) -> bool:
    return bool(header) and len(cells) == len(header) and [c.lower() for c in cells] == header


def _find_header(filled: list[Row]) -> Row:
    """A title may stand above it."""
    for row in filled[: _MOST_TITLE_ROWS + 1]:
        names_tokens, names_tags = any(map(token_rank, row.cells)), any(map(tag_rank, row.cells))
        if names_tokens and names_tags:
            return row
        if any(map(is_tag, row.cells)):
            break
        if row is filled[0] and len(row.cells) > 1 and (names_tokens or names_tags):
            # "word LOC" is no header, but a row whose tag lacks its prefix.
            labels = {cell[2:] for other in filled for cell in other.cells if is_tag(cell)}
            if labels.isdisjoint(row.cells) and not any(
                any(map(token_rank, other.cells)) and any(map(tag_rank, other.cells))
                for other in filled[1 : _MOST_TITLE_ROWS + 1]
            ):
                return row
    return Row(0, [])


def _holds_entities(cells: list[str]) -> tuple[bool, bool]:
    tags = [cell for cell in cells if is_tag(cell)]
    return 2 * len(tags) > len(cells), bool(tags)


def _find_tag_column(rows: list[Row], width: int) -> int:
    """The first column of tags, passing over CoNLL-2003's chunks."""
    columns = {place: column(rows, place) or [""] for place in range(1, min(width, MOST_COLUMNS))}
    shares = {place: sum(map(is_tag, cells)) / len(cells) for place, cells in columns.items()}
    if shares and max(shares.values()) < 0.5 and all(is_tag(row.cells[0]) for row in rows):
        return 0
    if not shares or not max(shares.values()):
        raise ItemError(
            "no column of tags such as O and B-LOC, and the file is in no other corpus format",
            rows[0].line,
        )
    candidates = [place for place, share in shares.items() if share >= 0.8 * max(shares.values())]
    if len(columns[candidates[-1]]) < len(rows) or len({len(row.cells) for row in rows}) > 1:
        # Too few lines to say by count whether an extra cell is a layer or half of a token.
        narrowest = min(len(row.cells) for row in rows)
        candidates = [place for place in candidates if place < narrowest] or candidates
    for place in candidates:
        labels = {tag[2:] for tag in columns[place] if is_tag(tag) and tag not in OUTSIDE}
        if labels and not labels <= CHUNK_LABELS:
            return place
    return candidates[-1]


def _find_token_column(rows: Sequence[Row], tag: int, width: int) -> int:
    """The first column that holds neither ids, nor a file's name, nor the whole sentence."""
    if width <= 2:
        return int(not tag)
    wordy = [p for p in range(min(width, MOST_COLUMNS)) if p != tag and not holds_ids(rows, p)]
    varied = [place for place in wordy if not repeats(rows, place)]
    if varied and (varied[0] < tag or not tag):
        return varied[0]
    token = next((place for place in wordy if place < tag), abs(tag - 1))
    steps = neighbours(rows, token)
    counts_rows = len(steps) > 1 and all(numbers(a) < numbers(b) for a, b in steps)
    is_id = repeats(rows, token) or (holds_ids(rows, token) and counts_rows)
    if is_id and any(2 * sum(map(is_tag, c := column(rows, p))) < len(c) for p in varied):
        first = next(row for row in rows if len(row.cells) > token)
        raise ItemError(
            f"the tokens would be ids, such as {first.cells[token][:40]!r}. "
            'Add a header that names the columns "token" and "tag"',
            first.line,
        )
    return token


def _check_first_row(filled: Sequence[Row], tag: int) -> None:
    """One with no tag is either a header in words that we do not know, or a fault."""
    line, cells, _ = filled[0]
    if len(cells) > tag and cells[tag][:1].isalpha() and not any(map(is_tag, cells)):
        raise ItemError(
            f"{cells[tag][:40]!r} is not a tag. Write O, or a prefix and a label: B-LOC. "
            'If this row is a header, name the columns "token" and "tag"',
            line,
        )


def _check_tokens_vary(rows: Sequence[Row], token: int, tag: int) -> None:
    """A value that stays while the tags change, and then gives way to another, is an id."""
    if not repeats(rows, token) or any(row.note and row.note[0] == "text" for row in rows):
        return
    whole = [row for row in rows if len(row.cells) > max(token, tag)]
    repeated = [
        first
        for first, second in pairwise(whole)
        if first.cells[token] == second.cells[token] and first.cells[tag] != second.cells[tag]
    ]
    if len({row.cells[token] for row in repeated}) > 1:
        raise ItemError(
            f"the tokens would repeat an id, such as {repeated[0].cells[token][:40]!r}. "
            'The file needs a column of words; name it "token" in a header',
            repeated[0].line,
        )
