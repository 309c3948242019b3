"""Which column of a table holds the tokens, which the tags, and which number the rows."""

import re
from collections import Counter
from itertools import pairwise

from tfner.corpus.schemes import OUTSIDE, is_tag
from tfner.errors import TfnerError

Row = tuple[int, list[str]]  # a line's number and cells; none for a sentence break

_TOKEN_HEADERS = {"token", "tokens", "word", "words", "text", "form", "char", "character"}
_TAG_HEADERS = {"tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags", "entity", "bio"}
_CHUNK_LABELS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_is_id = re.compile(r"[A-Za-z_]{0,10}[0-9]{1,9}([-.][0-9]{1,9})?").fullmatch
_is_word_range = re.compile(r"[0-9]+[-.][0-9]+").fullmatch


def find_columns(rows: list[Row], name: str) -> tuple[list[Row], int, int]:
    """The rows without any header, and the places of the token and of the tag."""
    filled = [row for row in rows if row[1]]
    if not filled:
        return [], 0, 0
    header = [cell.lower() for cell in filled[0][1]]
    if _TOKEN_HEADERS & set(header) and _TAG_HEADERS & set(header):
        rows = [row for row in rows if [cell.lower() for cell in row[1]] != header]
        width = len(header)
        token_column = next(place for place, cell in enumerate(header) if cell in _TOKEN_HEADERS)
        tag_column = max(
            (place for place, cell in enumerate(header) if cell in _TAG_HEADERS),
            key=lambda place: any(map(is_tag, _column(rows, place))),
        )
    else:
        widths = Counter(len(cells) for _, cells in filled)
        header, width = [], max(widths, key=lambda width: (width > 1, widths[width], -width))
        tag_column = _find_tag_column(filled, width, name)
        token_column = int(not tag_column)
        while token_column < tag_column - 1 and _holds_ids(rows, token_column):
            token_column += 1
    if token_column:
        # CoNLL-U gives a contraction a row of its own, with no tag, before those of its words.
        rows = [
            (number, cells)
            for number, cells in rows
            if not (cells and _is_word_range(cells[0])) or any(map(is_tag, cells[tag_column:]))
        ]
    for number, cells in rows:
        # Further cells are layers or notes if the tag is in its place. Else a token is cut in two.
        if cells and (
            len(cells) <= max(token_column, tag_column)
            or (len(cells) > width > 1 and not is_tag(cells[tag_column]))
        ):
            raise TfnerError(
                f"{name}:{number}: {len(cells)} columns, where the file has {width}. Each line "
                "needs a token and a tag; if a token holds a space, separate the columns with tabs"
            )
    named = [place for place, cell in enumerate(header) if cell.startswith("sent")]
    for place in named[:1] or [p for p in range(token_column) if _holds_ids(rows, p)]:
        rows = _break_at_ids(rows, place, of_sentences=bool(named))
    return rows, token_column, tag_column


def _column(rows: list[Row], place: int) -> list[str]:
    return [cells[place] for _, cells in rows if len(cells) > place]


def _find_tag_column(rows: list[Row], width: int, name: str) -> int:
    """The first column of tags, passing over CoNLL-2003's chunks."""
    columns = {place: _column(rows, place) for place in range(1, width)}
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


def _holds_ids(rows: list[Row], place: int) -> bool:
    return all(map(_is_id, _column(rows, place)))


def _numbers(cell: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]{1,9}", cell)]


def _break_at_ids(rows: list[Row], place: int, *, of_sentences: bool) -> list[Row]:
    """In place of empty lines, a sentence's id may change, or the tokens' numbers start again."""
    steps = [
        (_numbers(first[place]), _numbers(second[place]))
        for (_, first), (_, second) in pairwise(rows)
        if min(len(first), len(second)) > place
    ]
    of_sentences = of_sentences or sum(a == b for a, b in steps) > sum(a > b for a, b in steps)
    broken: list[Row] = []
    last = ""
    for number, cells in rows:
        if len(cells) > place and (own := cells[place]):
            if own != last if of_sentences else _numbers(own) <= _numbers(last):
                broken.append((0, []))
            last = own
        broken.append((number, cells))
    return broken
