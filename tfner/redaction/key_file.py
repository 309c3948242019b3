"""The file that holds what each placeholder stands for.

It is an SQLite database, whose transactions survive a crash and take turns between processes.
Rows are only ever added, so that a process needs to read just those that are new to it.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from tfner.errors import TfnerError

FORMAT_VERSION = 1
_APPLICATION = 0x74666E72  # "tfnr"
_WAIT_SECONDS = 600


class KeyProblem(TfnerError):
    """Nothing more can be redacted, whatever the input."""


class KeyEntry(NamedTuple):
    """A later entry for a placeholder has a fuller form of the name."""

    label: str
    number: int
    original: str  # none if the placeholder stood in a text, and so must never be given out
    title: str = ""
    is_whole: bool = False


class KeyFile:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).expanduser().absolute()
        self._seen = 0
        self._identity = b""  # tells this key from another that has taken its place

    def create(self) -> None:
        """Unless it exists. It is never readable by others, not even for a moment."""
        try:
            os.close(os.open(self._path, os.O_RDONLY | os.O_CREAT, 0o600))
        except OSError as error:
            raise KeyProblem(f"Cannot open the key {self._path}: {error.strerror}") from None

    def rewind(self) -> None:
        """All its entries will be news again."""
        self._seen = 0

    def read(self) -> list[KeyEntry]:
        with self._transaction("BEGIN") as database:
            return self._news(database)

    @contextmanager
    def exchange(self, additions: list[KeyEntry]) -> Iterator[list[KeyEntry]]:
        """Gives what other processes have added, holds them off, and ends by saving `additions`."""
        with self._transaction("BEGIN IMMEDIATE") as database:
            news = self._news(database)
            if self._path.stat().st_mode & 0o077:
                self._path.chmod(0o600)
            if not self._identity:
                self._start(database)
            yield news
            rows = (
                entry._replace(original=entry.original.encode(errors="surrogatepass"))  # type: ignore[arg-type]
                for entry in additions
            )
            database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
        self._seen += len(additions)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        address = f"{self._path.as_uri()}?mode=rw"
        try:
            with closing(
                sqlite3.connect(address, _WAIT_SECONDS, isolation_level=None, uri=True)
            ) as database:
                database.execute(begin)
                yield database
                database.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise KeyProblem(f"Cannot use the key {self._path}: {error}") from None
        except sqlite3.DatabaseError:
            raise self._not_a_key() from None

    def _not_a_key(self) -> KeyProblem:
        return KeyProblem(f"{self._path} is not a key that tfner wrote, or it is damaged")

    def _start(self, database: sqlite3.Connection) -> None:
        database.execute(f"PRAGMA application_id = {_APPLICATION}")
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        database.execute("CREATE TABLE entries (label, number, original, title, is_whole)")
        database.execute("CREATE TABLE key AS SELECT randomblob(16) AS identity")

    def _news(self, database: sqlite3.Connection) -> list[KeyEntry]:
        application, version, tables = (
            database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "schema_version")
        )
        if application != _APPLICATION and (tables or self._path.stat().st_size):
            raise self._not_a_key()
        if version > FORMAT_VERSION:
            raise KeyProblem(f"The key {self._path} has format version {version}. Upgrade tfner")
        identity = database.execute("SELECT * FROM key").fetchone()[0] if tables else b""
        if self._identity not in (b"", identity):
            raise KeyProblem(f"The key {self._path} was replaced while it was in use")
        self._identity = identity
        query = "SELECT * FROM entries WHERE rowid > ? ORDER BY rowid"
        rows = database.execute(query, [self._seen]).fetchall() if tables else []
        self._seen += len(rows)
        return [
            KeyEntry(label, number, original.decode(errors="surrogatepass"), title, bool(is_whole))
            for label, number, original, title, is_whole in rows
        ]
