"""Reads a stream a line at a time, so that a fault can be given with its line's number."""

import re
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import IO, Self

from tfner.errors import TfnerError
from tfner.files import ENCODING_ADVICE, text_stream

# A document is held whole, with its entities. One that is all names then fits in 8 GB.
MAX_DOCUMENT_SIZE = 16 << 20
OVER_THE_LIMIT = f"over the limit of {MAX_DOCUMENT_SIZE >> 20} MiB for one document"

_find_bad_byte = re.compile("[\udc80-\udcff]").search  # as surrogateescape leaves it


class Lines:
    """Each line keeps its own line end."""

    def __init__(
        self, stream: IO[bytes], name: str, encoding: str = "utf-8", advice: str = ENCODING_ADVICE
    ) -> None:
        self.name = name
        self.number = 0  # of the last line given
        self._text = text_stream(stream, encoding, "", "surrogateescape")
        self._bad_encoding = f"not {encoding}. {advice}"
        self._ahead: deque[str] = deque()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        if not (line := self._ahead.popleft() if self._ahead else self._read(self._text.readline)):
            raise StopIteration
        self.number += 1
        return line

    def put_back(self, lines: list[str]) -> None:
        self._ahead.extendleft(reversed(lines))
        self.number -= len(lines)

    def peek(self, count: int) -> list[str]:
        lines = list(islice(self, count))
        self.put_back(lines)
        return lines

    def place(self, number: int | None = None) -> str:
        return f"{self.name}, line {number or self.number}"

    def error(self, problem: str, number: int | None = None) -> TfnerError:
        return TfnerError(f"{self.place(number)}: {problem}")

    def whole(self, advice: str) -> str:
        """All that is left. The `advice` is for when that is too much."""
        ahead = "".join(self._ahead)
        return self._read(lambda n: ahead + self._text.read(max(n - len(ahead), 0)), f". {advice}")

    def _read(self, read: Callable[[int], str], if_too_long: str = "") -> str:
        number = self.number + 1
        try:
            text = read(MAX_DOCUMENT_SIZE + 1)
        except UnicodeError:
            raise self.error(self._bad_encoding, number) from None
        if len(text) > MAX_DOCUMENT_SIZE:
            raise self.error(f"it is {OVER_THE_LIMIT}{if_too_long}", number)
        if "\0" in text and 4 * text.count("\0") > len(text):
            raise self.error(
                "it is full of NULs. If it is UTF-16, pass --encoding utf-16, "
                "or utf-16-le if it has no byte order mark",
                number,
            )
        if not text.isascii() and (bad := _find_bad_byte(text)):
            lines_before = len(re.findall("\r\n?|\n", text[: bad.start()]))
            raise self.error(self._bad_encoding, number + lines_before)
        return text
