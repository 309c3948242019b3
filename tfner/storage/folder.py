"""Reads a model folder's files, and notices when one is not what was saved."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tfner.errors import TfnerError
from tfner.storage import names
from tfner.storage.config import CONFIG_FILE, read_config
from tfner.storage.manifest import MANIFEST_FILE, checksum, file_checksum, read_manifest
from tfner.storage.presets import PRESETS

_log = logging.getLogger(__name__)


class Folder:
    """A model's or a word table's. A folder of format 1 has no checksums to compare with."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._checksums = read_manifest(path)

    def check_config(self, format_version: int) -> None:
        if self._checksums is None and format_version > 1:
            raise _missing(self.path / MANIFEST_FILE)
        # People correct a description by hand, and the rest is checked as it is parsed.
        if not self._is_as_saved(CONFIG_FILE, file_checksum(self.path / CONFIG_FILE)):
            _log.warning("%s has changed since it was saved", self.path / CONFIG_FILE)

    @contextmanager
    def reading(self, name: str) -> Iterator[bytes]:
        """Gives the file's content, and names the file in any error that comes of parsing it."""
        with naming_errors(self.path / name) as path:
            content = path.read_bytes()
            self._check(name, checksum(name, content))
            yield content

    def read(self, name: str) -> bytes:
        with self.reading(name) as content:
            return content

    @contextmanager
    def locating(self, name: str) -> Iterator[Path]:
        """The same, but it gives the path, for a file that should not be copied into memory."""
        with naming_errors(self.path / name) as path:
            self._check(name, file_checksum(path))
            yield path

    def _is_as_saved(self, name: str, found: str) -> bool:
        return self._checksums is None or self._checksums.get(name) == found

    def _check(self, name: str, found: str) -> None:
        if not self._is_as_saved(name, found):
            raise TfnerError(
                f"{self.path / name} is damaged, or belongs to another model: its checksum is not "
                f"the one in {MANIFEST_FILE}. Copy the whole model folder again"
            )


@contextmanager
def naming_errors(path: Path) -> Iterator[Path]:
    """The libraries that parse a model's files share no exception type."""
    if not path.is_file():
        raise _missing(path)
    try:
        yield path
    except (TfnerError, MemoryError):
        raise
    except Exception as error:
        reason = str(error).partition("\n")[0][:200]
        raise TfnerError(f"{path} is damaged or cut short: {reason}") from error


def _missing(path: Path) -> TfnerError:
    return TfnerError(f"{path} is missing. Copy the whole model folder again")


def needed_names(folder: Path) -> list[str]:
    """The files of the folder that tagging and training may read. Some may not be there."""
    listed = read_manifest(folder)
    return [MANIFEST_FILE, *filter(names.is_needed, names.FORMAT_1 if listed is None else listed)]


def model_files(folder: Path) -> dict[str, Path]:
    """Where each of those files lies, the shared word table included."""
    paths = {name: folder / name for name in needed_names(folder)}
    if table := read_config(folder).shared_vectors:
        paths |= {name: PRESETS[table].folder / name for name in names.TABLE}
    return {name: path for name, path in paths.items() if path.is_file()}
