"""Audit rows: one for every verdict."""

import json
import sqlite3
import time
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

from sentinel_core.store import taint as taints
from sentinel_core.store import telemetry
from sentinel_core.store.database import Store
from sentinel_core.store.taint import Taint

# What became of an event with a finding. The last four come later, and replace the earlier word.
Outcome = Literal[
    "", "asked", "denied", "withheld", "masked", "delivered", "ran", "declined", "approved", "undone"
]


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
    outcome: Outcome = ""
    # The host's own ids, kept only with a finding.
    session_id: str = ""
    call_id: str = ""
    # Where the finding and its later outcomes are queued for telemetry; empty if nowhere.
    channel: str = ""

    @property
    def taint(self) -> Taint:
        reached = self.outcome not in ("withheld", "denied")
        return Taint(self.id, ", ".join(self.reason_codes), reached)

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
        taints.add(connection, record.session_ref, record.harness, record.time, record.taint)
    if record.channel:
        telemetry.add(connection, record.channel, "finding", record.time, record)


def is_recent(connection: sqlite3.Connection, event_id: str) -> bool:
    """Whether it is among the last rows. An index of all ids would cost every insert more than this."""
    query = "SELECT 1 FROM events WHERE seq > (SELECT max(seq) FROM events) - 300 AND id = ?"
    return connection.execute(query, (event_id,)).fetchone() is not None


def set_outcome(connection: sqlite3.Connection, event_id: str, outcome: Outcome) -> None:
    query = "SELECT * FROM events WHERE id = ? AND reason_codes != '[]' AND outcome != ?"
    for row in connection.execute(query, (event_id, outcome)).fetchall():
        connection.execute("UPDATE events SET outcome = ? WHERE seq = ?", (outcome, row["seq"]))
        if row["channel"]:
            changed = replace(Record.from_row(row), outcome=outcome)
            telemetry.add(connection, changed.channel, "outcome", time.time(), changed)


def note_call(connection: sqlite3.Connection, harness: str) -> None:
    connection.execute("REPLACE INTO hosts VALUES (?, ?)", (harness, time.time()))


def last_calls(store: Store) -> dict[str, float]:
    """When each host last called, by name."""
    return dict(store.query("SELECT harness, last_call FROM hosts"))
