"""The list of the files that tfner wrote in a folder, each with its checksum."""

import json
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from xxhash import xxh3_64

from tfner.errors import TfnerError
from tfner.validation import Record, parse

MANIFEST_FILE = "manifest.json"
_TEXT_ENDINGS = (".json", ".txt", ".md", ".toml")
_CHUNK = 1 << 18


class _Manifest(Record, frozen=True):
    xxh3_64: dict[str, str]  # by each file's path within the folder


def checksum(name: str, content: bytes) -> str:
    # Git for Windows changes the line ends of text files, which changes nothing that they say.
    is_text = name.endswith(_TEXT_ENDINGS) and b"\r" in content
    return xxh3_64(content.replace(b"\r\n", b"\n") if is_text else content).hexdigest()


def file_checksum(path: Path) -> str:
    if path.name.endswith(_TEXT_ENDINGS):
        return checksum(path.name, path.read_bytes())
    digest = xxh3_64()
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()


def files_under(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def write_manifest(folder: Path, names: Iterable[str]) -> None:
    checksums = {name: file_checksum(folder / name) for name in names if name != MANIFEST_FILE}
    text = json.dumps({"xxh3_64": checksums}, indent=1) + "\n"
    (folder / MANIFEST_FILE).write_bytes(text.encode())


def read_manifest(folder: Path) -> dict[str, str] | None:
    """None for a folder of format 1, which has no list."""
    path = folder / MANIFEST_FILE
    if not path.is_file():
        return None
    try:
        checksums = parse(_Manifest, json.loads(path.read_bytes())).xxh3_64
    except (ValueError, RecursionError) as error:
        raise TfnerError(f"{path} is damaged: {error}") from None
    for name in checksums:
        if name.startswith("/") or ".." in PurePosixPath(name).parts or set(name) & set("\\:*?["):
            raise TfnerError(f"{path} is damaged: {name!r:.80} is not a file of the folder")
    return checksums
