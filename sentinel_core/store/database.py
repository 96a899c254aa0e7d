"""The connection to the database, safe to share between threads."""

import hashlib
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sentinel_core.errors import DiskFull, StoreError
from sentinel_core.store import schema
from sentinel_core.store.sqlite_file import (
    create_private,
    format_of,
    inode_of,
    is_corruption,
    use_write_ahead_log,
)

_BUSY_SECONDS = 1.5
_ROOM_BYTES = 64 * 1024


class Store:
    """Opens on first use. With no path it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._key = b""

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def digest(self, value: str) -> bytes:
        """A keyed hash, so that a row that leaves the machine cannot be checked against guesses."""
        if not self._key:
            self.query("SELECT 1")
        return hashlib.blake2b(value.encode(errors="surrogatepass"), key=self._key, digest_size=32).digest()

    def make_sure(self) -> None:
        """Raises `StoreError` unless the database can be read."""
        # A long-lived process would otherwise go on writing to a file that was deleted.
        if self.path and self._connection and self._inode != inode_of(self.path):
            self.close()
        self.query("SELECT 1 FROM conversations LIMIT 1")

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection, self._key = None, b""

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        # Without a limit, threads would wait out another process's lock one after the other.
        if not self._lock.acquire(timeout=_BUSY_SECONDS):
            raise StoreError(f"cannot use {self.path}: database is locked")
        try:
            if self._connection is None:
                self._connection = self._open()
            yield self._connection
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if self.path and is_corruption(error):
                kept = self._set_aside(self.path)
                raise StoreError(f"{self.path} was corrupt and is kept as {kept.name}; try again") from error
            if self.path and (code == sqlite3.SQLITE_FULL or _has_no_room(self.path)):
                raise DiskFull(f"the disk that holds {self.path} is full") from error
            raise StoreError(f"cannot use {self.path}: {error}") from error
        finally:
            self._lock.release()

    def _open(self) -> sqlite3.Connection:
        if self.path:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            create_private(self.path)
            self._inode = inode_of(self.path)
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.row_factory = sqlite3.Row
            connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
            if format_of(connection) < schema.VERSION:
                _migrate(connection)
            if format_of(connection) > schema.VERSION:
                raise StoreError(f"{self.path} was written by a newer Sentinel; upgrade Sentinel")
            self._key = connection.execute("SELECT value FROM meta WHERE name = 'key'").fetchone()[0]
        except BaseException:
            connection.close()
            raise
        return connection

    def _set_aside(self, path: Path) -> Path:
        kept = path.with_name(f"{path.name}.corrupt-{time.time_ns()}")
        if self._inode == inode_of(path):  # Otherwise another process has done it.
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    os.rename(f"{path}{suffix}", f"{kept}{suffix}")
        self.close()
        return kept


def _has_no_room(path: Path) -> bool:
    """SQLite reports a full disk as an I/O error too, when it cannot grow its side files."""
    import shutil

    try:
        return shutil.disk_usage(path.parent).free < _ROOM_BYTES
    except OSError:
        return False


def _migrate(connection: sqlite3.Connection) -> None:
    """All the missing steps or none, whoever else is opening the file."""
    use_write_ahead_log(connection, _BUSY_SECONDS)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        version = format_of(connection)
        for step in schema.STEPS[version:]:
            for statement in _statements(step):
                connection.execute(statement)
        if not version:
            connection.execute(
                "INSERT INTO meta VALUES ('key', ?), ('pruned', ?)", (os.urandom(32), time.time())
            )
        connection.execute(f"PRAGMA user_version = {max(version, schema.VERSION)}")


def _statements(script: str) -> Iterator[str]:
    """One by one, because `executescript` would end the transaction."""
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        if sqlite3.complete_statement(pending):
            yield pending
            pending = ""
