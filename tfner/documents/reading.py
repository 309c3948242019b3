"""`tfner.read`, and the way from one file to its texts."""

import io
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO

from tfner.documents.folders import find_files
from tfner.documents.kinds import HEAD_SIZE, Kind, kind_of
from tfner.documents.limits import MAX_DEPTH, MAX_FILE_SIZE, TOO_DEEP, Budget, Metered, read_whole
from tfner.documents.parts import (
    DAMAGED,
    Attachment,
    Enclosure,
    Gap,
    Part,
    Passage,
    Sheet,
    Unreadable,
    within,
)
from tfner.documents.results import Problem, Text
from tfner.documents.splitting import SplitOptions, Splitter
from tfner.errors import TfnerError
from tfner.files import text_stream
from tfner.inputs.lines import Lines

STANDARD_INPUT = "Standard input"
_log = logging.getLogger(__name__)


def read(
    path: str | os.PathLike[str],
    *,
    column: str | None = None,
    encoding: str = "utf-8",
    on_error: Callable[[TfnerError], object] | None = None,
) -> Iterator[tuple[str, str]]:
    """(text, id) for each page, sheet, mail and so on, in a file or in all files of a folder.

    With `column`, each row of a table is one text. `encoding` is that of plain text.
    Whatever cannot be read is passed to `on_error`, or else logged as a warning, and the rest is
    still read. With no `on_error`, a file that was named and gives nothing raises TfnerError.
    """
    name = os.fspath(path)
    check_inputs([name], encoding)
    results = read_files(find_files([name]), SplitOptions(encoding, column=column))
    return _pairs(results, on_error or _log.warning, not on_error and not os.path.isdir(name))


def _pairs(
    results: Iterator[Text | Problem], on_error: Callable[[TfnerError], object], must_give: bool
) -> Iterator[tuple[str, str]]:
    held: list[str] = []  # until it is clear whether the file gives anything
    for result in results:
        if isinstance(result, Text):
            must_give = False
        else:
            held.append(result.message)
        while held and not must_give:
            on_error(TfnerError(held.pop(0)))
        if isinstance(result, Text):
            yield result.text, result.id
    if held:
        raise TfnerError("\n".join(held))


def check_inputs(paths: Iterable[str], encoding: str, advice: str = "") -> None:
    for path in paths:
        if path != "-" and not os.path.exists(path):
            raise TfnerError(f"{path[:200]} is not a file or a folder{advice}")
    text_stream(io.BytesIO(), encoding)


def is_plain(path: str, encoding: str) -> bool:
    """Whether the file's own characters are its text, as in CSV, JSON and HTML too."""
    if not os.path.isfile(path):
        return not os.path.isdir(path)  # a look into a pipe would use up its start
    try:
        with open(path, "rb") as stream:
            return kind_of(stream.read(HEAD_SIZE), path, encoding) is Kind.TEXT
    except (Unreadable, OSError):
        return False


def read_files(
    items: Iterable[str | Text | Problem], options: SplitOptions
) -> Iterator[Text | Problem]:
    """What is not a path is passed on as it is."""
    for item in items:
        if not isinstance(item, str):
            yield item
            continue
        try:
            with open(item, "rb", buffering=0) as stream:
                yield from read_stream(stream, item, options, os.path.getsize(item))
        except OSError as error:
            yield Problem.of(item, item, str(error.strerror))


def read_stream(
    stream: IO[bytes], name: str, options: SplitOptions, size: int = 0
) -> Iterator[Text | Problem]:
    """A pipe has no `size`, and may unpack as far as the largest file."""
    file = _OpenFile(name, name, options, Budget(size or MAX_FILE_SIZE))
    is_blank = not options.has_rows
    for result in file.guard(file.read(stream, name, options.encoding)):
        is_blank = False
        yield result
    if is_blank:  # like an empty text file, so that every file is seen in the results
        yield Text("", name, name, name)


