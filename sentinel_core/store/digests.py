"""The keyed hashes that conversations remember. Each event asks for several kinds, so they stay in memory."""

import sqlite3
import threading
from collections.abc import Mapping, Sequence

from sentinel_core.store.sqlite_file import SqliteFile

_OF_KIND = "SELECT digest, label FROM digests WHERE ref = ? AND kind = ?"
_MOST_OF_A_KIND = 1000
_MOST_IN_MEMORY = 20_000
_SQL_VARIABLES = 900

# Labels by digest.
Labels = Mapping[bytes, str]


class DigestTable:
    """Call `refresh` before a series of reads. Safe to share between threads."""

    def __init__(self, file: SqliteFile) -> None:
        self._file = file
        self._lock = threading.Lock()
        # By conversation and kind. None stands for more than are kept in memory.
        self._known: dict[tuple[str, str], dict[bytes, str] | None] = {}
        self._size = 0
        self._changes = 0
        self._version = (0, 0, 0)

    def refresh(self) -> None:
        """Forgets what another process, a new file or a transaction that failed may have made untrue."""
        file = self._file
        by_others = file.query("PRAGMA data_version")[0][0] if file.path else 0
        version = (by_others, file.generation, file.rollbacks)
        if version != self._version or self._size > _MOST_IN_MEMORY:
            self.forget()
            self._version = version

    def forget(self) -> None:
        with self._lock:
            self._known, self._size = {}, 0
            self._changes += 1

    def of_kind(self, ref: str, kind: str) -> Labels:
        """Copy it before going through it, since another thread may add to it."""
        known = self._in_memory(ref, kind)
        return dict(self._file.query(_OF_KIND, (ref, kind))) if known is None else known

    def has_any(self, ref: str, kind: str) -> bool:
        return self._in_memory(ref, kind) != {}

    def among(self, ref: str, kind: str, digests: Sequence[bytes]) -> Labels:
        if (known := self._in_memory(ref, kind)) is not None:
            return {digest: known[digest] for digest in digests if digest in known}
        found: dict[bytes, str] = {}
        for start in range(0, len(digests), _SQL_VARIABLES):
            batch = digests[start : start + _SQL_VARIABLES]
            sql = f"{_OF_KIND} AND digest IN ({','.join('?' * len(batch))})"
            found.update(self._file.query(sql, (ref, kind, *batch)))
        return found

    def add(self, connection: sqlite3.Connection, ref: str, kind: str, labels: Labels) -> None:
        """A digest keeps its first label."""
        rows = [(ref, kind, digest, label) for digest, label in labels.items()]
        connection.executemany("INSERT OR IGNORE INTO digests VALUES (?, ?, ?, ?)", rows)
        with self._lock:
            self._changes += 1
            if (known := self._known.get((ref, kind))) is not None:
                new = {digest: label for digest, label in labels.items() if digest not in known}
                known.update(new)
                self._size += len(new)

    def _in_memory(self, ref: str, kind: str) -> dict[bytes, str] | None:
        try:
            return self._known[ref, kind]
        except KeyError:
            changes = self._changes
        rows = self._file.query(f"{_OF_KIND} LIMIT ?", (ref, kind, _MOST_OF_A_KIND + 1))
        known = dict(rows) if len(rows) <= _MOST_OF_A_KIND else None
        with self._lock:
            if changes == self._changes:  # Otherwise another thread has written since they were read.
                self._known[ref, kind] = known
                self._size += 1 + len(known or ())
        return known
