"""Which column of a table holds the tokens, which the tags, and which mark off the sentences."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tfner.corpus.schemes import OUTSIDE, is_tag
from tfner.corpus.tables.cells import Row, holds_tags, is_list, listed_tags
from tfner.errors import TfnerError

LONG_SENTENCE = 250

_HEADERS = {
    "token": "(token|word|char|character)s?|form|text|mot|wort|woord|palabra|palavra|parola|слово"
    "|字|字符|词|词语|単語",
    "tag": "(word.|ner.)?(tag|label)s?|ner|bio|entity|ne.coarse.lit|étiquette|etikett|etiqueta"
    "|etichetta|rótulo|метка|тег|标签|标注|ラベル",
    "sentence": "(sent(?!iment)|satz|frase|oraci[oó]n|句).*|phrase|zin",
}
_is_layer = re.compile(r"tag|label|ner|pos(?!t)|lang|entity|chunk|head").search
_is_id = re.compile(r"[A-Za-z_]{0,10}[0-9]{1,9}([-._:][a-z]?[0-9]{1,9}){0,4}").fullmatch
_is_chunk = re.compile(r".-(NP|VP|PP|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP)").fullmatch
_MOST_COLUMNS = 100  # that are looked at
_ADVICE = "Name the columns by their numbers or headers, as in --columns token=1,tag=3"


class TableLayout(NamedTuple):
    token: int
    tag: int
    width: int
    header: list[str]  # in lower case
    has_lists: bool  # each row is a whole sentence
    groups: list[int]  # a sentence starts where one of these columns changes
    counters: list[int]  # or where one of these starts to count again
    ignores_empty_rows: bool
    marks_sentences: bool


class _Column:
    """One column over a table's first rows."""

    def __init__(self, rows: Sequence[Row], place: int, name: str) -> None:
        self.place, self.name = place, name
        cells = [row.cells[place] if len(row.cells) > place else None for row in rows]
        self.cells = [cell for cell in cells if cell is not None]
        # Each two cells that have no empty row between them.
        steps = [(above, below) for above, below in pairwise(cells) if None not in (above, below)]
        self.changes = sum(below not in (above, "") for above, below in steps)
        self.repeats = bool(steps) and 2 * self.changes <= len(steps)
        self.holds_ids = all(map(_is_id, self.cells))
        runs = [cell for cell, _ in groupby(filter(None, self.cells))]
        self.never_comes_back = len(runs) == len(set(runs))
        tags = {cell: count for cell, count in Counter(self.cells).items() if holds_tags(cell)}
        self.tags = sum(tags.values())
        self.has_entities = any(_is_entity_tag(tag) for cell in tags for tag in listed_tags(cell))


def _is_entity_tag(tag: str) -> bool:
    """CoNLL-2003's chunks have the same form."""
    return is_tag(tag) and tag not in OUTSIDE and not _is_chunk(tag)


def is_named(name: str, role: str, roles: Mapping[str, str]) -> bool:
    name = name.lower()
    is_given = name == roles.get(role) and not name.isdigit()
    return is_given or bool(re.fullmatch(_HEADERS[role], name))


def as_header(row: Row) -> list[str]:
    """Files that were joined repeat the header, each with its byte order mark."""
    return [cell.lstrip("\ufeff").lower() for cell in row.cells]


