"""Reads a stream a line at a time, and knows whether the next line has arrived."""

import codecs
import io
import select
from collections import deque
from typing import IO, Self

from tfner.errors import TfnerError

# A document is held whole, with its entities. One that is all names then fits in 8 GB.
MAX_DOCUMENT_SIZE = 16 << 20
OVER_THE_LIMIT = f"over the limit of {MAX_DOCUMENT_SIZE >> 20} MiB for one document"

_CHUNK = 1 << 16
_BAD_BYTE = "\udcff"  # stands in the decoded text until its line is reached
codecs.register_error("tfner.mark", lambda error: (_BAD_BYTE, getattr(error, "end", 0)))


class Lines:
    """Each line keeps its own line end. `stream` is unbuffered, so a read takes what has come."""

    def __init__(self, stream: IO[bytes], name: str, encoding: str, advice: str) -> None:
        try:
            "".encode(encoding)
        except LookupError:
            raise TfnerError(f"--encoding {encoding} is not a known text encoding") from None
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        decoder = codecs.getincrementaldecoder(codec)("tfner.mark")
        self.name = name
        self.number = 0  # of the last line given
        self._stream = stream
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=False)
        self._bad_encoding = f"not {encoding}. {advice}"
        self._ready: deque[str] = deque()
        self._unfinished = io.StringIO(newline="")
        self._has_ended = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        while not self._ready:
            if self._has_ended:
                raise StopIteration
            self._read()
        self.number += 1
        if _BAD_BYTE in (line := self._ready.popleft()):
            raise self.error(self._bad_encoding)
        return line

    def put_back(self, lines: list[str]) -> None:
        self._ready.extendleft(reversed(lines))
        self.number -= len(lines)

    def error(self, problem: str, number: int | None = None) -> TfnerError:
        return TfnerError(f"{self.name}, line {number or self.number}: {problem}")

    def would_wait(self) -> bool:
        while not (self._ready or self._has_ended):
            if not self._has_input():
                return True
            self._read()
        return False

    def _has_input(self) -> bool:
        try:
            return self._stream.seekable() or bool(select.select([self._stream], [], [], 0)[0])
        except (OSError, ValueError):  # Windows cannot ask this of a pipe
            return False

    def _read(self) -> None:
        if self._unfinished.tell() > MAX_DOCUMENT_SIZE:
            raise self.error(f"it is {OVER_THE_LIMIT}", self.number + 1)
        chunk = self._stream.read(_CHUNK)
        self._has_ended = not chunk
        try:
            text = self._decoder.decode(chunk, final=self._has_ended)
        except UnicodeError:  # UTF-16 without its byte order mark
            raise self.error(self._bad_encoding, self.number + 1) from None
        lines = io.StringIO(text, newline="").readlines()
        rest = lines.pop() if lines and lines[-1][-1] not in "\r\n" else ""
        if lines:
            lines[0] = self._unfinished.getvalue() + lines[0]
            self._unfinished = io.StringIO(newline="")
        self._unfinished.write(rest)
        if self._has_ended and self._unfinished.tell():
            lines.append(self._unfinished.getvalue())
        self._ready += lines
