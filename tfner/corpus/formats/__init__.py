"""The file formats. Each is a module with `recognizes` and `read`, and a place in `FORMATS`."""

from collections.abc import Iterator
from typing import Protocol

from tfner.corpus.formats import (
    arrow,
    brat,
    columns,
    conll2012,
    conllu,
    docbin,
    json_values,
    sentence_rows,
    treebank,
    typed,
)
from tfner.corpus.source import Located, Source


class Format(Protocol):
    def recognizes(self, source: Source) -> bool:
        """Judges by the file's name and head, and leaves the rest unread."""

    def read(self, source: Source) -> Iterator[Located]: ...


# The first that recognizes a file reads it. Binary formats come before any text is decoded.
FORMATS: tuple[Format, ...] = (
    arrow,
    docbin,
    brat,
    typed,
    json_values,
    treebank,
    conll2012,
    conllu,
    sentence_rows,
    columns,
)


def recognize(source: Source) -> Format:
    return next(format for format in FORMATS if format.recognizes(source))
