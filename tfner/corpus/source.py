"""An open corpus file, as the formats see it."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from tfner.corpus.limits import MAX_BLOCK_CHARACTERS
from tfner.corpus.options import ReadOptions
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.files import decoded

logger = logging.getLogger(__name__)

_HEAD_CHARACTERS = 1 << 18

Line = tuple[int, str]


class Located(NamedTuple):
    line: int
    sentence: Sentence
    span_lines: Sequence[int] = ()  # where each span has a line of its own


class ItemError(TfnerError):
    """A fault in one of several tags or spans. The caller knows which line that one is on."""

    def __init__(self, message: str, index: int = 0) -> None:
        super().__init__(message)
        self.index = index


class Notices:
    """Gathers what reading skipped or decided, to say each thing once for a whole corpus."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._firsts: dict[str, str] = {}

    def add(self, message: str, place: str, example: str = "") -> None:
        self._counts[message] += 1
        if message not in self._firsts:
            self._firsts[message] = f"{place}: {message}{example and f': {example}'}"

    def log(self) -> None:
        for message, first in self._firsts.items():
            logger.warning("%s (%d in all)", first, self._counts[message])


class Source(ExitStack):
    """The text is read once, so a pipe will do. Its head can be looked at any number of times."""

    def __init__(
        self, path: Path, options: ReadOptions | None = None, notices: Notices | None = None
    ) -> None:
        super().__init__()
        self.path = path
        self.options = options or ReadOptions()
        self._notices = notices or Notices()

    def error(self, line: int, message: object) -> TfnerError:
        return TfnerError(f"{self.path}:{line}: {message}")

    def notice(self, line: int, message: str, example: str = "") -> None:
        self._notices.add(message, f"{self.path}:{line}", example)

    @cached_property
    def _stream(self) -> IO[str]:
        file = self.enter_context(self.path.open("rb"))
        return self.enter_context(decoded(file, str(self.path), self.options.encoding))

    @cached_property
    def head(self) -> str:
        """The start of the text. It ends with a whole line, unless that is over the limit."""
        return self._stream.read(_HEAD_CHARACTERS) + self._stream.readline(MAX_BLOCK_CHARACTERS)

    @cached_property
    def head_lines(self) -> list[str]:
        return self.head.removesuffix("\n").split("\n")

    @cached_property
    def first_line(self) -> str:
        """The first that is not empty."""
        return self.head.lstrip().partition("\n")[0].strip()

    def read_more(self, count: int) -> str:
        """The next characters after the head."""
        return self._stream.read(count)

    def lines(self) -> Iterator[Line]:
        rest = iter(partial(self._stream.readline, MAX_BLOCK_CHARACTERS + 1), "")
        for number, line in enumerate(chain(self.head_lines, rest), 1):
            line = line.removesuffix("\n")
            if len(line) > MAX_BLOCK_CHARACTERS:
                raise self.error(
                    number,
                    f"a line over the limit of {MAX_BLOCK_CHARACTERS:,} characters. Split it",
                )
            yield number, line

    def blocks(self) -> Iterator[list[Line]]:
        """Each run of lines that are not empty."""
        block: list[Line] = []
        size = 0
        for number, line in chain(self.lines(), [(0, "")]):
            if line.strip():
                block.append((number, line))
                size += len(line)
                if size > MAX_BLOCK_CHARACTERS:
                    raise self.error(
                        block[0][0],
                        f"a sentence over the limit of {MAX_BLOCK_CHARACTERS:,} characters. "
                        "Put an empty line after each sentence",
                    )
            elif block:
                yield block
                block, size = [], 0
