"""The formats with trees: the Penn Treebank's brackets, and CoNLL-2012.

CoNLL-2012 has a word a line, with its POS, a piece of the tree and bracketed entities.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Entry
from tfner.corpus.tokenizing import words_and_spans
from tfner.errors import TfnerError
from tfner.text.spans import Span
from tfner.trees.brackets import escape, escape_label, format_tree, read_trees, tree_words

if TYPE_CHECKING:
    from nltk import Tree

_DOCUMENT, _WORD, _POS, _PARSE, _ENTITY = 0, 3, 4, 5, 10
_match_entity = re.compile(r"(?:\(([^()*]+))?(\*?)(\)?)").fullmatch
_split_at_words = re.compile(r"\(([^\s()]*) [^\s()]+\)| [^\s()]+").split  # keeps the POS

Row = tuple[int, list[str]]


def read_treebank(source: CorpusFile) -> Iterator[Entry]:
    for line, tree in read_trees(source.lines(), str(source.path)):
        yield Entry(line, Sentence.from_tokens(tree_words(tree), None, tree))


def read_conll2012(source: CorpusFile) -> Iterator[Entry]:
    for block in source.blocks():
        for is_comment, lines in groupby(block, lambda line: line[1].startswith("#")):
            if not is_comment:
                rows = [(number, line.split()) for number, line in lines]
                sentence = _sentence(rows, str(source.path))
                opening = [number for number, columns in rows if columns[_ENTITY][0] == "("]
                yield Entry(rows[0][0], sentence, span_lines=opening)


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
        label, star, closes = match.groups() if match else ("", "", "")
        if not (star or (label and closes)):
            raise TfnerError(f"{name}:{number}: {columns[_ENTITY][:40]!r} is no entity bracket")
        if (label and opened) or (closes and not (label or opened)):
            raise TfnerError(f"{name}:{number}: an entity opens inside another, or only closes")
        opened = (position, label) if label else opened
        if closes and opened:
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


def format_treebank(sentence: Sentence) -> str:
    if sentence.tree is None:
        raise TfnerError("it has no tree to write")
    return format_tree(sentence.tree) + "\n"


def format_conll2012(sentence: Sentence) -> str:
    """What would not be read back the same is refused."""
    (words, spans), tree, genre = words_and_spans(sentence), sentence.tree, sentence.genre
    entities = ["*"] * len(words)
    for start, end, label in spans:
        entities[start] = f"({label}{'*' * (end - start > 1)}"
        entities[end - 1] += ")"
    parse = _parse_columns(tree) if tree is not None else ["-\t*"] * len(words)
    document = f"{genre}/document" if genre else "document"
    lines = [
        f"{document}\t0\t{position}\t{word}\t{syntax}\t-\t-\t-\t-\t{entity}\t-\n"
        for position, (word, syntax, entity) in enumerate(zip(words, parse, entities, strict=True))
    ]
    starts_like_another_format = genre.startswith(tuple('#([{"'))
    with suppress(TfnerError):
        copy = _sentence(list(enumerate(map(str.split, lines))), "")
        is_same = copy == Sentence.from_tokens(words, spans, copy.tree, genre)
        has_parse = tree is not None and "NOPARSE" not in parse[0]
        if is_same and (copy.tree is not None) == has_parse and not starts_like_another_format:
            return "".join(lines) + "\n"
    raise TfnerError(
        "CoNLL-2012 cannot hold white space in a word, white space, a bracket or a * in a label "
        "or a genre, or a tree with no phrase. Write .jsonl"
    )


def _parse_columns(tree: "Tree") -> list[str]:
    """Each word's POS, and the brackets that open before it and close after it."""
    parts = _split_at_words(format_tree(tree))
    gaps = pairwise(gap.replace(" ", "") for gap in parts[::2])
    return [
        f"{tag or 'XX'}\t{before.lstrip(')')}*{after.partition('(')[0]}"
        for tag, (before, after) in zip(parts[1::2], gaps, strict=True)
    ]
