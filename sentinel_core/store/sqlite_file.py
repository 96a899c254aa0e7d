"""One connection to a private SQLite file with a numbered format: the audit database, or undo's index."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sentinel_core.errors import DiskFull, StoreError

_ROOM_BYTES = 64 * 1024
_FAILURES = (sqlite3.DatabaseError, OSError)


class SqliteFile:
    """Safe to share between threads and processes. Opens on first use, and raises only `StoreError`."""

    # The scripts that lead from an empty file to today's format. `PRAGMA user_version` counts those run.
    steps: Sequence[str]
    # For each connection. Those that shape a file count only while it is empty.
    pragmas: str
    busy_seconds: float

    def __init__(self, path: Path | None) -> None:
        """With no path it lives in memory."""
        self.path = path
        # Counts the times that it was closed. What was seen before then may no longer hold.
        self.generation = 0
        self.rollbacks = 0
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode = 0

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        # No context manager here: it would cost more than most statements.
        self._acquire()
        try:
            return (self._connection or self._open()).execute(sql, parameters).fetchall()
        except _FAILURES as error:
            raise self._failure(error) from error
        finally:
            self._lock.release()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One inside another is part of it."""
        self._acquire()
        try:
            connection = self._connection or self._open()
            if connection.in_transaction:
                yield connection
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        except BaseException as error:
            self.rollbacks += 1
            if isinstance(error, _FAILURES):
                raise self._failure(error) from error
            raise
        finally:
            self._lock.release()

    def exists(self) -> bool:
        """Also lets go of a removed or replaced file, to which a long-lived process would go on writing."""
        inode = self._inode_on_disk()
        if self._connection and inode != self._inode:
            with self._lock:
                if self._inode_on_disk() != self._inode:
                    self.close()
        return bool(inode)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self.generation += 1
            self._connection = None

    def _created(self, connection: sqlite3.Connection) -> None:
        """Adds a new file's first rows, in the transaction that makes its tables."""

    def _opened(self, connection: sqlite3.Connection) -> None:
        """Called for each connection, once the file has today's format."""

    def _acquire(self) -> None:
        # Without a limit, threads would wait out another process's lock one after the other.
        if not self._lock.acquire(timeout=self.busy_seconds):
            raise StoreError(f"cannot use {self.path}: database is locked")

    def _open(self) -> sqlite3.Connection:
        if self.path:
            _create_private(self.path)
            self._inode = self._inode_on_disk()
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=self.busy_seconds, isolation_level=None, check_same_thread=False
        )
        try:
            if _format_of(connection) < len(self.steps):
                self._migrate(connection)
            if _format_of(connection) > len(self.steps):
                raise StoreError(f"{self.path} was written by a newer Sentinel; upgrade Sentinel")
            connection.executescript(self.pragmas)
            self._opened(connection)
        except BaseException:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        """All the missing steps or none, whoever else is opening the file."""
        self._use_write_ahead_log(connection)
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            version = _format_of(connection)
            for step in self.steps[version:]:
                for statement in _statements(step):
                    connection.execute(statement)
            if not version:
                self._created(connection)
            connection.execute(f"PRAGMA user_version = {max(version, len(self.steps))}")

    def _use_write_ahead_log(self, connection: sqlite3.Connection) -> None:
        give_up = time.monotonic() + self.busy_seconds
        while True:
            try:
                connection.executescript(f"{self.pragmas}; PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError:
                # Another process is creating it too, and SQLite does not wait to change the journal mode.
                if time.monotonic() > give_up:
                    raise
                time.sleep(0.005)

    def _failure(self, error: Exception) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if self.path and code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            kept = self._set_aside(self.path)
            return StoreError(f"{self.path} was corrupt and is kept as {kept.name}; try again")
        if self.path and (code == sqlite3.SQLITE_FULL or _has_no_room(self.path)):
            return DiskFull(f"the disk that holds {self.path} is full")
        return StoreError(f"cannot use {self.path}: {error}")

    def _set_aside(self, path: Path) -> Path:
        kept = path.with_name(f"{path.name}.corrupt-{time.time_ns()}")
        if os.name == "nt":  # There an open file cannot be renamed. Elsewhere closing would drop its log.
            self.close()
        if self._inode == self._inode_on_disk():  # Otherwise another process has done it.
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    os.rename(f"{path}{suffix}", f"{kept}{suffix}")
        self.close()
        return kept

    def _inode_on_disk(self) -> int:
        """Zero for what is missing."""
        try:
            return os.stat(self.path).st_ino if self.path else 0
        except OSError:
            return 0


def _create_private(path: Path) -> None:
    """SQLite gives its side files this mode too. Opening an existing file would drop its locks."""
    for folder in reversed(path.parents):
        if not folder.is_dir():
            folder.mkdir(mode=0o700, exist_ok=True)
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))


def _format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _statements(script: str) -> Iterator[str]:
    """One by one, because `executescript` would end the transaction."""
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        if sqlite3.complete_statement(pending):
            yield pending
            pending = ""


def _has_no_room(path: Path) -> bool:
    """SQLite reports a full disk as an I/O error too, when it cannot grow its side files."""
    import shutil

    try:
        return shutil.disk_usage(path.parent).free < _ROOM_BYTES
    except OSError:
        return False
