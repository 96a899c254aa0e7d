"""The file that holds undo's index: its format, and one connection to it."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sentinel_core.errors import StoreError
from sentinel_core.store.sqlite_file import (
    create_private,
    format_of,
    inode_of,
    is_corruption,
    use_write_ahead_log,
)

FORMAT = 1
# Short, since a hook that misses its deadline would hold the call.
_BUSY_SECONDS = 0.8
# Paths are blobs, since a name need not be text.
_SCHEMA = (
    """CREATE TABLE files (
        path BLOB PRIMARY KEY, mode INTEGER, size INTEGER, stamp TEXT, digest TEXT, blob TEXT, owner TEXT,
        missed TEXT, recheck INTEGER, seen INTEGER) WITHOUT ROWID""",
    "CREATE INDEX files_by_digest ON files (digest) WHERE digest != ''",
    "CREATE INDEX files_to_recheck ON files (path) WHERE recheck = 1",
    "CREATE INDEX files_missed ON files (path) WHERE missed != ''",
    "CREATE TABLE repositories (id INTEGER PRIMARY KEY, path BLOB UNIQUE, token TEXT, head TEXT)",
    """CREATE TABLE committed (
        repository INTEGER, name BLOB, blob TEXT, PRIMARY KEY (repository, name)) WITHOUT ROWID""",
    """CREATE TABLE calls (
        id TEXT PRIMARY KEY, started REAL, live INTEGER, untold TEXT, body BLOB) WITHOUT ROWID""",
    "CREATE INDEX calls_live ON calls (live) WHERE live = 1",
    "CREATE INDEX calls_untold ON calls (untold) WHERE untold IS NOT NULL",
    """CREATE TABLE changes (
        call TEXT, path BLOB, digest TEXT, owner TEXT, worth INTEGER, is_loss INTEGER, body BLOB,
        PRIMARY KEY (call, path)) WITHOUT ROWID""",
    "CREATE INDEX changes_by_digest ON changes (digest)",
    "CREATE TABLE origins (source BLOB, path BLOB, seen INTEGER, PRIMARY KEY (source, path)) WITHOUT ROWID",
    """CREATE TABLE visits (
        conversation TEXT, path BLOB, first REAL, last REAL, PRIMARY KEY (conversation, path))""",
    "CREATE TABLE copies (digest TEXT PRIMARY KEY, bytes INTEGER, used REAL) WITHOUT ROWID",
    "CREATE TABLE totals (bytes INTEGER, tidied REAL, leap REAL)",
    "INSERT INTO totals VALUES (0, strftime('%s', 'now'), 0)",
    "CREATE TRIGGER added AFTER INSERT ON copies BEGIN UPDATE totals SET bytes = bytes + new.bytes; END",
    "CREATE TRIGGER gone AFTER DELETE ON copies BEGIN UPDATE totals SET bytes = bytes - old.bytes; END",
)


class IndexFile:
    """Safe to share between threads and processes. Opens on first use, and raises only `StoreError`."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "index.sqlite3"
        # Counts the times that the file was opened. What was seen in an earlier one no longer holds.
        self.generation = 0
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode = 0

    def exists(self) -> bool:
        """Also lets go of a file that has been removed or replaced."""
        inode = inode_of(self.path)
        if self._connection and inode != self._inode:
            with self._lock:
                if not self.path.exists() or self.path.stat().st_ino != self._inode:
                    self.close()
        return bool(inode)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self.generation += 1
            self._connection = None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """One inside another is part of it."""
        with self._connected() as connection:
            if connection.in_transaction:
                yield
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield

    def shrink(self) -> None:
        with self._connected() as connection:
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def _run(self, sql: str, *parameters: object) -> list[Any]:
        # Not by `_connected`, which costs as much as the statement, once for each of a sweep's files.
        connection = self._acquire()
        try:
            return connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._failure(error) from error
        finally:
            self._lock.release()

    def _run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._connected() as connection:
            connection.executemany(sql, rows)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        connection = self._acquire()
        try:
            yield connection
        except sqlite3.Error as error:
            raise self._failure(error) from error
        finally:
            self._lock.release()

    def _acquire(self) -> sqlite3.Connection:
        if not self._lock.acquire(timeout=_BUSY_SECONDS):
            raise StoreError(f"cannot use {self.path}: database is locked")
        try:
            self._connection = self._connection or self._open()
        except BaseException as error:
            try:
                if isinstance(error, sqlite3.Error | OSError):
                    raise self._failure(error) from error
                raise
            finally:
                self._lock.release()
        return self._connection

    def _failure(self, error: Exception) -> StoreError:
        if is_corruption(error):
            self.close()
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    os.replace(f"{self.path}{suffix}", f"{self.path}.corrupt{suffix}")
            return StoreError(f"{self.path} was corrupt and has been set aside; copies start afresh")
        return StoreError(f"cannot use {self.path}: {error}")

    def _open(self) -> sqlite3.Connection:
        for folder in (self.path.parent.parent, self.path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        create_private(self.path)
        self._inode = self.path.stat().st_ino
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            if not format_of(connection):
                _create(connection)
            if format_of(connection) > FORMAT:
                raise StoreError(f"{self.path} was written by a newer Sentinel; upgrade Sentinel")
            connection.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY;"
                " PRAGMA wal_autocheckpoint = 500; PRAGMA journal_size_limit = 1100000"
            )
        except BaseException:
            connection.close()
            raise
        return connection


def _create(connection: sqlite3.Connection) -> None:
    first = "PRAGMA synchronous = OFF; PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL;"
    use_write_ahead_log(connection, _BUSY_SECONDS, first)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if not format_of(connection):
            for statement in _SCHEMA:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {FORMAT}")