@dataclass(frozen=True)
class _OpenFile:
    """A file on disk, or one within it."""

    file: str
    id: str
    options: SplitOptions
    budget: Budget
    depth: int = 0

    def guard(self, results: Iterable[Text | Problem]) -> Iterator[Text | Problem]:
        """Ends `results` with a Problem, where they would raise."""
        try:
            yield from results
        except (KeyboardInterrupt, SystemExit, GeneratorExit, ImportError):
            raise
        except BaseException as error:  # a panic in a Rust library is no Exception
            _log.debug("Reading %s failed", self.id, exc_info=True)
            if isinstance(error, TfnerError) and not isinstance(error, Unreadable):
                yield Problem(self.file, str(error))  # it names the file and the line
            else:
                yield Problem.of(self.file, self.id, _cause(error))

    def read(
        self, raw: IO[bytes], name: str, encoding: str, is_shown: bool = False
    ) -> Iterator[Text | Problem]:
        stream = io.BufferedReader(raw, HEAD_SIZE)  # type: ignore[type-var]
        kind = kind_of(stream.peek(), name, encoding)
        if kind is Kind.TEXT:
            yield from Splitter(self.file, self.id, self.options).text(
                Lines(stream, self.id, encoding)
            )
        elif kind is Kind.GZIP:
            import gzip

            unpacked = Metered(gzip.GzipFile(fileobj=stream), self.budget)
            inner_name = name[:-3] if name.lower().endswith(".gz") else name
            yield from self._inner("").read(unpacked, inner_name, encoding)  # type: ignore[arg-type]
        elif kind is not Kind.PICTURE:
            yield from self._results(_parts(kind, stream, encoding, self.budget))
        elif not is_shown:
            raise Unreadable(
                "it is a picture, with no text to read. If it is a scan, run OCR on it"
            )

    def _inner(self, place: str) -> "_OpenFile":
        if self.depth >= MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        return replace(self, id=within(self.id, place), depth=self.depth + 1)

    def _results(self, parts: Iterable[Part]) -> Iterator[Text | Problem]:
        splitter = Splitter(self.file, self.id, self.options)
        names: Counter[str] = Counter()
        for part in parts:
            if isinstance(part, Passage):
                yield from splitter.passage(part)
            elif isinstance(part, Sheet):
                yield from splitter.sheet(part)
            elif isinstance(part, Gap):
                yield Problem.of(self.file, within(self.id, part.place), part.cause)
            else:
                names[part.place] += 1
                count = names[part.place]
                inner = self._inner(f"{part.place} ({count})" if count > 1 else part.place)
                yield from inner.guard(inner._open(part))
        splitter.finish()

    def _open(self, part: Attachment | Enclosure) -> Iterator[Text | Problem]:
        if isinstance(part, Enclosure):
            return self._results(part.parts)
        encoding = part.encoding or self.options.encoding
        return self.read(io.BytesIO(part.data), part.place, encoding, part.is_shown)


def _parts(kind: Kind, stream: IO[bytes], encoding: str, budget: Budget) -> Iterator[Part]:
    """Each format's libraries are imported only when it is met."""
    if kind is Kind.PDF:
        from tfner.documents.formats import pdf

        return pdf.read(read_whole(stream))
    if kind is Kind.RTF:
        from tfner.documents.formats import rtf

        return rtf.read(read_whole(stream))
    if kind in (Kind.MAIL, Kind.MBOX):
        from tfner.documents.formats import mail

        if kind is Kind.MBOX:
            return mail.read_mailbox(stream, encoding)
        return mail.read(read_whole(stream), encoding)
    from tfner.documents.formats import containers

    data = read_whole(stream)
    return containers.read_zip(data, budget) if kind is Kind.ZIP else containers.read_ole(data)


def _cause(error: BaseException) -> str:
    """The libraries raise errors of every type on a damaged file."""
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, RecursionError):
        return "its parts are nested too deeply"
    if isinstance(error, MemoryError):
        return "there is not enough memory to read it"
    return (isinstance(error, OSError) and error.strerror) or DAMAGED
