"""The documents that `tfner tag` is given."""

import argparse
import io
import logging
import sys
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import IO

from tfner.errors import TfnerError
from tfner.inputs.lines import MAX_DOCUMENT_SIZE, OVER_THE_LIMIT, Lines
from tfner.inputs.records import column_records, json_keys, line_records

NamedText = tuple[str, str]

_READ_AHEAD = 64  # documents
_PAUSE_SECONDS = 0.005
_log = logging.getLogger(__name__)


def check_input(options: argparse.Namespace) -> None:
    """Whatever can be refused before the model is loaded."""
    if options.text is not None and options.files:
        raise TfnerError("Give files or --text, not both")
    if options.id is not None and options.column is None:
        raise TfnerError("--id needs --column, which names the column that holds the text")
    for path in (Path(name) for name in options.files if name != "-"):
        if not path.exists() or path.is_dir():
            raise TfnerError(f"{str(path)[:200]} is not a file. To tag a string, pass --text")
        if not _has_rows(options) and path.stat().st_size > MAX_DOCUMENT_SIZE:
            raise _too_long(str(path))


def read_bursts(options: argparse.Namespace) -> Iterator[Iterator[NamedText]]:
    """The documents with their ids, in runs. A run ends wherever the input makes us wait."""
    is_piped = options.text is None and not all(Path(n).is_file() for n in options.files or "-")
    texts = _with_pauses(_texts(options)) if is_piped else _texts(options)
    for first in filter(None, texts):
        yield chain([first], iter(lambda: next(texts, None), None))


def _with_pauses(texts: Iterator[NamedText]) -> Iterator[NamedText | None]:
    """None comes before each wait. A thread does the reading, since only it may block."""
    arrived: Queue[NamedText | Exception] = Queue(_READ_AHEAD)

    def read() -> None:
        try:
            while True:
                arrived.put(next(texts))
        except Exception as error:  # StopIteration too
            arrived.put(error)

    Thread(target=read, daemon=True).start()
    while True:
        try:
            item = arrived.get(timeout=_PAUSE_SECONDS)
        except Empty:
            yield None
            item = arrived.get()
        if isinstance(item, StopIteration):
            return
        if isinstance(item, Exception):
            raise item
        yield item


def _has_rows(options: argparse.Namespace) -> bool:
    return options.lines or options.column is not None


def _too_long(name: str) -> TfnerError:
    return TfnerError(f"{name} is {OVER_THE_LIMIT}. Split it, or use --lines")


def _texts(options: argparse.Namespace) -> Iterator[NamedText]:
    if options.text is not None and options.column is None:
        texts = options.text.splitlines() if options.lines else [options.text]
        yield from zip(texts, map(str, count(1)), strict=False)
        return
    for lines in _sources(options):
        yield from _rows(lines, options) if _has_rows(options) else [(_whole(lines), lines.name)]


def _sources(options: argparse.Namespace) -> Iterator[Lines]:
    if options.text is not None:
        stream: IO[bytes] = io.BytesIO(options.text.encode(errors="surrogateescape"))
        yield Lines(stream, "--text", "utf-8", "Put it in a file, and pass --encoding")
        return
    for name in options.files or ["-"]:
        if name == "-":
            stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
            yield Lines(stream, "Standard input", options.encoding)
        else:
            with Path(name).open("rb", buffering=0) as stream:
                yield Lines(stream, name, options.encoding)


def _whole(lines: Lines) -> str:
    # Line ends are kept as they are, so that offsets count the file's own characters.
    text = io.StringIO(newline="")
    for line in lines:
        if lines.number == 1:
            _hint_at_column(line, lines.name)
        text.write(line)
        if text.tell() > MAX_DOCUMENT_SIZE:
            raise _too_long(lines.name)
    return text.getvalue()


def _rows(lines: Lines, options: argparse.Namespace) -> Iterator[NamedText]:
    if options.column is None:
        records = line_records(lines)
    else:
        records = column_records(lines, options.column, options.id)
    prefix = f"{lines.name}:" if len(options.files) > 1 else ""
    numbers = count(1)
    for record in records:
        if record:
            text, identifier = record
            if options.column is None and lines.number == 1:
                _hint_at_column(text, lines.name)
            yield text, f"{prefix}{next(numbers)}" if identifier is None else identifier


def _hint_at_column(text: str, name: str) -> None:
    if keys := json_keys(text):
        key = "text" if "text" in keys else keys[0]
        _log.warning("%s looks like JSON Lines. To tag one field, pass --column %.40s", name, key)
    elif name.lower().endswith((".csv", ".tsv")):
        _log.warning("%s looks like a table. To tag one column, pass --column and its name", name)
