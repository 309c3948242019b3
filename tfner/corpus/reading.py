"""Reads a corpus file or folder."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from tfner.corpus.checks import CorpusChecks
from tfner.corpus.formats import brat, recognize
from tfner.corpus.limits import MAX_FILE_BYTES, MAX_HELD_BYTES, held_bytes
from tfner.corpus.options import ReadOptions
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import Notices, Source
from tfner.errors import TfnerError

__all__ = ["ReadOptions", "corpus_files", "read_corpus", "stream_corpus"]

logger = logging.getLogger(__name__)

_COPIES = ("gold_conll", "auto_conll", "gold_skel", "auto_skel")
_is_not_data = re.compile(r"\..*|(readme|licen[cs]e)(\..*)?|.*\.md", re.IGNORECASE).fullmatch


def read_corpus(path: Path, options: ReadOptions | None = None) -> list[Sentence]:
    sentences = []
    size = 0
    for sentence in stream_corpus(path, options):
        sentences.append(sentence)
        size += held_bytes(sentence)
        if size > MAX_HELD_BYTES:
            raise TfnerError(
                f"{path} is over the limit of {MAX_HELD_BYTES >> 30} GiB for a corpus in memory. "
                f"Use a part of it: the first {len(sentences) - 1:,} sentences fit"
            )
    return sentences


def stream_corpus(path: Path, options: ReadOptions | None = None) -> Iterator[Sentence]:
    """Holds one sentence at a time. Some faults show only at the end, so read to the end."""
    options = options or ReadOptions()
    files = corpus_files(path, options.pattern)
    for file in files:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise TfnerError(f"{file} is over the limit of 1 GiB for a corpus file. Split it")
    return _sentences(path, files, options)


def _sentences(path: Path, files: list[Path], options: ReadOptions) -> Iterator[Sentence]:
    notices, checks = Notices(), CorpusChecks()
    is_empty = True
    for file in files:
        with Source(file, options, notices) as source:
            for located in recognize(source).read(source):
                checks.add(located, source)
                if located.sentence.genre not in options.skip_genres:
                    is_empty = False
                    yield located.sentence
    notices.log()
    if is_empty:
        raise TfnerError(f"{path} holds no sentences")
    checks.warn_of_absent_genres(options.skip_genres, str(path))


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
                logger.warning(
                    "%s: only the %s files are read; skipped %d more, such as %s",
                    *(path, ending, len(others), others[0].name),
                )
            return copies
    return brat.without_companions(files)
