"""Where a tagger's model came from, so that another process can open the same one."""

import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xxhash import xxh3_64

from tfner.errors import TfnerError
from tfner.storage.config import CONFIG_FILE
from tfner.storage.folder import needed_names
from tfner.storage.presets import PRESETS, preset_at

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class ZooOrigin:
    """Every installation has the zoo, so a pickle needs only the name."""

    name: str
    config_checksum: str

    def locate(self) -> Path:
        preset = PRESETS.get(self.name)
        if not preset or _config_checksum(preset.folder) != self.config_checksum:
            raise TfnerError(
                f"This tfner has another {self.name} than the one that pickled the tagger. "
                "Install the same version on every machine"
            )
        return preset.folder

    def read_files(self) -> Files:
        return _read_files(self.locate())


@dataclass(frozen=True)
class FolderOrigin:
    """Another machine may not have the folder, so a pickle carries its files."""

    path: str
    stamps: tuple[tuple[str, int, int], ...]  # each file's name, size and time of change
    files: Files | None = field(default=None, compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return FolderOrigin, (self.path, self.stamps, self.read_files())

    def locate(self) -> Path:
        if self._is_unchanged():
            return Path(self.path)
        return unpack(self.read_files(), owner=self)

    def read_files(self) -> Files:
        if self.files is not None:
            return self.files
        if not self._is_unchanged():
            raise TfnerError(f"{self.path} has changed or gone since it was loaded. Load it again")
        return _read_files(Path(self.path))

    def _is_unchanged(self) -> bool:
        try:
            return all(_stamp(Path(self.path), stamp[0]) == stamp for stamp in self.stamps)
        except OSError:
            return False


Origin = ZooOrigin | FolderOrigin


def origin_of(folder: Path) -> Origin:
    if preset := preset_at(folder):
        return ZooOrigin(preset.name, _config_checksum(folder))
    stamps = tuple(_stamp(folder, name) for name in _names(folder))
    return FolderOrigin(str(folder.resolve()), stamps)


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


def _names(folder: Path) -> list[str]:
    return sorted(name for name in needed_names(folder) if (folder / name).is_file())


def _read_files(folder: Path) -> Files:
    return {name: (folder / name).read_bytes() for name in _names(folder)}


def _stamp(folder: Path, name: str) -> tuple[str, int, int]:
    status = (folder / name).stat()
    return name, status.st_size, status.st_mtime_ns


def _config_checksum(folder: Path) -> str:
    return xxh3_64(json.dumps(json.loads((folder / CONFIG_FILE).read_bytes())).encode()).hexdigest()
