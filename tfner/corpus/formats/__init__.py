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
    treebank,
    typed,
    webanno,
)
from tfner.corpus.source import Located, Source
from tfner.corpus.tables.cells import is_plain_row
from tfner.errors import TfnerError


class Format(Protocol):
    def recognizes(self, source: Source) -> bool:
        """Judges by the file's name and head, and leaves the rest unread."""

    def read(self, source: Source) -> Iterator[Located]: ...


# The first that recognizes a file reads it. Those that go by its name come before it is decoded.
_BY_NAME: dict[str, Format] = {"parquet": arrow, "spacy": docbin, "brat": brat}
FORMATS: dict[str, Format] = _BY_NAME | {
    "webanno": webanno,
    "json": json_values,
    "typed": typed,
    "treebank": treebank,
    "conll2012": conll2012,
    "conllu": conllu,
    "columns": columns,
}


def recognize(source: Source) -> str:
    if source.path.suffix.lower() in (".zip", ".gz", ".xlsx", ".xls", ".ods", ".docx"):
        raise TfnerError(f"{source.path} is no text file. Unpack it, or save it as CSV or text")
    for name, format in FORMATS.items():
        if name not in _BY_NAME and is_plain_row(source.first_line):
            break  # whatever its token looks like
        if format.recognizes(source):
            return name
    return "columns"
