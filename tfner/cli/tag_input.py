"""The documents that `tfner tag` is given."""

import argparse
import io
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from queue import Empty, Queue
from threading import Thread

from tfner.cli.copies import FileSet
from tfner.documents.folders import find_files
from tfner.documents.reading import STANDARD_INPUT, check_inputs, is_plain, read_files, read_stream
from tfner.documents.results import Problem, Text
from tfner.documents.splitting import SplitOptions, Splitter
from tfner.errors import TfnerError
from tfner.inputs.lines import Lines

_READ_AHEAD = 64  # documents
_PAUSE_SECONDS = 0.005


class Input:
    """Making one refuses whatever can be refused before the model is loaded."""

    def __init__(self, flags: argparse.Namespace) -> None:
        if flags.text is not None and flags.files:
            raise TfnerError("Give files or --text, not both")
        if flags.id is not None and flags.column is None:
            raise TfnerError("--id needs --column, which names the column that holds the text")
        check_inputs(flags.files, flags.encoding, ". To tag a string, pass --text")
        self._text: str | None = flags.text
        named = set(flags.files or ["-"] * (flags.text is None))
        folders = list(filter(os.path.isdir, flags.files))
        # Listed now, so that the total is known, and less the file that the output goes to.
        outputs, found = FileSet([sys.stdout, sys.stderr]), find_files(flags.files or named)
        self.files = [f for f in found if f in named or isinstance(f, Problem) or f not in outputs]
        if folders and not self.files:
            raise TfnerError(f"There are no files in {', '.join(folders)}")
        is_several = bool(folders) or len(self.files) > 1
        self.options = SplitOptions(flags.encoding, flags.lines, flags.column, flags.id, is_several)
        self.is_piped = not all(os.path.isfile(p) or os.path.isdir(p) for p in named)
        self.is_plain = not folders and all(is_plain(path, flags.encoding) for path in named)

    def bursts(self) -> Iterator[Iterator[Text | Problem]]:
        """The documents, in runs. A run ends wherever the input makes us wait."""
        results = _with_pauses(self._results()) if self.is_piped else self._results()
        for first in filter(None, results):
            yield chain([first], iter(lambda: next(results, None), None))

    def _results(self) -> Iterator[Text | Problem]:
        if self._text is not None:
            yield from self._typed(self._text)
        for file in self.files:
            if file == "-":
                stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
                yield from read_stream(stream, STANDARD_INPUT, self.options)
            else:
                yield from read_files([file], self.options)

    def _typed(self, text: str) -> Iterable[Text]:
        if not self.options.has_rows:
            return [Text(text, "1", "", "1")]
        stream = io.BytesIO(text.encode(errors="surrogateescape"))
        lines = Lines(stream, "--text", "utf-8", "Put it in a file, and pass --encoding")
        return Splitter("", "", self.options).text(lines)


def _with_pauses(results: Iterator[Text | Problem]) -> Iterator[Text | Problem | None]:
    """None comes before each wait. A thread does the reading, since only it may block."""
    arrived: Queue[Text | Problem | Exception] = Queue(_READ_AHEAD)

    def read() -> None:
        try:
            while True:
                arrived.put(next(results))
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
