"""Where `tfner redact` and `tfner restore` write: standard output, or a file that is no input."""

import codecs
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

from tfner.documents.kinds import HEAD_SIZE
from tfner.errors import TfnerError
from tfner.files import staged
from tfner.text.characters import printable


class Inputs:
    """The files that must not be written, under any of their names."""

    def __init__(self, paths: Iterable[str | os.PathLike[str] | None]) -> None:
        self._files = set(map(_identity, filter(None, paths))) - {None}

    def refuse(self, target: Path | None) -> None:
        """None stands for standard output."""
        if _identity(target or sys.stdout) in self._files:
            raise TfnerError(f"{target or 'The output'} is also an input. Write to another place")


def _identity(file: str | os.PathLike[str] | IO[str]) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        stream = sys.stdin if file == "-" else file
        status = os.stat(stream if isinstance(stream, str | os.PathLike) else stream.fileno())
        return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
    return None


@contextmanager
def opened(path: str, encoding: str) -> Iterator[tuple["io.BufferedReader[Any]", str]]:
    """A file or standard input, and the encoding that gives a copy its byte order mark too."""
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as source:
        stream = io.BufferedReader(source, HEAD_SIZE)  # type: ignore[type-var]
        is_marked = stream.peek().startswith(codecs.BOM_UTF8)
        yield stream, "utf-8-sig" if is_marked else encoding


def write(texts: Iterable[str], target: Path | None, encoding: str) -> None:
    """A file appears whole or not at all."""
    if target is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="")
        sys.stdout.writelines(map(printable, texts) if sys.stdout.isatty() else texts)
        return
    with (
        staged(target) as draft,
        draft.open("w", encoding=encoding, errors="backslashreplace", newline="") as file,
    ):
        file.writelines(texts)
