"""Held actions, and the user's one-time release of them."""

import sqlite3
import time

from msgspec import Struct
from msgspec.structs import astuple

from sentinel_core.errors import SentinelError
from sentinel_core.store.conversation import TEXT_SECONDS
from sentinel_core.store.database import Store

VALID_SECONDS = 15 * 60


class Held(Struct, frozen=True):
    id: str
    ref: str
    harness: str
    stage: str
    fingerprint: str
    action: str
    reason: str
    # Keyed hashes of the risks that the user was told of. An action that has gained another is held again.
    stakes: str
    time: float
    approved_at: float | None = None

    @property
    def next_step(self) -> str:
        what = {"tool_after": "Ask the agent to read it again", "ingress": "Send the prompt again"}
        return f"{what.get(self.stage, 'Ask the agent to try again')} within {VALID_SECONDS // 60} minutes."


def hold(connection: sqlite3.Connection, held: Held) -> None:
    connection.execute("INSERT INTO approvals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", astuple(held))


def forget(connection: sqlite3.Connection, ref: str, fingerprint: str) -> None:
    connection.execute("DELETE FROM approvals WHERE ref = ? AND fingerprint = ?", (ref, fingerprint))


def use(store: Store, ref: str, fingerprint: str, stakes: set[str]) -> bool:
    """Spend the approval for this action, if there is one. Of two calls at once, one gets it."""
    with store.transaction() as connection:
        rows = connection.execute(
            "SELECT stakes FROM approvals WHERE ref = ? AND fingerprint = ? AND approved_at > ?",
            (ref, fingerprint, time.time() - VALID_SECONDS),
        ).fetchall()
        if approved := any(stakes <= set(row[0].split()) for row in rows):
            forget(connection, ref, fingerprint)
        return approved


def pending(store: Store, ref: str | None = None) -> list[Held]:
    """What waits for the user, oldest first. An action that was tried again is listed once."""
    latest = {(held.ref, held.fingerprint): held for held in _current(store, ref)}
    return [held for held in latest.values() if (held.approved_at or 0) < time.time() - VALID_SECONDS]


def approve(store: Store, id_prefix: str, ref: str | None = None) -> Held:
    """With a reference, only that conversation's actions can be approved."""
    prefix = id_prefix.strip().lower()
    matches = [held for held in _current(store, ref) if prefix and held.id.startswith(prefix)]
    if len(matches) > 1:
        raise SentinelError(f"{len(matches)} held actions start with {prefix}; give more of the id")
    if not matches:
        blocked = "SELECT 1 FROM events WHERE decision = 'BLOCK' AND backend != 'jev' AND instr(id, ?) = 1"
        if prefix and store.query(blocked, (prefix,)):
            raise SentinelError(
                "that was blocked by a local rule and cannot be approved; if it is meant, do it yourself"
            )
        raise SentinelError(
            f"nothing with the id {id_prefix!r} waits for approval; `sentinel approve` lists what does"
        )
    with store.transaction() as connection:
        connection.execute("UPDATE approvals SET approved_at = ? WHERE id = ?", (time.time(), matches[0].id))
    return matches[0]


def _current(store: Store, ref: str | None) -> list[Held]:
    rows = store.query(
        "SELECT * FROM approvals WHERE time > ? AND ref = coalesce(?, ref) ORDER BY time",
        (time.time() - TEXT_SECONDS, ref),
    )
    return [Held(*row) for row in rows]
