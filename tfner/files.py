"""Reading users' text files, and writing files whole or not at all, one writer at a time."""

import codecs
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from tfner.errors import TfnerError

HIDDEN = ".tfner"  # in the name of everything that tfner keeps only while it works
ENCODING_ADVICE = "Name its encoding with --encoding, such as cp1252, gb18030 or utf-16"
_LOCK = "lock"


def text_stream(
    stream: IO[bytes], encoding: str, newline: str | None = None, errors: str = "strict"
) -> io.TextIOWrapper:
    """The one way from a user's bytes to text. It drops UTF-8's byte order mark."""
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        return io.TextIOWrapper(stream, codec, errors, newline)
    except LookupError:
        raise TfnerError(f"--encoding {encoding} is not a known text encoding") from None


@contextmanager
def decoded(
    stream: IO[bytes], name: str, encoding: str = "utf-8", newline: str | None = None
) -> Iterator[IO[str]]:
    try:
        with text_stream(stream, encoding, newline) as text:
            yield text
    except UnicodeEncodeError:
        raise  # the output's fault, not this file's
    except UnicodeError as error:
        reason = getattr(error, "reason", error)
        raise TfnerError(f"{name} is not {encoding} ({reason}). {ENCODING_ADVICE}") from None


def scratch_folder(target: Path) -> Path:
    """Where `target` is drafted. A folder may be a mount point, so its drafts lie inside it."""
    beside = target.with_name(f".{target.name}{HIDDEN}")
    return target / HIDDEN if target.is_dir() and not beside.exists() else beside


@contextmanager
def claimed(target: Path) -> Iterator[Path]:
    """Locks `target` against other runs, and gives its scratch folder.

    That has a fixed name, so whatever a killed run left in it is found by the next.
    """
    from filelock import FileLock, Timeout

    scratch = scratch_folder(target)
    lock = FileLock(scratch / _LOCK, timeout=0)
    try:
        scratch.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise TfnerError(
            f"Another run is writing {target}. Wait for it, or choose another output"
        ) from None
    except OSError as error:
        raise TfnerError(f"Cannot write {target}: {error.strerror}") from None
    try:
        yield scratch
    finally:
        with suppress(OSError):  # Windows cannot remove an open file
            (scratch / _LOCK).unlink()
        lock.release()
        with suppress(OSError):
            scratch.rmdir()


def flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Gives a path to write a file at, which replaces `target` if all goes well."""
    if target.exists() and not target.is_file():  # a pipe or a device, which must stay one
        yield target
        return
    target = Path(os.path.realpath(target))
    with claimed(target) as scratch:
        draft = scratch / f"draft{target.suffix}"
        try:
            draft.write_bytes(b"")
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            flush_to_disk(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
