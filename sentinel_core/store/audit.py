"""Audit rows: one for every verdict."""

import json
import sqlite3
import time

from msgspec import Struct
from msgspec.structs import astuple

from sentinel_core.store.database import Store


class Record(Struct, frozen=True, kw_only=True):
    id: str
    time: float
    harness: str
    stage: str
    tool_name: str
    session_ref: str
    decision: str
    enforced: bool
    reason_codes: tuple[str, ...]
    rules: tuple[str, ...]
    backend: str
    probabilities: dict[str, float]
    duration_ms: float
    content_sha256: str
    action_sha256: str
    taints: bool
    message: str
    details: str
    pending: bool

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> "Record":
        fields = {name: row[name] for name in cls.__struct_fields__}
        fields |= {name: bool(row[name]) for name in ("enforced", "taints", "pending")}
        fields |= {name: tuple(json.loads(row[name])) for name in ("reason_codes", "rules")}
        return cls(**fields | {"probabilities": json.loads(row["probabilities"])})


_INSERT = (
    f"INSERT INTO events ({', '.join(Record.__struct_fields__)})"
    f" VALUES ({', '.join('?' * len(Record.__struct_fields__))})"
)


def insert(connection: sqlite3.Connection, record: Record) -> None:
    """Also sets any taint, so that a row that was held back does not lose it."""
    connection.execute(
        _INSERT, [json.dumps(x) if isinstance(x, tuple | dict) else x for x in astuple(record)]
    )
    if record.taints and record.session_ref:
        connection.execute(
            "INSERT INTO conversations VALUES (?, ?, ?, ?, ?) ON CONFLICT (ref) DO UPDATE"
            " SET taint = excluded.taint, tainted_by = excluded.tainted_by WHERE taint = ''",
            (record.session_ref, record.harness, record.time, ", ".join(record.reason_codes), record.id),
        )


def note_call(connection: sqlite3.Connection, harness: str) -> None:
    connection.execute("REPLACE INTO hosts VALUES (?, ?)", (harness, time.time()))


def last_calls(store: Store) -> dict[str, float]:
    """When each host last called, by name."""
    return dict(store.query("SELECT harness, last_call FROM hosts"))
