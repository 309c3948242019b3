"""CoNLL-U, with each word's tag among the attributes of its last column: NER=B-LOC."""

import re
from collections.abc import Iterator

from tfner.corpus.source import CorpusFile, Entry, Line
from tfner.corpus.tables.cells import read_note
from tfner.corpus.tags import TaggedToken, tagged_sentence

_ATTRIBUTE = r"(?:.*\|)?(?i:name|ne|ner|ner_tag|NamedEntity)=([^|]*)"
_NINE_CELLS = r"[\d-]+(?:(?:\t[^\t\n]*){8}\t|(?: +\S+){8} +)"
has_tagged_row = re.compile(f"^{_NINE_CELLS}{_ATTRIBUTE}", re.MULTILINE).search
_match_tag = re.compile(_ATTRIBUTE).match


def read(source: CorpusFile) -> Iterator[Entry]:
    if not has_tagged_row(source.head):
        raise source.error(1, "CoNLL-U with no entities. Put tags in the last column: NER=B-LOC")
    for block in source.blocks():
        notes = {k: v for _, line in block for k, v in read_note(line.rstrip()).items()}
        if words := list(_words([row for row in block if row[1][0] != "#"], source)):
            yield tagged_sentence(words[0].line, words, notes, source)


def _words(lines: list[Line], source: CorpusFile) -> Iterator[TaggedToken]:
    """Leaves out empty nodes, and the row that a contraction has before those of its words."""
    needs_tag = False
    for number, line in lines:
        cells = [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)]
        if len(cells) != 10 or not re.fullmatch(r"\d{1,9}([-.]\d{1,9})?", cells[0]):
            raise source.error(number, "a row of CoNLL-U needs a number and nine more columns")
        found = _match_tag(cells[-1])
        tag = found[1] if found and found[1] != "_" else ""
        if needs_tag and not tag:
            raise source.error(number, "only the contraction above has a tag. Tag its words")
        needs_tag = "-" in cells[0] and tag not in ("", "O")
        if cells[0].isdigit():
            yield TaggedToken(number, cells[1], tag or "O")
