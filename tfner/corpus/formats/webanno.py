"""WebAnno TSV 3, which INCEpTION exports: a token a row, and a column for each layer's feature."""

import re
from collections.abc import Iterator
from itertools import chain

from tfner.corpus.counting import COUNTINGS, Mark
from tfner.corpus.offsets import located
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Entry, Line

_FIRST_FEATURE = 3  # after the token's number, offsets and text
_match_row = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,12})-(\d{1,12})\t").match
# Stacked annotations are parted by bars. One that covers several tokens has a number: PER[2].
_find_values = re.compile(r"((?:\\.|[^|\[\\])+)(\[\d+\])?").findall


def read(source: CorpusFile) -> Iterator[Entry]:
    blocks = source.blocks()
    header = next(blocks, [])
    column = _FIRST_FEATURE + _feature([line for _, line in header], source)
    blocks = (block for block in chain([header], blocks) if block and block[-1][1][0] != "#")
    return (located(_sentence(block, column, source), source) for block in blocks)


def _feature(header: list[str], source: CorpusFile) -> int:
    """The place of the one that holds the labels, among those of all the layers of spans."""
    names: list[str] = []
    for layer, *features in (line.strip().split("|") for line in header if line[:6] == "#T_SP="):
        names += (f"{layer.rpartition('.')[2]}.{name}".lower() for name in features or [""])
    wanted = source.options.roles.get("tag", "namedentity.value")
    if wanted in names or (len(names) == 1 and not source.options.roles):
        return names.index(wanted) if wanted in names else 0
    raise source.error(1, f"pass --columns tag=NAME, with one of: {', '.join(names) or 'none'}")


def _sentence(block: list[Line], column: int, source: CorpusFile) -> Entry:
    text = "\n".join(_unescaped(line[6:]) for _, line in block if line[:6] == "#Text=").lstrip()
    tokens: list[Mark] = []
    marks: dict[object, Mark] = {}
    origin = None  # the offsets count UTF-16 units, from the start of the document
    for number, line in (row for row in block if row[1][0] != "#"):
        cells, row = line.split("\t"), _match_row(line)
        if not row or len(cells) <= column:
            raise source.error(number, "a row needs a number, offsets, a token and its layers")
        origin = int(row[2]) if origin is None else origin
        start, end = int(row[2]) - origin, int(row[3]) - origin
        if not row[1]:  # which marks a part of a token
            tokens.append(Mark(start, end, _unescaped(cells[2])))
        for label, group in _find_values(cells[column]) if cells[column] != "_" else ():
            if label == "*":
                raise source.error(number, "an entity with no label. Give it one")
            first = marks.get(group, Mark(start, end, _unescaped(label), line=number))
            marks[group or (number, label)] = first._replace(end=end)
    words, spans = (COUNTINGS["utf-16"](text, [*one], ()) for one in (tokens, marks.values()))
    if any(text[word.start : word.end] != word.label for word in words):
        raise source.error(block[0][0], "the tokens' offsets do not fit the #Text above them")
    return Entry(block[0][0], Sentence(text, [], [word[:2] for word in words]), spans)


def _unescaped(text: str) -> str:
    controls = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
    return re.sub(r"\\(.)", lambda escape: controls.get(escape[1], escape[1]), text)
