"""What the audit database and undo's index both need of an SQLite file."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path


def create_private(path: Path) -> None:
    """SQLite gives its side files this mode too. Opening an existing file would drop its locks."""
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))


def inode_of(path: Path) -> int:
    """Zero for what is missing."""
    try:
        return os.stat(path).st_ino
    except OSError:
        return 0


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def is_corruption(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def use_write_ahead_log(connection: sqlite3.Connection, busy_seconds: float, first: str = "") -> None:
    """`first` holds the pragmas that must be set before the file's first page is written."""
    give_up = time.monotonic() + busy_seconds
    while True:
        try:
            connection.executescript(f"{first} PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError:
            # Another process is creating it too, and SQLite does not wait to change the journal mode.
            if time.monotonic() > give_up:
                raise
            time.sleep(0.005)