def find_layout(rows: Sequence[Row], roles: Mapping[str, str], *, has_text: bool) -> TableLayout:
    """Judges by a table's first rows, less its comments. `roles` are the user's own choices."""
    header = _find_header([row for row in rows if row.cells], roles)
    rows = [row for row in rows if not header or as_header(row) != header]
    widths = Counter(len(row.cells) for row in rows if row.cells)
    width = len(header) or max(widths, key=lambda n: (n > 1, widths[n], -n))
    names = (header or [""] * width)[:_MOST_COLUMNS]
    columns = [_Column(rows, place, name) for place, name in enumerate(names)]
    named = {role: _named(columns, role, roles) for role in _HEADERS}

    tag = _choose_tags(columns, named["tag"], is_given="tag" in roles)
    has_lists = 4 * sum(map(is_list, tag.cells[:500])) > len(tag.cells[:500])
    others = [column for column in columns if column is not tag]
    if tokens := [column for column in named["token"] if column is not tag]:
        token = min(tokens, key=lambda column: (column.repeats, column.name == "text"))
    else:
        token = _choose_tokens(others, tag, has_lists=has_lists)

    sentences = [column for column in named["sentence"] if column not in (token, tag)][:1]
    unread = [] if "sentence" in roles else [column for column in others if column is not token]
    unread = [column for column in unread if not _is_layer(column.name)]
    gaps = sum(is_filled for is_filled, _ in groupby(bool(row.cells) for row in rows)) - 1
    groups = sentences + [c for c in unread if _is_group(c, token, has_gaps=gaps > 0)]
    numbers = [c for c in unread if c.place < token.place and c.holds_ids and c not in groups]
    # Empty rows still part sentences whose ids are all 1, or are those of their documents.
    has_sentence_ids = any(len(set(column.cells) - {""}) > 1 for column in sentences)
    ids_outnumber_gaps = any(column.changes >= max(gaps, 1) for column in groups)
    # A file that is a single run of rows holds one sentence only if something in it says so.
    is_one_sentence = not header and not rows[-1].cells and len(rows) <= LONG_SENTENCE + 1
    counts_again = any(len(set(column.cells)) < len(column.cells) for column in numbers)
    has_ids = has_sentence_ids or ids_outnumber_gaps
    return TableLayout(
        *(token.place, tag.place, width, header, has_lists),
        groups=[column.place for column in groups],
        counters=[] if sentences else [column.place for column in numbers],
        ignores_empty_rows=has_ids,
        marks_sentences=gaps > 0 or has_ids or counts_again or has_text or is_one_sentence,
    )


def _find_header(rows: list[Row], roles: Mapping[str, str]) -> list[str]:
    """The first row, if it has no tag and it names the columns."""
    cells = rows[0].cells
    labels = {cell[2:] for row in rows for cell in row.cells if cell[2:] and is_tag(cell)}
    # "word LOC" is no header, but a row whose tag lacks its prefix.
    if any(map(holds_tags, cells)) or not labels.isdisjoint(cells):
        return []
    named = [any(is_named(cell, role, roles) for cell in cells) for role in ("token", "tag")]
    return as_header(rows[0]) if all(named) or (labels and (any(named) or roles)) else []


def _named(columns: list[_Column], role: str, roles: Mapping[str, str]) -> list[_Column]:
    if role not in roles:
        free = [c for c in columns if {c.name, str(c.place + 1)}.isdisjoint(roles.values())]
        return [column for column in free if is_named(column.name, role, roles)]
    if given := [c for c in columns if roles[role] in (c.name, str(c.place + 1))]:
        return given[:1]
    known = ", ".join(column.name or str(column.place + 1) for column in columns)
    raise TfnerError(f"--columns names {roles[role]!r}, but the columns are {known}")


def _choose_tags(columns: list[_Column], named: list[_Column], *, is_given: bool) -> _Column:
    """The first that holds entities' tags, or else the last that holds any."""
    most = max(column.tags for column in named or columns)
    if len(columns) == 1 or not (most or named or len(columns) == 2):
        raise TfnerError(
            f"no column of tags such as O and B-LOC. {_ADVICE}, or the format with --corpus-format"
        )
    tagged = [column for column in named or columns if column.tags >= 0.8 * most]
    tagged = [column for column in tagged if column.place] or tagged  # a token may be O
    tag = next((column for column in tagged if column.has_entities), tagged[-1])
    for other in columns[1:] if named and most and not (tag.has_entities or is_given) else ():
        if other.has_entities and other.tags >= 0.8 * most:
            raise TfnerError(f"{tag.name!r} has no entities, but {other.name!r} has. {_ADVICE}")
    return tag


def _choose_tokens(others: list[_Column], tag: _Column, *, has_lists: bool) -> _Column:
    """The first that holds neither ids, nor a file's name, nor the whole sentence."""
    before = [column for column in others if column.place < tag.place] or others
    named = [column for column in before if column.cells and not _is_layer(column.name)]
    if has_lists:
        found = [c for c in named if any(" " in cell or not cell.isascii() for cell in c.cells)]
    else:
        found = [c for c in named if not c.repeats and (len(others) == 1 or not c.holds_ids)]
    # In a very short file, words may repeat too.
    found += (column for column in named if has_lists or column.cells[0].isalpha())
    if not found:
        raise TfnerError(f"the tokens would be ids, or are missing. {_ADVICE}")
    return found[0]


def _is_group(column: _Column, token: _Column, *, has_gaps: bool) -> bool:
    """Whether a column numbers or names the documents or the sentences."""
    if column.place < token.place or re.match(r"doc|file|article|para|tweet|text$", column.name):
        return column.repeats and (column.holds_ids or column.never_comes_back)
    return column.repeats and column.holds_ids and column.never_comes_back and not has_gaps
