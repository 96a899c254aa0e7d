"""The index of files, calls and copies, and all of its SQL."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from sentinel_core.errors import StoreError
from sentinel_core.unsaved.model import LOSSES, USER, Call, Change, Version, Worth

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
_VERSION = "mode, size, stamp, digest, blob, owner, missed"
# Takes `_span(path)`. The outer range is what lets SQLite use the key.
_WITHIN = "path >= ? AND path < ? AND (path = ? OR path > ?)"
_Stored = TypeVar("_Stored", Call, Change)


class Head(NamedTuple):
    id: int
    token: str
    commit: str


class Evictable(NamedTuple):
    worth: int
    used: float
    digest: str
    bytes: int


class Index:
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
        try:
            inode = os.stat(self.path).st_ino
        except OSError:
            inode = 0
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

    def version(self, path: str) -> Version | None:
        rows = self._run(f"SELECT {_VERSION} FROM files WHERE path = ?", _raw(path))
        return Version(*rows[0]) if rows else None

    def stamps_within(self, path: str) -> dict[str, str]:
        """Empty for a file that has to be looked at in any case, such as one that lacks its copy."""
        stamp = "CASE WHEN missed = '' AND NOT recheck THEN stamp ELSE '' END"
        sql = f"SELECT path, {stamp} FROM files WHERE {_WITHIN}"
        return {_text(name): stamp for name, stamp in self._run(sql, *_span(path))}

    def knows_within(self, path: str) -> bool:
        return bool(self._run(f"SELECT 1 FROM files WHERE {_WITHIN} LIMIT 1", *_span(path)))

    def users_within(self, path: str, most: int) -> list[str]:
        sql = f"SELECT path FROM files WHERE {_WITHIN} AND owner = ? AND size > 0 AND blob = ''"
        return _paths(self._run(f"{sql} AND NOT instr(path, ?) LIMIT ?", *_span(path), USER, b"/.git/", most))

    def missed_within(self, path: str, most: int) -> dict[str, str]:
        sql = f"SELECT path, missed FROM files INDEXED BY files_missed WHERE missed != '' AND {_WITHIN}"
        return {_text(name): missed for name, missed in self._run(f"{sql} LIMIT ?", *_span(path), most)}

    def to_recheck(self, path: str) -> list[str]:
        sql = f"SELECT path FROM files INDEXED BY files_to_recheck WHERE recheck = 1 AND {_WITHIN}"
        return _paths(self._run(sql, *_span(path)))

    def holders(self, digest: str) -> list[str]:
        return _paths(self._run("SELECT path FROM files WHERE digest = ? AND digest != ''", digest))

    def unsaved_digests(self, path: str, *, committed_too: bool) -> set[str]:
        sql = f"SELECT digest FROM files WHERE {_WITHIN} AND digest != '' AND (blob = '' OR ?)"
        return {digest for (digest,) in self._run(sql, *_span(path), committed_too)}

    def put_version(self, path: str, version: Version | None, *, recheck: bool = False) -> None:
        """With `recheck`, the next sweep looks at it although no watch has reported it."""
        if version is None:
            self._run("DELETE FROM files WHERE path = ?", _raw(path))
            return
        fields = msgspec.structs.astuple(version)
        sql = "REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self._run(sql, _raw(path), *fields, recheck, int(time.time()))

    def set_owner(self, path: str, owner: str) -> None:
        self._run(f"UPDATE files SET owner = ? WHERE {_WITHIN}", owner, *_span(path))

    def set_own_owner(self, path: str, owner: str) -> None:
        """Not that of what lies in it."""
        self._run("UPDATE files SET owner = ? WHERE path = ?", owner, _raw(path))

    def head(self, repository: str) -> Head | None:
        rows = self._run("SELECT id, token, head FROM repositories WHERE path = ?", _raw(repository))
        return Head(*rows[0]) if rows else None

    def repositories_within(self, path: str, most: int) -> list[str]:
        sql = f"SELECT path FROM repositories WHERE {_WITHIN} ORDER BY length(path) LIMIT ?"
        return _paths(self._run(sql, *_span(path), most))

    def put_head(self, repository: str, token: str, commit: str, blobs: dict[bytes, str]) -> None:
        """`blobs` are the names whose committed content is another now. An empty id means none."""
        path = _raw(repository)
        self._run("INSERT OR IGNORE INTO repositories (path) VALUES (?)", path)
        self._run("UPDATE repositories SET token = ?, head = ? WHERE path = ?", token, commit, path)
        [(number,)] = self._run("SELECT id FROM repositories WHERE path = ?", path)
        present = ((number, name, blob) for name, blob in blobs.items() if blob)
        self._run_each("REPLACE INTO committed VALUES (?, ?, ?)", present)
        absent = ((number, name) for name, blob in blobs.items() if not blob)
        self._run_each("DELETE FROM committed WHERE repository = ? AND name = ?", absent)
        if self.knows_within(repository):
            sql = "UPDATE files SET recheck = 1 WHERE path = ?"
            self._run_each(sql, ((path + b"/" + name,) for name in blobs))

    def committed(self, repository: int, name: str) -> str:
        sql = "SELECT blob FROM committed WHERE repository = ? AND name = ?"
        rows = self._run(sql, repository, _raw(name))
        return str(rows[0][0]) if rows else ""

    def all_committed(self, repository: int) -> dict[bytes, str]:
        return dict(self._run("SELECT name, blob FROM committed WHERE repository = ?", repository))

    def commits_below(self, repository: int, name: str) -> bool:
        sql = "SELECT 1 FROM committed WHERE repository = ? AND name > ? AND name < ? LIMIT 1"
        return bool(self._run(sql, repository, _raw(f"{name}/"), _raw(f"{name}0")))

    def put_call(self, call: Call, *, untold: bool = False) -> None:
        row = (call.id, call.started, call.state != "closed", call.conversation if untold else None)
        self._run("REPLACE INTO calls VALUES (?, ?, ?, ?, ?)", *row, _pack(call))

    def remove_call(self, call_id: str) -> None:
        self._run("DELETE FROM calls WHERE id = ?", call_id)

    def live_calls(self) -> list[Call]:
        return self._calls("INDEXED BY calls_live WHERE live = 1")

    def calls_with_changes(self) -> list[Call]:
        """Newest first."""
        changed = "EXISTS (SELECT 1 FROM changes WHERE call = id)"
        return self._calls(f"WHERE {changed} ORDER BY started DESC")

    def calls_named(self, prefix: str) -> list[Call]:
        return self._calls("WHERE id >= ? AND id < ?", prefix, f"{prefix}~")

    def take_untold(self, conversation: str) -> list[Call]:
        if calls := self._calls("WHERE untold = ?", conversation):
            self._run_each("UPDATE calls SET untold = NULL WHERE id = ?", ((call.id,) for call in calls))
        return calls

    def change(self, call_id: str, path: str) -> Change | None:
        rows = self._run("SELECT body FROM changes WHERE call = ? AND path = ?", call_id, _raw(path))
        return _unpack(rows[0][0], Change) if rows else None

    def changes(self, call_id: str) -> list[Change]:
        rows = self._run("SELECT body FROM changes WHERE call = ? ORDER BY path", call_id)
        return [_unpack(body, Change) for (body,) in rows]

    def put_change(self, call_id: str, change: Change, worth: Worth) -> None:
        digest, owner = change.digest, change.before.owner if change.before else USER
        row = (call_id, _raw(change.path), digest, owner, worth, change.fate in LOSSES, _pack(change))
        self._run("REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
        if worth is Worth.LOST:
            self._run("UPDATE copies SET used = ? WHERE digest = ?", time.time(), digest)

    def remove_change(self, call_id: str, path: str) -> None:
        self._run("DELETE FROM changes WHERE call = ? AND path = ?", call_id, _raw(path))

    def earlier_owners(self, digest: str) -> dict[str, bool]:
        """Each owner from whom a call has taken this content, and whether it was ever their lost work."""
        sql = "SELECT owner, max(is_loss AND worth > ?) FROM changes WHERE digest = ? GROUP BY owner"
        return {owner: bool(lost) for owner, lost in self._run(sql, Worth.EARLIER_EDIT, digest)}

    def count_saved(self, since: float) -> tuple[int, int]:
        """The calls that lost work of the user's of which there is a copy, and the files."""
        sql = """SELECT count(DISTINCT call), count(*) FROM calls JOIN changes ON call = id
            JOIN copies USING (digest) WHERE started >= ? AND worth = ? AND is_loss"""
        [(calls, files)] = self._run(sql, since, Worth.LOST)
        return calls, files

    def add_origins(self, sources: Iterable[str], paths: Sequence[str]) -> None:
        now = int(time.time())
        pairs = ((_raw(source), _raw(path), now) for source in sources for path in paths)
        self._run_each("REPLACE INTO origins VALUES (?, ?, ?)", pairs)

    def made_from(self, source: str) -> list[str]:
        return _paths(self._run("SELECT path FROM origins WHERE source = ?", _raw(source)))

    def first_project(self, conversation: str) -> str:
        sql = "SELECT path FROM visits WHERE conversation = ? ORDER BY first LIMIT 1"
        return next(iter(_paths(self._run(sql, conversation))), "")

    def note_visit(self, conversation: str, project: str) -> None:
        now, key = time.time(), (conversation, _raw(project))
        self._run("INSERT OR IGNORE INTO visits VALUES (?, ?, ?, ?)", *key, now, now)
        self._run(
            "UPDATE visits SET last = ? WHERE conversation = ? AND path = ? AND last < ?", now, *key, now - 60
        )

    def projects_since(self, moment: float) -> list[str]:
        return _paths(self._run("SELECT DISTINCT path FROM visits WHERE last >= ?", moment))

    def add_copy(self, digest: str, size: int) -> None:
        self._run("INSERT OR IGNORE INTO copies VALUES (?, ?, ?)", digest, size, time.time())

    def remove_copy(self, digest: str) -> None:
        self._run("DELETE FROM copies WHERE digest = ?", digest)
        sql = "UPDATE files SET missed = 'no room' WHERE digest = ? AND digest != '' AND blob = ''"
        self._run(sql, digest)

    def copies(self) -> list[Evictable]:
        """What is worth least, and then what is oldest, comes first."""
        sql = """SELECT max(
                coalesce((SELECT max(worth) FROM changes WHERE digest = copies.digest), 0),
                coalesce((SELECT ? FROM files WHERE digest = copies.digest AND digest != '' AND blob = ''), 0)
            ), used, digest, bytes FROM copies"""
        return sorted(Evictable(*row) for row in self._run(sql, Worth.STILL_ON_DISK))

    def bytes_used(self) -> int:
        """By the copies and the index itself."""
        [(copies,)] = self._run("SELECT bytes FROM totals")
        [(pages,)], [(page_size,)] = self._run("PRAGMA page_count"), self._run("PRAGMA page_size")
        return int(copies + pages * page_size)

    def holds_older_than(self, moment: float) -> bool:
        sql = "SELECT 1 FROM calls WHERE started < ? UNION ALL SELECT 1 FROM visits WHERE last < ? LIMIT 1"
        return bool(self._run(sql, moment, moment))

    def last_tidied(self) -> tuple[float, float]:
        """And when the clock was last seen to leap."""
        [(tidied, leap)] = self._run("SELECT tidied, leap FROM totals")
        return tidied, leap

    def note_tidied(self, moment: float, leap: float) -> None:
        self._run("UPDATE totals SET tidied = ?, leap = ?", moment, leap)

    def drop_older_than(self, moment: float) -> None:
        """A project that is still in use keeps its files: they would only be copied again."""
        self._run("DELETE FROM changes WHERE call IN (SELECT id FROM calls WHERE started < ?)", moment)
        self._run("DELETE FROM calls WHERE started < ?", moment)
        self._run("DELETE FROM visits WHERE last < ?", moment)
        self._run("DELETE FROM origins WHERE seen < ?", moment)
        self._run("CREATE TEMP TABLE IF NOT EXISTS in_use (low BLOB, high BLOB)")
        self._run("DELETE FROM in_use")
        for project in self.projects_since(moment):
            self._run("INSERT INTO in_use VALUES (?, ?)", _raw(f"{project}/"), _raw(f"{project}0"))
            self._run("INSERT INTO in_use VALUES (?, ?)", _raw(project), _raw(f"{project}\x01"))
        unused = "NOT EXISTS (SELECT 1 FROM in_use WHERE path >= low AND path < high)"
        self._run(f"DELETE FROM files WHERE seen < ? AND ({unused} OR instr(path, ?))", moment, b"/.git/")
        self._run(f"DELETE FROM committed WHERE repository IN (SELECT id FROM repositories WHERE {unused})")
        self._run(f"DELETE FROM repositories WHERE {unused}")

    def shrink(self) -> None:
        with self._connected() as connection:
            connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")

    def _calls(self, condition: str, *parameters: object) -> list[Call]:
        rows = self._run(f"SELECT body FROM calls {condition}", *parameters)
        return [_unpack(body, Call) for (body,) in rows]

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
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            self.close()
            for suffix in ("-wal", "-shm", ""):
                with suppress(OSError):
                    os.replace(f"{self.path}{suffix}", f"{self.path}.corrupt{suffix}")
            return StoreError(f"{self.path} was corrupt and has been set aside; copies start afresh")
        return StoreError(f"cannot use {self.path}: {error}")

    def _open(self) -> sqlite3.Connection:
        for folder in (self.path.parent.parent, self.path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its side files this mode too. Opening an existing file would drop its locks.
        with suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        self._inode = self.path.stat().st_ino
        connection = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            if not _format_of(connection):
                _create(connection)
            if _format_of(connection) > FORMAT:
                raise StoreError(f"{self.path} was written by a newer Sentinel; upgrade Sentinel")
            connection.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY;"
                " PRAGMA wal_autocheckpoint = 500; PRAGMA journal_size_limit = 1100000"
            )
        except BaseException:
            connection.close()
            raise
        return connection


def _format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _create(connection: sqlite3.Connection) -> None:
    give_up = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.executescript(
                "PRAGMA synchronous = OFF; PRAGMA page_size = 2048; PRAGMA auto_vacuum = INCREMENTAL;"
                " PRAGMA journal_mode = WAL"
            )
            break
        except sqlite3.OperationalError:  # SQLite does not wait for another process to change the journal.
            if time.monotonic() > give_up:
                raise
            time.sleep(0.005)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if not _format_of(connection):
            for statement in _SCHEMA:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {FORMAT}")


def _raw(path: str) -> bytes:
    return os.fsencode(path)


def _text(path: bytes) -> str:
    return os.fsdecode(path)


def _paths(rows: list[Any]) -> list[str]:
    return [_text(path) for (path,) in rows]


def _span(path: str) -> tuple[bytes, ...]:
    """`0` is the character after `/`."""
    raw = _raw(path)
    return raw, raw + b"0", raw, raw + b"/"


def _pack(value: Call | Change) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # A file name that is no text, which only the standard library can escape.
        return json.dumps(msgspec.to_builtins(value)).encode()


def _unpack(body: bytes, kind: type[_Stored]) -> _Stored:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.DecodeError:
        return msgspec.convert(json.loads(body), kind)
