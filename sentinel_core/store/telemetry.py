"""What waits for the telemetry collector, and how the sending goes.

Policies can share a database, as a hook's and an SDK's do. Each entry therefore belongs to a *channel*:
the path of the policy file that named the endpoint.
"""

import os
import sqlite3
import time
from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from sentinel_core.store.database import Store
from sentinel_core.version import __version__

Kind = Literal["finding", "outcome", "heartbeat"]
KEEP_DAYS = 30
MOST_ENTRIES = 100_000
# A sender that has shown no sign of life for so long is taken for dead.
LEASE_SECONDS = 20
_DUE = "FROM telemetry WHERE channel = ? AND refused_under = ''"
_END_LEASE = "UPDATE telemetry_channels SET sender_seen = 0 WHERE channel = ?"


class Facts(Struct, frozen=True, omit_defaults=True):
    """All that can leave the machine of an audit row, whatever columns are added to that."""

    harness: str
    session_id: str
    session_ref: str
    enforced: bool
    id: str = ""
    call_id: str = ""
    stage: str = ""
    tool_name: str = ""
    decision: str = ""
    rules: tuple[str, ...] = ()
    reason_codes: tuple[str, ...] = ()
    outcome: str = ""
    taints: bool = False


class Entry(Struct, frozen=True):
    """A copy, so that it outlives the audit row and is the same on every try."""

    uid: str
    kind: Kind
    time: float
    machine: str
    version: str
    facts: Facts


class Progress(Struct, frozen=True):
    waiting: int
    # Refused by the collector, and kept.
    set_aside: int
    # Rejected by the collector as bad data, or expired.
    lost: int = 0
    last_sent: float | None = None
    # Why the last try failed.
    problem: str = ""


def add(connection: sqlite3.Connection, channel: str, kind: Kind, when: float, about: object) -> None:
    """`about` has the attributes of `Facts`."""
    import socket

    facts = msgspec.convert(about, Facts, from_attributes=True)
    entry = Entry(os.urandom(16).hex(), kind, when, socket.gethostname(), __version__, facts)
    connection.execute("INSERT OR IGNORE INTO telemetry_channels (channel) VALUES (?)", (channel,))
    connection.execute(
        "INSERT INTO telemetry (channel, time, event_id, body) VALUES (?, ?, ?, ?)",
        (channel, when, facts.id, msgspec.json.encode(entry).decode()),
    )


def due(store: Store, channel: str, limit: int) -> dict[int, Entry]:
    """The oldest, by position."""
    rows = store.query(f"SELECT seq, body {_DUE} ORDER BY seq LIMIT ?", (channel, limit))
    return {position: msgspec.json.decode(body, type=Entry) for position, body in rows}


def remove(store: Store, channel: str, positions: Sequence[int], lost: int, problem: str) -> None:
    """The collector has answered for these for good, and taken all but `lost` of them."""
    with store.transaction() as connection:
        connection.executemany("DELETE FROM telemetry WHERE seq = ?", zip(positions))
        connection.execute(
            "UPDATE telemetry_channels SET lost = lost + ?, problem = ?, last_sent = coalesce(?, last_sent)"
            " WHERE channel = ?",
            (lost, problem, time.time() if lost < len(positions) else None, channel),
        )


def set_aside(store: Store, positions: Sequence[int], settings: str) -> None:
    """`settings` is a digest of those under which the collector refused them."""
    with store.transaction() as connection:
        rows = ((settings, position) for position in positions)
        connection.executemany("UPDATE telemetry SET refused_under = ? WHERE seq = ?", rows)


def bring_back(store: Store, channel: str, unless_under: str = "") -> None:
    """Makes what was set aside due again."""
    with store.transaction() as connection:
        connection.execute(
            "UPDATE telemetry SET refused_under = ''"
            " WHERE channel = ? AND refused_under > '' AND refused_under != ?",
            (channel, unless_under),
        )


def note_problem(store: Store, channel: str, problem: str) -> None:
    with store.transaction() as connection:
        connection.execute("UPDATE telemetry_channels SET problem = ? WHERE channel = ?", (problem, channel))


def progress(store: Store, channel: str) -> Progress:
    sql = "SELECT count(*), total(refused_under != '') FROM telemetry WHERE channel = ?"
    everything, refused = store.query(sql, (channel,))[0]
    sql = "SELECT lost, last_sent, problem FROM telemetry_channels WHERE channel = ?"
    history = next(iter(store.query(sql, (channel,))), ())
    return Progress(everything - int(refused), int(refused), *history)


def take_lease(store: Store, channel: str) -> bool:
    """Whether entries are due and no sender is alive. Of several callers, one is told so and starts one."""
    unattended = f"channel = ? AND abs(? - sender_seen) > {LEASE_SECONDS} AND EXISTS (SELECT 1 {_DUE})"
    now = time.time()
    if not store.query(f"SELECT 1 FROM telemetry_channels WHERE {unattended}", (channel, now, channel)):
        return False
    with store.transaction() as connection:
        sql = f"UPDATE telemetry_channels SET sender_seen = ? WHERE {unattended}"
        return bool(connection.execute(sql, (now, channel, now, channel)).rowcount)


def renew_lease(store: Store, channel: str) -> None:
    with store.transaction() as connection:
        sql = "UPDATE telemetry_channels SET sender_seen = ? WHERE channel = ?"
        connection.execute(sql, (time.time(), channel))


def end_lease(store: Store, channel: str) -> None:
    with store.transaction() as connection:
        connection.execute(_END_LEASE, (channel,))


def end_lease_if_done(store: Store, channel: str) -> bool:
    """In one step, or an entry could come between, whose writer sees the lease and starts nobody."""
    with store.transaction() as connection:
        if connection.execute(f"SELECT 1 {_DUE} LIMIT 1", (channel,)).fetchall():
            return False
        connection.execute(_END_LEASE, (channel,))
    return True


def prune(connection: sqlite3.Connection, now: float) -> None:
    """The limits are fixed, so that a user's short retention cannot erase what the fleet has yet to see."""
    expired = "time < ? OR seq <= (SELECT seq FROM telemetry ORDER BY seq DESC LIMIT 1 OFFSET ?)"
    limits = (now - KEEP_DAYS * 24 * 3600, MOST_ENTRIES)
    sql = f"SELECT count(*), channel FROM telemetry WHERE {expired} GROUP BY channel"
    counts = map(tuple, connection.execute(sql, limits).fetchall())
    connection.executemany("UPDATE telemetry_channels SET lost = lost + ? WHERE channel = ?", counts)
    connection.execute(f"DELETE FROM telemetry WHERE {expired}", limits)
