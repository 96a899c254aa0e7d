"""Holds audit rows while the database is locked, corrupt or full, and enters them once it is back."""

import os
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

import msgspec

from sentinel_core.store import audit
from sentinel_core.store.database import Store
from sentinel_core.store.taint import Taint
from sentinel_core.support.files import write_atomically

_MOST_IN_MEMORY = 10_000


class Spool:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._folder = store.path.with_name("spool") if store.path else None
        self._in_memory: deque[audit.Record] = deque(maxlen=_MOST_IN_MEMORY)
        self._lock = threading.Lock()

    def hold(self, record: audit.Record) -> None:
        if self._folder:
            with suppress(OSError):
                self._folder.mkdir(mode=0o700, exist_ok=True)
                write_atomically(self._folder / f"{record.id}.json", msgspec.json.encode(record))
                return
        with self._lock:  # The disk is full or read-only.
            self._in_memory.append(record)

    def taint_of(self, ref: str) -> Taint | None:
        """One that could not be written yet."""
        taints = [
            record.taint for record in self._waiting()[0] if record.taints and record.session_ref == ref
        ]
        return max(taints, key=lambda taint: taint.reached, default=None)

    def drain(self) -> None:
        """Raises `StoreError` while the database is still unusable."""
        if not self._in_memory and not (self._folder and os.path.isdir(self._folder)):
            return
        with self._store.transaction() as connection:
            records, paths = self._waiting()
            # Another process may have entered a row and not yet removed its file.
            oldest = min((record.time for record in records), default=float("inf"))
            entered = {
                row[0] for row in connection.execute("SELECT id FROM events WHERE time >= ?", (oldest,))
            }
            for record in sorted(records, key=lambda record: record.time):
                if record.id not in entered:
                    audit.insert(connection, record)
        with self._lock:
            done = {record.id for record in records}
            self._in_memory = deque((r for r in self._in_memory if r.id not in done), _MOST_IN_MEMORY)
        with suppress(OSError):
            for path in paths:
                path.unlink(missing_ok=True)
            if self._folder:
                self._folder.rmdir()

    def _waiting(self) -> tuple[list[audit.Record], list[Path]]:
        with self._lock:
            records = list(self._in_memory)
        paths = list(self._folder.glob("*.json")) if self._folder else []
        for path in paths:
            with suppress(FileNotFoundError, msgspec.DecodeError):
                records.append(msgspec.json.decode(path.read_bytes(), type=audit.Record))
        return records, paths
