"""The file formats, each with its reader and any writer, and how a file shows which it has."""

import re
from collections.abc import Callable, Iterator

from tfner.corpus.formats import arrow, brat, columns, conllu, docbin, json_values, typed, webanno
from tfner.corpus.formats.trees import read_conll2012, read_treebank
from tfner.corpus.source import CorpusFile, Entry
from tfner.corpus.tables.cells import is_plain_row
from tfner.errors import TfnerError

FORMATS: dict[str, Callable[[CorpusFile], Iterator[Entry]]] = {
    "parquet": arrow.read,
    "spacy": docbin.read,
    "brat": brat.read,
    "webanno": webanno.read,
    "json": json_values.read,
    "typed": typed.read,
    "treebank": read_treebank,
    "conll2012": read_conll2012,
    "conllu": conllu.read,
    "columns": columns.read,
}
_ENDINGS = {".parquet": "parquet", ".arrow": "parquet", ".spacy": "spacy", ".ann": "brat"}
_OPENINGS = {
    "webanno": r"#FORMAT=WebAnno TSV 3",
    "json": r'(\[\s*){0,2}(\{\s*"[^"\n]*"\s*:|\[\s*"[^\n]*",\s*\{)|\[\s*\]\s*\Z',
    "conll2012": r"#begin document|(\S+[ \t]+){2}\d+([ \t]+\S+){2}[ \t]+\S*\*\S*([ \t]+\S+){5}",
    # A table may begin with the token ( too, but then that row ends in a tag.
    "treebank": r"(?!.*[\s,;|](O|[BIMESLU]-\w+)\s*\n)\((\s*[^\s()]*\s*\(|\S+ [^()\n]+\) *$)",
}


def recognize(source: CorpusFile) -> str:
    ending = source.path.suffix.lower()
    if ending in (".zip", ".gz", ".xlsx", ".xls", ".ods", ".docx"):
        raise TfnerError(f"{source.path} is no text file. Unpack it, or save it as CSV or text")
    if ending in _ENDINGS or len(brat.pair(source.path)) == 2:
        return _ENDINGS.get(ending, "brat")
    head = source.head.lstrip()
    if is_plain_row(head.partition("\n")[0].strip()):  # whatever its token looks like
        return "columns"
    for name, opening in _OPENINGS.items():
        if re.match(opening, head, re.MULTILINE):
            return name
    if conllu.has_tagged_row(head):
        return "conllu"
    return "typed" if typed.recognizes(source) else "columns"
