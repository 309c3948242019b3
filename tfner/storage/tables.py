"""A word table's three files."""

from pathlib import Path

import numpy as np

from tfner.arrays import Array
from tfner.errors import TfnerError
from tfner.features.vectors import WordTable
from tfner.storage import names
from tfner.storage.folder import Folder
from tfner.storage.presets import preset_at


def read_table(folder: Folder, prefix: str = "") -> WordTable:
    with folder.reading(prefix + names.WORDS) as content:
        # Git for Windows may have changed the line ends.
        words = content.replace(b"\r\n", b"\n").decode("utf-8", "surrogatepass").split("\n")
    values, scales = (read_array(folder, prefix + name) for name in (names.VECTORS, names.SCALES))
    if not len(words) == len(values) == len(scales):
        raise TfnerError(f"In {folder.path}, one of {', '.join(names.TABLE)} is cut short")
    return WordTable(words, values, scales)


def read_array(folder: Folder, name: str) -> Array:
    # A mapped file is shared between processes, but Windows cannot replace it. The zoo's never are.
    with folder.locating(name) as path:
        return np.asarray(np.load(path, mmap_mode="r" if preset_at(folder.path) else None))


def write_table(table: WordTable, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / names.WORDS).write_bytes("\n".join(table.words).encode("utf-8", "surrogatepass"))
    np.save(folder / names.VECTORS, table.values)
    np.save(folder / names.SCALES, table.scales)
