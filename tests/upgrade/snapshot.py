"""Keeps a user's home folder as text, and lays it out again in another place and at another time."""

import hashlib
import json
import re
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

RELEASES = Path(__file__).parent / "releases"
_STATE = ".local/state/sentinel"
_DUMPS = {f"{_STATE}/events.sqlite3": "database.sql", f"{_STATE}/undo/index.sqlite3": "undo.sql"}
_COPIES = f"{_STATE}/undo/copies"
_MANIFEST = f"{_STATE}/manifest.json"
_TIME_COLUMNS = ("time", "last_call", "last_seen", "approved_at", "started", "used", "seen", "last", "tidied")
_SIDE_FILES = ("-wal", "-shm", ".lock", ".sock", ".pid", ".pyc")


def save(home, checkout, folder, facts):
    places = _places(home, checkout, checkout / ".venv/bin/python")
    marks = {path: mark for mark, path in places.items()}
    files, copies = {}, {}
    for path in sorted(home.rglob("*")):
        name = path.relative_to(home).as_posix()
        if not path.is_file() or name.endswith(_SIDE_FILES):
            continue
        if name in _DUMPS:
            (folder / _DUMPS[name]).write_text(_replaced(_dump(path), marks))
            continue
        data = path.read_bytes()
        if name.startswith(_COPIES):
            copies[path.name] = data.hex()
            continue
        # A flat name, so that no agent working in this repository takes the file for its own settings.
        kept = re.sub(r"\.?([^/]+)/", r"\1-", name) + ".txt"
        text = _replaced(data.decode(), marks)
        (folder / kept).write_bytes(text.replace("\r", "@CR@").encode())
        files[name] = {"kept": kept, "mode": path.stat().st_mode & 0o777, "sha256": _digest(data)}
    index = {"time": time.time(), "facts": facts, "files": files, "copies": copies}
    (folder / "index.json").write_text(_replaced(json.dumps(index, indent=1), marks) + "\n")


def restore(folder, home):
    """As after an upgrade in place: the launcher's Python and package folder now hold today's code."""
    places = _places(home, Path(__file__).parents[2], sys.executable) | {"@CR@": "\r"}
    index = json.loads(_replaced((folder / "index.json").read_text(), places))
    (home / _STATE).mkdir(mode=0o700, parents=True)
    digests = {}
    for name, file in index["files"].items():
        data = _replaced((folder / file["kept"]).read_text(encoding="utf-8"), places).encode()
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(data)
        (home / name).chmod(file["mode"])
        digests[file["sha256"]] = _digest(data)
    # The manifest holds the digests of files that name the home folder.
    (home / _MANIFEST).write_text(_replaced((home / _MANIFEST).read_text(), digests))
    for digest, data in index.get("copies", {}).items():
        (home / _COPIES).mkdir(parents=True, exist_ok=True)
        (home / _COPIES / digest).write_bytes(bytes.fromhex(data))
    for name, dump in _DUMPS.items():
        if (folder / dump).exists():
            script = _replaced((folder / dump).read_text(), places)
            _load_database(home / name, script, time.time() - index["time"])
    return index["facts"]


def _dump(path):
    with closing(sqlite3.connect(path)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        return "\n".join([*database.iterdump(), f"PRAGMA user_version = {version};", ""])


def _load_database(path, script, seconds_later):
    path.touch(0o600)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(script + "PRAGMA journal_mode = WAL;")
        columns = database.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        ).fetchall()
        for table, column in columns:
            if column in _TIME_COLUMNS:
                database.execute(f"UPDATE {table} SET {column} = {column} + ?", (seconds_later,))


def _places(home, checkout, python):
    places = {"@PYTHON@": str(python), "@CHECKOUT@": str(checkout), "@HOME@": str(home)}
    # A dump spells a blob in hexadecimal.
    return places | {"@HEXHOME@": bytes(home).hex().upper()}


def _replaced(text, replacements):
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def _digest(data):
    return hashlib.sha256(data).hexdigest()
