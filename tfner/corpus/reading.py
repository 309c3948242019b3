"""Reads a corpus file or folder, telling the format from the content."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from tfner.corpus import columns, conll2012, json_lines
from tfner.corpus.schemes import is_tag
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.files import decoded
from tfner.trees.brackets import read_trees, tree_words

MAX_FILE_BYTES = 1 << 30
_COPIES = ("gold_conll", "auto_conll", "gold_skel", "auto_skel")
_is_not_data = re.compile(r"\..*|(readme|licen[cs]e)(\..*)?|.*\.md", re.IGNORECASE).fullmatch


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    tag_names: tuple[str, ...] = ()  # for tags saved as numbers
    position_digits: bool = False  # each token is a character and its place in a word
    pattern: str = "*"  # the names to read in a folder
    skip_genres: tuple[str, ...] = ()


def read_corpus(path: Path, options: ReadOptions | None = None) -> list[Sentence]:
    options = options or ReadOptions()
    sentences = [
        sentence
        for file in corpus_files(path, options.pattern)
        for sentence in _read_file(file, options)
        if sentence.genre not in options.skip_genres
    ]
    if not sentences:
        raise TfnerError(f"{path} holds no sentences")
    return sentences


def corpus_files(path: Path, pattern: str = "*") -> list[Path]:
    if not path.exists():
        raise TfnerError(f"{path} does not exist")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.rglob(pattern)
        if file.is_file() and not any(map(_is_not_data, file.relative_to(path).parts))
    )
    # The CoNLL-2012 release keeps up to four copies of a document. Read the first kind there is.
    for ending in _COPIES:
        if copies := [file for file in files if file.name.endswith(ending)]:
            if others := [file for file in files if not file.name.endswith(_COPIES)]:
                print(
                    f"{path}: only the {ending} files are read; "
                    f"skipped {len(others)} more, such as {others[0].name}",
                    file=sys.stderr,
                )
            return copies
    return files


def _read_file(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise TfnerError(f"{path} is over the limit of 1 GiB for a corpus file. Split it")
    name = str(path)
    with decoded(path.open("rb"), name, options.encoding) as file:
        numbered = ((number, line.rstrip("\n")) for number, line in enumerate(file, 1))
        opening = list(islice(numbered, 200))
        lines = chain(opening, numbered)
        first = next((line.strip() for _, line in opening if line.strip()), "")
        # A file of columns may well begin with the token ( or {.
        tagged = len(first.split()) > 1 and any(
            is_tag(cell) and not set(cell) & set(')"') for cell in first.split()[1:]
        )
        if re.match(r'\[?\s*\{\s*["}]', first) or (first in ("[", "{")):
            yield from json_lines.read(lines, name, tag_names=options.tag_names)
        elif first.startswith("(") and (not tagged or first.count("(") > 2):
            for _, tree in read_trees(lines, name):
                yield Sentence.from_tokens(tree_words(tree), None, tree)
        elif conll2012.recognizes(first):
            yield from conll2012.read(lines, name)
        elif path.suffix.lower() in (".jsonl", ".ndjson", ".json") and not tagged:
            yield from json_lines.read(lines, name, tag_names=options.tag_names)
        else:
            yield from columns.read(lines, name, position_digits=options.position_digits)
