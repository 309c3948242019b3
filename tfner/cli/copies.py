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

_File = str | os.PathLike[str] | IO[str]


class FileSet:
    """Ordinary files, under any of their names."""

    def __init__(self, files: Iterable[_File | None]) -> None:
        self._identities = set(map(_identity, filter(None, files))) - {None}

    def __contains__(self, file: _File) -> bool:
        return _identity(file) in self._identities

    def refuse(self, target: Path | None) -> None:
        """For a set of inputs. None stands for standard output."""
        if (target or sys.stdout) in self:
            raise TfnerError(f"{target or 'The output'} is also an input. Write to another place")


def _identity(file: _File) -> tuple[int, int] | None:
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
        sys.stdout.writelines(map(printable, texts) if sys.stdout.isatty() else texts)
        return
    with (
        staged(target) as draft,
        draft.open("w", encoding=encoding, errors="backslashreplace", newline="") as file,
    ):
        file.writelines(texts)
