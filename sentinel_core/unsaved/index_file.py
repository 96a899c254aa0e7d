"""The file that holds undo's index, and its format."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sentinel_core.store.sqlite_file import SqliteFile

# Paths are blobs, since a name need not be text.
_FORMAT_1 = """
CREATE TABLE files (
    path BLOB PRIMARY KEY, mode INTEGER, size INTEGER, stamp TEXT, digest TEXT, blob TEXT, owner TEXT,
    missed TEXT, recheck INTEGER, seen INTEGER) WITHOUT ROWID;
CREATE INDEX files_by_digest ON files (digest) WHERE digest != '';
CREATE INDEX files_to_recheck ON files (path) WHERE recheck = 1;
CREATE INDEX files_missed ON files (path) WHERE missed != '';
CREATE TABLE repositories (id INTEGER PRIMARY KEY, path BLOB UNIQUE, token TEXT, head TEXT);
CREATE TABLE committed (
    repository INTEGER, name BLOB, blob TEXT, PRIMARY KEY (repository, name)) WITHOUT ROWID;
CREATE TABLE calls (
    id TEXT PRIMARY KEY, started REAL, live INTEGER, untold TEXT, body BLOB) WITHOUT ROWID;
CREATE INDEX calls_live ON calls (live) WHERE live = 1;
CREATE INDEX calls_untold ON calls (untold) WHERE untold IS NOT NULL;
CREATE TABLE changes (
    call TEXT, path BLOB, digest TEXT, owner TEXT, worth INTEGER, is_loss INTEGER, body BLOB,
    PRIMARY KEY (call, path)) WITHOUT ROWID;
CREATE INDEX changes_by_digest ON changes (digest);
CREATE TABLE origins (source BLOB, path BLOB, seen INTEGER, PRIMARY KEY (source, path)) WITHOUT ROWID;
CREATE TABLE visits (
    conversation TEXT, path BLOB, first REAL, last REAL, PRIMARY KEY (conversation, path));
CREATE TABLE copies (digest TEXT PRIMARY KEY, bytes INTEGER, used REAL) WITHOUT ROWID;
CREATE TABLE totals (bytes INTEGER, tidied REAL, leap REAL);
INSERT INTO totals VALUES (0, strftime('%s', 'now'), 0);
CREATE TRIGGER added AFTER INSERT ON copies BEGIN UPDATE totals SET bytes = bytes + new.bytes; END;
CREATE TRIGGER gone AFTER DELETE ON copies BEGIN UPDATE totals SET bytes = bytes - old.bytes; END;
"""


class IndexFile(SqliteFile):
    path: Path
    steps = (_FORMAT_1,)
    pragmas = (
        "PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA synchronous = NORMAL;"
        " PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 500; PRAGMA journal_size_limit = 1100000"
    )
    # Short, since a hook that misses its deadline would hold the call.
    busy_seconds = 0.8

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "index.sqlite3")

    def shrink(self) -> None:
        with self.transaction() as connection:
            # As a script, which commits first. As a statement, the vacuum would free one page only.
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def _run(self, sql: str, *parameters: object) -> list[Any]:
        return self.query(sql, parameters)

    def _run_each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction() as connection:
            connection.executemany(sql, rows)
