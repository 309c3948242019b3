"""Reading users' text files, and writing files and folders whole or not at all."""

import codecs
import io
import os
import shutil
import tempfile
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tfner.errors import TfnerError


@contextmanager
def decoded(
    stream: IO[bytes], name: str, encoding: str = "utf-8", newline: str | None = None
) -> Iterator[IO[str]]:
    try:
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        text = io.TextIOWrapper(stream, "utf-8-sig" if is_utf8 else encoding, newline=newline)
    except LookupError:
        raise TfnerError(f"--encoding {encoding} is not a known text encoding") from None
    try:
        with text:
            yield text
    except UnicodeEncodeError:
        raise  # the output's fault, not this file's
    except UnicodeError as error:
        raise TfnerError(
            f"{name} is not {encoding} ({getattr(error, 'reason', error)}). "
            "Name its encoding with --encoding, such as cp1252, gb18030 or utf-16"
        ) from None


@contextmanager
def staged(target: Path, ours: Container[str] = ()) -> Iterator[Path]:
    """Gives a path to write a file or a folder at, which becomes `target` if all goes well.

    A folder that is replaced loses the names in `ours`, and keeps whatever else it held.
    """
    target = target.absolute()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as holder:
        draft = Path(holder, target.name)
        yield draft
        for path in draft.rglob("*") if draft.is_dir() else [draft]:
            if path.is_file():
                with path.open("r+b") as file:
                    os.fsync(file.fileno())
        if not (draft.is_dir() and target.is_dir()):
            draft.replace(target)
            return
        # No call swaps two folders. If we die between the renames, the old one is still whole.
        previous = Path(holder).with_name(f"{Path(holder).name}.previous")
        target.rename(previous)
        draft.rename(target)
        for path in list(previous.iterdir()):
            if path.name not in ours and not (target / path.name).exists():
                path.rename(target / path.name)
        shutil.rmtree(previous)
