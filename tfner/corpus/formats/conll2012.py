"""CoNLL-2012: a word a line, with its POS, a piece of the tree and bracketed entities."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Located, Source
from tfner.errors import TfnerError
from tfner.text.spans import Span
from tfner.trees.brackets import check_writable, escape, escape_label, read_trees, walk

if TYPE_CHECKING:
    from nltk import Tree

_DOCUMENT, _WORD, _POS, _PARSE, _ENTITY = 0, 3, 4, 5, 10
_match_entity = re.compile(r"(?:\(([^()*]+))?(\*?)(\)?)").fullmatch

Row = tuple[int, list[str]]


def recognizes(source: Source) -> bool:
    first = source.first_line
    columns = first.split()
    return first.startswith("#begin document") or (
        len(columns) > _ENTITY and columns[2].isdigit() and "*" in columns[_PARSE]
    )


def read(source: Source) -> Iterator[Located]:
    for block in source.blocks():
        for is_comment, lines in groupby(block, lambda line: line[1].startswith("#")):
            if not is_comment:
                rows = [(number, line.split()) for number, line in lines]
                sentence = _sentence(rows, str(source.path))
                opening = [number for number, columns in rows if columns[_ENTITY][0] == "("]
                yield Located(rows[0][0], sentence, opening)


def _sentence(rows: list[Row], name: str) -> Sentence:
    for number, columns in rows:
        if len(columns) <= _ENTITY:
            raise TfnerError(
                f"{name}:{number}: {len(columns)} columns, where CoNLL-2012 has at least 11"
            )
    words = [columns[_WORD] for _, columns in rows]
    genre = rows[0][1][_DOCUMENT].rpartition("/")[0].partition("/")[0]
    return Sentence.from_tokens(words, _entities(rows, name), _tree(rows, name), genre)


def _entities(rows: list[Row], name: str) -> list[Span]:
    spans = []
    opened: tuple[int, str] | None = None
    for position, (number, columns) in enumerate(rows):
        match = _match_entity(columns[_ENTITY])
        if not match or not (match[2] or (match[1] and match[3])):
            raise TfnerError(f"{name}:{number}: {columns[_ENTITY][:40]!r} is no entity bracket")
        if match[1]:
            if opened:
                raise TfnerError(f"{name}:{number}: an entity opens inside another")
            opened = position, match[1]
        if match[3]:
            if not opened:
                raise TfnerError(f"{name}:{number}: an entity closes that was never opened")
            spans.append(Span(opened[0], position + 1, opened[1]))
            opened = None
    if opened:
        raise TfnerError(f"{name}:{rows[opened[0]][0]}: the entity that opens here never closes")
    return spans


def _tree(rows: list[Row], name: str) -> "Tree | None":
    pieces = [columns[_PARSE] for _, columns in rows]
    if "NOPARSE" in pieces[0] or set(pieces) <= {"*", "-"}:
        return None
    lines = []
    for (number, columns), piece in zip(rows, pieces, strict=True):
        if piece.count("*") != 1:
            raise TfnerError(f"{name}:{number}: the parse column {piece[:40]!r} needs one *")
        tag = "XX" if columns[_POS] == "-NONE-" else escape_label(columns[_POS])
        lines.append((number, piece.replace("*", f"({tag} {escape(columns[_WORD])})")))
    trees = list(read_trees(lines, name))
    if len(trees) != 1:
        line = trees[1][0] if trees else rows[0][0]
        raise TfnerError(f"{name}:{line}: the parse column must hold one tree a sentence")
    return trees[0][1]


def format_sentence(words: list[str], spans: list[Span], tree: "Tree | None", genre: str) -> str:
    """`spans` count words."""
    for text in (*words, *(span.label for span in spans), genre or "-"):
        if text.split() != [text]:
            raise TfnerError(f"CoNLL-2012 cannot hold the white space in {text!r}. Write .jsonl")
    # The genre starts the line, where a bracket or a # would mean something else.
    if "/" in genre or genre.startswith(tuple('#([{"')):
        raise TfnerError(f"CoNLL-2012 cannot hold the genre {genre!r}. Write .jsonl")
    entities = ["*"] * len(words)
    for start, end, label in spans:
        if set(label) & set("()*"):
            raise TfnerError(f"CoNLL-2012 cannot hold the label {label!r}. Write .jsonl")
        entities[start] = f"({label}{'*' * (end - start > 1)}"
        entities[end - 1] += ")"
    parse = _parse_columns(tree) if tree is not None else [("-", "*")] * len(words)
    document = f"{genre}/document" if genre else "document"
    return "".join(
        f"{document}\t0\t{position}\t{word}\t{tag}\t{piece}\t-\t-\t-\t-\t{entity}\t-\n"
        for position, (word, (tag, piece), entity) in enumerate(
            zip(words, parse, entities, strict=True)
        )
    )


def _parse_columns(tree: "Tree") -> list[tuple[str, str]]:
    check_writable(tree)
    columns: list[tuple[str, str]] = []
    opened: list[str] = []
    events = [*walk(tree), ("close", "")]
    closes_word = False
    for (kind, text), (following, _) in zip(events, events[1:], strict=False):
        if kind == "open":
            opened.append(text)
        elif kind == "word":
            closes_word = bool(opened) and following == "close"
            tag = opened.pop() if closes_word else ""
            if starred := [label for label in opened if "*" in label]:
                raise TfnerError(
                    f"CoNLL-2012 cannot hold the tree label {starred[0]!r}. Write .jsonl"
                )
            columns.append((tag or "XX", "".join(f"({label}" for label in opened) + "*"))
            opened = []
        elif closes_word:
            closes_word = False
        else:
            columns[-1] = (columns[-1][0], columns[-1][1] + ")")
    if columns[0][1] == "*":
        raise TfnerError("CoNLL-2012 cannot hold a tree with no phrase. Write .jsonl")
    return columns
