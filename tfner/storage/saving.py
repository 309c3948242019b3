"""Puts a new model into a folder, and removes nothing but what tfner itself wrote there.

The model is drafted in a scratch folder. Once it is whole, one rename marks it ready, and its
files are moved into place. If that is interrupted, whoever opens the folder next finishes it.
"""

import logging
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from tfner.errors import TfnerError
from tfner.files import HIDDEN, claimed, flush_to_disk, scratch_folder
from tfner.storage import names
from tfner.storage.config import CONFIG_FILE, read_config
from tfner.storage.manifest import (
    MANIFEST_FILE,
    file_checksum,
    files_under,
    read_manifest,
    write_manifest,
)

_DRAFT, _READY = "draft", "ready"
_log = logging.getLogger(__name__)


class Output:
    """A folder that this process alone may write a model to. Made by `claim_output`."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self.path = path
        self._scratch = scratch

    def check(self, *, overwrite: bool) -> None:
        """Only an earlier model is ever replaced, and only when the user has said so."""
        if not self.path.exists() or (self.path.is_dir() and _is_empty(self.path)):
            return
        if not _holds_model(self.path):
            raise TfnerError(f"{self.path} exists, and is not a tfner model. Choose a new folder")
        if not overwrite:
            raise TfnerError(f"{self.path} already holds a model. Pass --overwrite to replace it")

    @contextmanager
    def drafting(self, unlisted: Collection[str] = ()) -> Iterator[Path]:
        """Gives an empty folder, whose files become the model if all goes well.

        `unlisted` files count as the user's, so nothing will ever remove them.
        """
        draft = self._scratch / _DRAFT
        draft.mkdir()
        try:
            yield draft
            write_manifest(draft, [name for name in files_under(draft) if name not in unlisted])
            for name in files_under(draft):
                flush_to_disk(draft / name)
            draft.rename(self._scratch / _READY)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        _install(self._scratch / _READY, self.path)


@contextmanager
def claim_output(path: Path) -> Iterator[Output]:
    """Fails at once if the folder cannot be written, or if another run is writing it."""
    path = Path(os.path.realpath(path))
    with claimed(path) as scratch:
        shutil.rmtree(scratch / _DRAFT, ignore_errors=True)
        if (scratch / _READY).exists():
            _install(scratch / _READY, path)
        yield Output(path, scratch)


@contextmanager
def drafting_copy(source: Path, target: Path, *, overwrite: bool) -> Iterator[Path]:
    """For a folder that is made from the model in `source`."""
    if target.exists() and target.samefile(source):
        raise TfnerError(f"{target} is the model itself. Choose a folder beside it")
    with claim_output(target) as output:
        output.check(overwrite=overwrite)
        with output.drafting() as draft:
            yield draft


def finish_interrupted_save(path: Path) -> None:
    if (scratch_folder(path.resolve()) / _READY).exists():
        with claim_output(path):
            pass


def remove_model(folder: Path) -> None:
    remove_files(folder, _unchanged_files(folder))
    with suppress(OSError):
        folder.rmdir()


def remove_files(folder: Path, files: Iterable[str]) -> None:
    """Also removes the inner folders that this leaves empty."""
    for name in files:
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def _is_empty(folder: Path) -> bool:
    return all(p.name.startswith(HIDDEN) or p.name == "lost+found" for p in folder.iterdir())


def _holds_model(folder: Path) -> bool:
    try:
        return read_manifest(folder) is not None or bool(read_config(folder))
    except TfnerError:
        return False


def _unchanged_files(folder: Path) -> list[str]:
    """Those that tfner wrote, with the list itself last."""
    if not _holds_model(folder):
        return []
    listed = read_manifest(folder)
    if listed is None:
        return [name for name in names.FORMAT_1 if (folder / name).is_file()]
    present = (name for name in listed if (folder / name).is_file())
    inside = (name for name in present if (folder / name).resolve().is_relative_to(folder))
    return [*(n for n in inside if file_checksum(folder / n) == listed[n]), MANIFEST_FILE]


def _install(ready: Path, target: Path) -> None:
    """Each step may be repeated, so it can start again from wherever it was stopped."""
    if not target.exists():
        ready.rename(target)
        return
    if (new := read_manifest(ready)) is not None:
        ours = set(_unchanged_files(target))
        remove_files(target, ours - new.keys() - {MANIFEST_FILE})
        # The old config and list go last, as they say which of the old files are ours.
        for name in sorted(
            files_under(ready), key=lambda n: (n == MANIFEST_FILE, n == CONFIG_FILE)
        ):
            _move_in(ready / name, target / name, may_replace=name in ours)
    shutil.rmtree(ready)


def _move_in(new: Path, place: Path, *, may_replace: bool) -> None:
    if os.path.lexists(place) and not may_replace:
        if place.is_file() and file_checksum(place) == file_checksum(new):
            return
        if place.name in names.FOR_PEOPLE:
            kept, place = place, _unused_name(place, "new")
            _log.warning("Kept %s, which may be your work. The new one is %s", kept, place.name)
        else:
            aside = place.rename(_unused_name(place, "old"))
            _log.warning("%s was not as tfner wrote it, so it is kept as %s", place, aside.name)
    place.parent.mkdir(parents=True, exist_ok=True)
    new.replace(place)


def _unused_name(path: Path, mark: str) -> Path:
    paths = (path.with_name(f"{path.stem}.{mark}{n or ''}{path.suffix}") for n in count())
    return next(candidate for candidate in paths if not os.path.lexists(candidate))
