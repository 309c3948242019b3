"""An open corpus file, as the formats see it."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Literal, NamedTuple

from tfner.corpus.counting import Mark
from tfner.corpus.limits import MAX_BLOCK_CHARACTERS
from tfner.corpus.options import ReadOptions
from tfner.corpus.sentence import Sentence
from tfner.errors import TfnerError
from tfner.files import decoded

logger = logging.getLogger(__name__)

HEAD_CHARACTERS = 1 << 18

Line = tuple[int, str]
# How many of its text's entities a record claims to have, if its tool may export other copies.
Coverage = Literal["", "all", "some"]


class Entry(NamedTuple):
    """A sentence on its way out of a file."""

    line: int
    sentence: Sentence
    marks: Sequence[Mark] = ()  # spans that are still the file's own numbers
    usual: str = "characters"  # how its tool counts; empty if that depends on the tool's settings
    coverage: Coverage = ""
    span_lines: Sequence[int] = ()  # where each span has a line of its own


class PlacedError(TfnerError):
    """Its message already names the file and the line."""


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


class CorpusFile(ExitStack):
    """The text is read once, so a pipe will do. Its head can be looked at any number of times."""

    def __init__(self, path: Path, options: ReadOptions, notices: Notices) -> None:
        super().__init__()
        self.path = path
        self.options = options
        self._notices = notices

    def error(self, line: int, message: object) -> TfnerError:
        return PlacedError(f"{self.path}:{line}: {message}")

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Puts the file and the line before the message of any error within."""
        try:
            yield
        except PlacedError:
            raise
        except TfnerError as error:
            raise self.error(line, error) from None

    def notice(self, line: int, message: str, example: str = "") -> None:
        self._notices.add(message, f"{self.path}:{line}", example)

    @cached_property
    def stream(self) -> IO[str]:
        """The formats find it just past the head."""
        file = self.enter_context(self.path.open("rb"))
        return self.enter_context(decoded(file, str(self.path), self.options.encoding))

    @cached_property
    def head(self) -> str:
        """The start of the text. It ends with a whole line, unless that is over the limit."""
        head = self.stream.read(HEAD_CHARACTERS) + self.stream.readline(MAX_BLOCK_CHARACTERS)
        if len(head) > 10 and not head[1:20:2].strip("\0"):
            raise self.error(1, "it is full of NULs. If it is UTF-16, pass --encoding utf-16-le")
        return head

    @cached_property
    def head_lines(self) -> list[str]:
        return self.head.removesuffix("\n").split("\n")

    def lines(self) -> Iterator[Line]:
        rest = iter(partial(self.stream.readline, MAX_BLOCK_CHARACTERS + 1), "")
        for number, line in enumerate(chain(self.head_lines, rest), 1):
            line = line.removesuffix("\n")
            self.check_size(number, len(line))
            yield number, line

    def blocks(self) -> Iterator[list[Line]]:
        """Each run of lines that are not empty."""
        block: list[Line] = []
        size = 0
        for number, line in chain(self.lines(), [(0, "")]):
            if line.strip():
                block.append((number, line))
                size += len(line)
                self.check_size(block[0][0], size)
            elif block:
                yield block
                block, size = [], 0

    def check_size(self, line: int, characters: int) -> None:
        if characters > MAX_BLOCK_CHARACTERS:
            limit = f"the limit of {MAX_BLOCK_CHARACTERS:,} characters"
            raise self.error(line, f"a line, a sentence or a document over {limit}. Split it")
