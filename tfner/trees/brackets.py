"""Bracketed trees as text. nltk's own reader and writer recurse, and do not escape words."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tfner.errors import TfnerError
from tfner.text.characters import BRACKET_ESCAPES
from tfner.trees.binary import MAX_TREE_DEPTH, plain_label

if TYPE_CHECKING:
    from nltk import Tree

MAX_TREE_PIECES = 1_000_000  # brackets, labels and words

_find_pieces = re.compile(r"[()]|[^\s()]+").findall
_ESCAPES = {**BRACKET_ESCAPES, "-SPC-": " "}
_ESCAPE_TABLE = str.maketrans({character: code for code, character in _ESCAPES.items()})
_replace_escapes = re.compile("|".join(_ESCAPES)).sub


def read_trees(lines: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[int, "Tree"]]:
    """Yields each tree with its first line's number, without traces and function tags."""
    from nltk import Tree

    stack: list[Tree] = []
    first_line = pieces = 0
    expects_label = False
    for number, line in lines:
        for piece in _find_pieces(line):
            pieces = pieces + 1 if stack else 0
            if pieces > MAX_TREE_PIECES:
                raise TfnerError(
                    f"{name}:{first_line}: the tree that starts here is over the limit of "
                    f"{MAX_TREE_PIECES:,} brackets, labels and words. Is a bracket missing?"
                )
            if piece == "(":
                if len(stack) > MAX_TREE_DEPTH:
                    raise TfnerError(f"{name}:{number}: a tree over {MAX_TREE_DEPTH} levels deep")
                first_line = first_line if stack else number
                stack.append(Tree("", []))
            elif not stack:
                raise TfnerError(f"{name}:{number}: {piece[:40]!r} stands outside any tree")
            elif piece == ")":
                node = stack.pop()
                if len(node) and node.label() != "-NONE-":
                    if stack:
                        stack[-1].append(node)
                    else:
                        node.set_label(node.label() or "TOP")
                        yield first_line, node
            elif expects_label:
                stack[-1].set_label(plain_label(piece))
            else:
                stack[-1].append(_unescape(piece))
            expects_label = piece == "("
    if stack:
        raise TfnerError(f"{name}:{first_line}: the tree that starts here is never closed")


def walk(tree: "Tree") -> Iterator[tuple[str, str]]:
    """Yields ("open", label), ("word", word) and ("close", "") in the order of the brackets."""
    pending: list[Tree | str | None] = [tree]
    while pending:
        item = pending.pop()
        if item is None:
            yield "close", ""
        elif isinstance(item, str):
            yield "word", item
        else:
            yield "open", item.label()
            pending += [None, *reversed(item)]


def tree_words(tree: "Tree") -> list[str]:
    return [word for kind, word in walk(tree) if kind == "word"]


def escape(word: str) -> str:
    return word.translate(_ESCAPE_TABLE)


def escape_label(label: str) -> str:
    """Labels are never unescaped, so only what would break the brackets is changed."""
    return label.replace("(", "-LRB-").replace(")", "-RRB-").replace(" ", "-SPC-")


def _unescape(word: str) -> str:
    return _replace_escapes(lambda code: _ESCAPES[code[0]], word)


def check_writable(tree: "Tree") -> None:
    """Refuses a word that would be read back as another, or as two."""
    for word in tree_words(tree):
        written = escape(word)
        if written.split() != [written] or _unescape(written) not in (word, _ESCAPES.get(word)):
            raise TfnerError(f"a bracketed tree cannot hold the word {word!r}")


def format_tree(tree: "Tree") -> str:
    check_writable(tree)
    forms = {"open": " ({}", "word": " {}", "close": ")"}
    return "".join(
        forms[kind].format(escape(text) if kind == "word" else escape_label(text))
        for kind, text in walk(tree)
    )[1:]
