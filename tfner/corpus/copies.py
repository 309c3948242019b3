"""doccano and Prodigy export a text once for each person or question. It is still one text."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby, pairwise

from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Entry, Notices
from tfner.errors import TfnerError

Placed = tuple[str, Entry]  # with its file's name

_BY_FIRST_COPY = "SELECT copy FROM copies ORDER BY min(rowid) OVER (PARTITION BY text), rowid"


def without_copies(records: Iterable[Placed], notices: Notices) -> Iterator[Sentence]:
    """Another copy may be in any file, so those tools' records wait on disk, and come last."""
    with closing(sqlite3.connect("")) as waiting:
        waiting.execute("CREATE TABLE copies (text, copy)")
        for file, record in records:
            if record.coverage:
                row = hash(record.sentence.text), pickle.dumps((file, record))
                waiting.execute("INSERT INTO copies VALUES (?, ?)", row)
            else:
                yield record.sentence
        copies = (pickle.loads(copy) for (copy,) in waiting.execute(_BY_FIRST_COPY))
        for _, same in groupby(copies, lambda copy: copy[1].sentence.text):
            yield from _joined(list(same), notices)


def _joined(copies: list[Placed], notices: Notices) -> list[Sentence]:
    if len({(file, *(one.sentence.spans or ())) for file, one in copies}) == 1:
        return [one.sentence for _, one in copies]  # the text is simply there several times
    # A copy that marks nothing was not annotated.
    marked = [(file, one) for file, one in copies if one.sentence.spans] or copies
    first_file, first = marked[0]
    spans = sorted({span for _, one in marked for span in one.sentence.spans or ()})
    overlap = any(left.end > right.start for left, right in pairwise(spans))
    if overlap or any(one.coverage == "all" and one.sentence.spans != spans for _, one in marked):
        file, other = next(c for c in marked if c[1].sentence.spans != first.sentence.spans)
        raise TfnerError(
            f"{file}:{other.line}: this text has other entities at {first_file}:{first.line}. "
            "Make the two agree, delete one, or read one annotator's file alone"
        )
    for file, one in copies[1:]:
        notices.add("joined a text with an earlier copy of it", f"{file}:{one.line}")
    return [replace(first.sentence, spans=spans)]
