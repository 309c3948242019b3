"""Where a tagger's model came from, so that another process can open the same one."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tfner.errors import TfnerError
from tfner.storage.config import CONFIG_FILE
from tfner.storage.folder import needed_names
from tfner.storage.manifest import MANIFEST_FILE, file_checksum
from tfner.storage.presets import PRESETS, preset_at

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Origin:
    """Every installation has the zoo, so a pickle needs only the name of one of its models.

    Another machine may not have any other folder, so a pickle carries that folder's files.
    """

    place: str  # a name in the zoo, or an absolute path
    checksums: tuple[str, ...]
    files: Files | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, folder: Path) -> "Origin":
        preset = preset_at(folder)
        return cls(preset.name if preset else str(folder.resolve()), _checksums(folder))

    def __reduce__(self) -> tuple[Any, ...]:
        files = None if self.place in PRESETS else self.read_files()
        return Origin, (self.place, self.checksums, files)

    def locate(self) -> Path:
        folder = PRESETS[self.place].folder if self.place in PRESETS else Path(self.place)
        if _checksums(folder) == self.checksums:
            return folder
        if self.files:
            return unpack(self.files, owner=self)
        if Path(self.place).is_absolute():
            raise TfnerError(f"{self.place} has changed or gone since it was loaded. Load it again")
        raise TfnerError(
            f"This tfner has another {self.place} than the one that pickled the tagger. "
            "Install the same version on every machine"
        )

    def read_files(self) -> Files:
        return self.files or {
            name: path.read_bytes() for name, path in _paths(self.locate()).items()
        }


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise TfnerError(f"{name!r:.80} is not a file of a model's folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def unpack(files: Files, owner: object) -> Path:
    """Into a temporary folder, which lasts as long as `owner`."""
    folder = Path(tempfile.mkdtemp(prefix="tfner-"))
    weakref.finalize(owner, _remove, folder, os.getpid())
    write_files(files, folder)
    return folder


def _remove(folder: Path, maker: int) -> None:
    if os.getpid() == maker:  # a forked child leaves its parent's alone
        shutil.rmtree(folder, ignore_errors=True)


def _paths(folder: Path) -> dict[str, Path]:
    return {name: folder / name for name in needed_names(folder) if (folder / name).is_file()}


def _checksums(folder: Path) -> tuple[str, ...]:
    """A manifest speaks for the other files, but the config may have been corrected by hand."""
    paths = _paths(folder)
    names = (MANIFEST_FILE, CONFIG_FILE) if MANIFEST_FILE in paths else paths
    return tuple(file_checksum(path) for name, path in paths.items() if name in names)
