"""CoNLL-U, with each word's tag among the attributes of its last column: NER=B-LOC."""

import re
from collections.abc import Iterator

from tfner.corpus.schemes import is_tag
from tfner.corpus.source import Line, Located, Source
from tfner.corpus.tables.cells import read_note
from tfner.corpus.tags import TaggedToken, tagged_sentence

_WIDTH = 10
_match_id = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?").fullmatch
_find_tag = re.compile(r"(?:^|\|)(?:name|ne|ner|ner_tag|NamedEntity)=([^|]*)", re.IGNORECASE).search


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t" if "\t" in line.strip() else None)]


def recognizes(source: Source) -> bool:
    lines = [line for line in source.head_lines[:500] if line.strip() and line[0] != "#"]
    rows = [cells for cells in map(_cells, lines) if len(cells) == _WIDTH and _match_id(cells[0])]
    if 2 * len(rows) <= len(lines):
        return False
    # With a column of bare tags, it is read as any other table.
    return any(_find_tag(cells[-1]) for cells in rows) or not any(
        2 * sum(map(is_tag, column)) > len(rows) for column in zip(*rows, strict=True)
    )


def read(source: Source) -> Iterator[Located]:
    has_tags = False
    for block in source.blocks():
        notes = {k: v for _, line in block for k, v in read_note(line.rstrip()).items()}
        words = list(_words([row for row in block if not row[1].startswith("#")], source))
        has_tags = has_tags or any(word.tag for word in words)
        if any(word.token for word in words):
            rows = [word._replace(tag=word.tag or "O") for word in words]
            yield tagged_sentence(rows[0].line, rows, notes, source)
    if not has_tags:
        raise source.error(
            1, "CoNLL-U with no entities. Put each tag in the last column, as NER=B-LOC"
        )


def _words(lines: list[Line], source: Source) -> Iterator[TaggedToken]:
    """A contraction has a row before those of its words. It stands for them if it has the tag."""
    contraction: TaggedToken | None = None
    last_part = 0
    for number, line in lines:
        cells = _cells(line)
        if len(cells) != _WIDTH or not (word_id := _match_id(cells[0])):
            raise source.error(number, "a row of CoNLL-U needs a number and nine more columns")
        found = _find_tag(cells[-1])
        word = TaggedToken(number, cells[1], found[1] if found and found[1] != "_" else "")
        if word_id[2] == "-":
            contraction, last_part = (word, int(word_id[3])) if word.tag else (None, 0)
        elif word_id[2]:
            continue  # an empty node, which is not in the text
        elif word.tag or int(word_id[1]) > last_part:
            contraction, last_part = None, 0
            yield word
        elif contraction:
            yield contraction
            contraction = None
