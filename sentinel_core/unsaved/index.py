"""What is asked of and written to the index of files, calls and copies."""

import json
import os
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec

from sentinel_core.unsaved.index_file import IndexFile
from sentinel_core.unsaved.model import LOSSES, USER, Call, Change, Version, Worth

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


class Index(IndexFile):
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

    def _calls(self, condition: str, *parameters: object) -> list[Call]:
        rows = self._run(f"SELECT body FROM calls {condition}", *parameters)
        return [_unpack(body, Call) for (body,) in rows]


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
