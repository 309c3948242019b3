"""Word tables from GloVe, word2vec and SENNA files."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np

from tfner.arrays import Array
from tfner.errors import TfnerError
from tfner.features.vectors import WordTable
from tfner.languages import Language


def read_vectors(path: Path, words_path: Path | None, language: Language) -> WordTable:
    """Of the words that share a key, the first is kept: these files list frequent words first."""
    vectors: dict[str, Array] = {}
    try:
        entries = _binary(path) if path.suffix.lower() == ".bin" else _text(path, words_path)
        for word, vector in entries:
            if language.can_be_token(word):
                vectors.setdefault(language.key(word), vector)
    except UnicodeDecodeError:
        raise TfnerError(f"{path} is not UTF-8 text. Binary word2vec must end in .bin") from None
    if not vectors:
        raise TfnerError(f"{path} holds no vectors")
    values = np.stack(list(vectors.values()))
    if not np.isfinite(values).all():
        raise TfnerError(f"{path} holds NaN or infinite numbers")
    return WordTable.from_vectors(list(vectors), values)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            if line := line.replace("\t", " ").strip(" \n"):
                yield number, line


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _text(path: Path, words_path: Path | None) -> Iterator[tuple[str, Array]]:
    lines: Iterator[tuple[int, list[str]]]
    lines = ((number, list(filter(None, line.split(" ")))) for number, line in _lines(path))
    first = next(lines, None)
    if first and len(first[1]) == 2 and all(map(str.isdecimal, first[1])):  # word2vec's header
        first = next(lines, None)
    if not first:
        return
    lines = chain([first], lines)
    if words_path:
        size = len(first[1])
        lines = _with_words(lines, words_path)
    else:
        size = len(first[1]) - 1
        if all(map(_is_number, first[1])) and "." in first[1][0]:
            raise TfnerError(f"{path} has no words. For SENNA, name words.lst in vector_words")
    for number, cells in lines:
        # GloVe has a few words with spaces in them, such as ". . ."
        too_long = (
            len(cells) > size + 1 and _is_number(cells[-size - 1]) and "." in cells[-size - 1]
        )
        try:
            if not size or len(cells) <= size or too_long:
                raise ValueError
            yield " ".join(cells[:-size]), np.array(cells[-size:], np.float32)
        except ValueError:
            raise TfnerError(
                f"{path}:{number}: expected a word and {size or 'its'} numbers, with spaces between"
            ) from None


def _with_words(
    lines: Iterator[tuple[int, list[str]]], words_path: Path
) -> Iterator[tuple[int, list[str]]]:
    for line, word in zip_longest(lines, _lines(words_path)):
        if not line or not word:
            raise TfnerError(f"{words_path} must have one word for each line of the vectors")
        yield line[0], [word[1], *line[1]]


def _binary(path: Path) -> Iterator[tuple[str, Array]]:
    with path.open("rb") as file:
        try:
            count, size = map(int, file.readline(100).split())
            for _ in range(count):
                word = bytearray()
                while (byte := file.read(1)) not in (b" ", b""):
                    word += byte
                vector = np.frombuffer(file.read(4 * size), "<f4", size)
                yield word.decode(errors="replace").strip("\n"), vector
        except ValueError:
            raise TfnerError(f"{path} is not a whole binary word2vec file") from None
