"""Reads a corpus file or folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from tfner.corpus.checks import CorpusChecks
from tfner.corpus.copies import Placed, without_copies
from tfner.corpus.counting import COUNTINGS
from tfner.corpus.formats import FORMATS, brat, recognize
from tfner.corpus.limits import MAX_FILE_BYTES, MAX_HELD_BYTES, held_bytes
from tfner.corpus.options import ReadOptions
from tfner.corpus.sentence import Sentence
from tfner.corpus.source import CorpusFile, Notices
from tfner.errors import TfnerError

_COPIES = ("gold_conll", "auto_conll", "gold_skel", "auto_skel")
# Hidden files, documentation, and what Hugging Face datasets saves beside its tables.
_is_not_data = re.compile(
    r"\..*|(readme|licen[cs]e)(\..*)?|.*\.md|(dataset_infos?|dataset_dict)\.json",
    re.IGNORECASE,
).fullmatch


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


def stream_corpus(
    path: Path, options: ReadOptions | None = None, *, quiet: bool = False
) -> Iterator[Sentence]:
    """Holds one sentence at a time. Some faults show only at the end, so read to the end.

    `quiet` is for a second reading, whose notices have been given already.
    """
    options = options or ReadOptions()
    notices, checks = Notices(), CorpusChecks()
    is_empty = True
    for sentence in without_copies(_entries(path, options, notices, checks), notices):
        is_empty = False
        yield sentence
    if not quiet:
        notices.log()
        checks.warn_of_absent_genres(options.skip_genres, str(path))
    if is_empty:
        raise TfnerError(f"{path} holds no sentences")


def _entries(
    path: Path, options: ReadOptions, notices: Notices, checks: CorpusChecks
) -> Iterator[Placed]:
    files = corpus_files(path, options.pattern, notices)
    for file in files:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise TfnerError(f"{file} is over the limit of 1 GiB for a corpus file. Split it")
    for name, known in ((options.format, FORMATS), (options.offsets, COUNTINGS)):
        if name and name not in known:
            raise TfnerError(f"{name!r} is not one of {', '.join(known)}")
    for file in files:
        with CorpusFile(file, options, notices) as source:
            for entry in FORMATS[options.format or recognize(source)](source):
                checks.add(entry, source)
                if entry.sentence.genre not in options.skip_genres:
                    yield str(file), entry


def is_part_of_corpus(file: Path, path: Path) -> bool:
    """Whether reading `path` reads `file`, under whatever name."""
    parts = (part for main in corpus_files(path) for part in brat.pair(main))
    return file.exists() and any(map(file.samefile, parts))


def corpus_files(path: Path, pattern: str = "*", notices: Notices | None = None) -> list[Path]:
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
            for file in files:
                if notices and not file.name.endswith(_COPIES):
                    notices.add(f"skipped, as only the {ending} files are read", str(file))
            return copies
    # brat and datasets save their settings beside the data, and a brat document is two files.
    companions = {file.with_name("state.json") for file in files if file.suffix == ".arrow"}
    if annotated := [file for file in files if file.suffix.lower() == ".ann"]:
        companions.update(brat.beside(file, ".txt") for file in annotated)
        companions.update(file for file in files if file.suffix.lower() == ".conf")
    return [file for file in files if file not in companions]
