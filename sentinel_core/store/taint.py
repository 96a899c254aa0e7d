"""The injections that each conversation has met. An audit row is what sets a taint."""

import sqlite3
from collections.abc import Iterable

from msgspec import Struct

from sentinel_core.errors import SentinelError
from sentinel_core.store import stories
from sentinel_core.store.database import Store

_UNSCREENED = ("content_limit", "worker_error_or_timeout", "assessment_failed", "invalid_")


class Taint(Struct, frozen=True):
    event_id: str
    # Its reason codes.
    cause: str
    # The model read the text. Otherwise it was withheld.
    reached: bool


class Tainted(Struct, frozen=True):
    session_ref: str
    harness: str
    last_seen: float
    cause: str
    event_id: str
    reached: bool

    @property
    def gravest(self) -> Taint:
        return Taint(self.event_id, self.cause, self.reached)


def add(connection: sqlite3.Connection, ref: str, harness: str, when: float, taint: Taint) -> None:
    """Ends the lasting approvals, which were given before this text could steer the agent."""
    connection.execute("INSERT OR IGNORE INTO conversations VALUES (?, ?, ?)", (ref, harness, when))
    row = (ref, taint.event_id, when, taint.cause, taint.reached)
    connection.execute("REPLACE INTO taints VALUES (?, ?, ?, ?, ?)", row)
    connection.execute("DELETE FROM grants WHERE ref = ?", (ref,))


def of(store: Store, ref: str) -> list[Taint]:
    """The gravest first, and of those the earliest."""
    sql = "SELECT event_id, cause, reached FROM taints WHERE ref = ? ORDER BY reached DESC, time"
    return [Taint(event_id, cause, bool(reached)) for event_id, cause, reached in store.query(sql, (ref,))]


def tainted(store: Store) -> list[Tainted]:
    sql = "SELECT ref, harness, last_seen FROM conversations WHERE ref IN (SELECT ref FROM taints) ORDER BY 3"
    return [
        Tainted(ref, harness, last_seen, gravest.cause, gravest.event_id, gravest.reached)
        for ref, harness, last_seen in store.query(sql)
        for gravest in of(store, ref)[:1]
    ]


def causes(store: Store) -> list[str]:
    """The id of every event whose taint still holds."""
    return [row[0] for row in store.query("SELECT event_id FROM taints")]


def lift(store: Store, event_ids: Iterable[str]) -> None:
    with store.transaction() as connection:
        connection.executemany("DELETE FROM taints WHERE event_id = ?", zip(event_ids))


def resolve(store: Store, prefix: str) -> str:
    """The one conversation whose reference starts with the prefix."""
    rows = store.query(
        "SELECT ref FROM conversations WHERE instr(ref, ?) = 1", (prefix.strip().lower() or "?",)
    )
    if len(rows) > 1:
        raise SentinelError(f"{len(rows)} conversations start with {prefix}; give more of the reference")
    if not rows:
        raise SentinelError(
            f"no conversation starts with {prefix!r}; `sentinel status` lists the tainted ones"
        )
    return str(rows[0][0])


def clear(store: Store, ref: str) -> None:
    """Removes the taint and the goal. Incidents and learned secrets stay."""
    with store.transaction() as connection:
        connection.execute("DELETE FROM taints WHERE ref = ?", (ref,))
        connection.execute("DELETE FROM notes WHERE ref = ? AND name = 'goal'", (ref,))


def described(store: Store, taint: Taint) -> str:
    """For the user: what happened, and in which file or page."""
    story = stories.of(store, taint.event_id)
    source = story.source if story and story.source else "an earlier text"
    if any(code in taint.cause for code in _UNSCREENED):
        return f"the agent read {source}, which could not be screened"
    if taint.reached:
        return f"the agent read what looks like planted instructions in {source}"
    return f"planted instructions in {source} were withheld"
