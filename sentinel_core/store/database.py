"""The audit database."""

import hashlib
import os
import sqlite3
import time
from pathlib import Path

from sentinel_core.store import schema
from sentinel_core.store.digests import DigestTable
from sentinel_core.store.sqlite_file import SqliteFile


class Store(SqliteFile):
    steps = schema.STEPS
    pragmas = "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON"
    busy_seconds = 1.5

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path)
        self.digests = DigestTable(self)
        self._key = b""

    def digest(self, value: str) -> bytes:
        """A keyed hash, so that a row that leaves the machine cannot be checked against guesses."""
        if not self._connection:
            self.query("SELECT 1")
        return hashlib.blake2b(value.encode(errors="surrogatepass"), key=self._key, digest_size=32).digest()

    def make_sure(self) -> None:
        """Raises `StoreError` unless the database can be read."""
        if self.path:
            self.exists()
            self.query("SELECT 1 FROM conversations LIMIT 1")

    def _created(self, connection: sqlite3.Connection) -> None:
        connection.execute("INSERT INTO meta VALUES ('key', ?), ('pruned', ?)", (os.urandom(32), time.time()))

    def _opened(self, connection: sqlite3.Connection) -> None:
        connection.row_factory = sqlite3.Row
        self._key = connection.execute("SELECT value FROM meta WHERE name = 'key'").fetchone()[0]
