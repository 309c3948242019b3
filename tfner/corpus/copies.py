"""Annotation tools export a text once for each person or question. It is still one text."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Located, Source

Copy = tuple[Source, Located]


def reconciled(copies: list[Copy]) -> Iterator[Sentence]:
    """`copies` are the verdicts on one text. One that marks nothing was not annotated."""
    if len({(source.path, *(one.sentence.spans or ())) for source, one in copies}) == 1:
        yield from (one.sentence for _, one in copies)  # the text is simply there several times
        return
    spans = sorted({span for _, one in copies for span in one.sentence.spans or ()})
    marked = [(source, one) for source, one in copies if one.sentence.spans] or copies
    wholes = {tuple(one.sentence.spans or ()) for _, one in marked if one.verdict == "whole"}
    if wholes - {tuple(spans)} or any(a.end > b.start for a, b in pairwise(spans)):
        first_source, first = marked[0]
        source, other = next(c for c in marked if c[1].sentence.spans != first.sentence.spans)
        raise source.error(
            other.line,
            f"this text has other entities at {first_source.path}:{first.line}. "
            "Make the two agree, delete one, or read one annotator's file alone",
        )
    for source, one in copies[1:]:
        source.notice(one.line, "joined a text with an earlier copy of it")
    yield replace(marked[0][1].sentence, spans=spans)
