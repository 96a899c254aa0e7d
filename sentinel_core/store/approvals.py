"""Held actions, and the user's answers to them."""

import sqlite3
import time

from msgspec import Struct
from msgspec.structs import astuple

from sentinel_core.errors import SentinelError
from sentinel_core.store import audit, grants
from sentinel_core.store.conversation import TEXT_SECONDS
from sentinel_core.store.database import Store

VALID_SECONDS = 15 * 60
_UNKNOWN_STAKES = "*"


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
    # The same of the other machines that it changes, for an approval that lasts.
    machines: str = ""
    # It was put to the user in the host's own dialog.
    asked: bool = False

    @property
    def is_approved(self) -> bool:
        return (self.approved_at or 0) > time.time() - VALID_SECONDS

    @property
    def next_step(self) -> str:
        what = {"tool_after": "Ask the agent to read it again", "ingress": "Send the prompt again"}
        return what.get(self.stage, "Ask the agent to try again")


def hold(connection: sqlite3.Connection, held: Held) -> None:
    connection.execute(f"INSERT INTO approvals VALUES ({', '.join('?' * len(astuple(held)))})", astuple(held))


def forget(connection: sqlite3.Connection, ref: str, fingerprint: str) -> None:
    connection.execute("DELETE FROM approvals WHERE ref = ? AND fingerprint = ?", (ref, fingerprint))


def decline_unanswered(connection: sqlite3.Connection, ref: str) -> None:
    """The conversation has moved on, so a call that was asked about and never ran got a no."""
    unanswered = "FROM approvals WHERE ref = ? AND asked AND approved_at IS NULL"
    for (event_id,) in connection.execute(f"SELECT id {unanswered}", (ref,)).fetchall():
        audit.set_outcome(connection, event_id, "declined")
    connection.execute(f"DELETE {unanswered}", (ref,))


def use(store: Store, ref: str, fingerprint: str, stakes: set[str]) -> Held | None:
    """Spend the approval that covers these stakes, if there is one. Of two calls at once, one gets it."""
    with store.transaction() as connection:
        sql = "SELECT * FROM approvals WHERE ref = ? AND approved_at > ?"
        for row in connection.execute(sql, (ref, time.time() - VALID_SECONDS)).fetchall():
            held = Held(*row)
            is_same = held.stakes == _UNKNOWN_STAKES and held.fingerprint == fingerprint
            if is_same or stakes <= set(held.stakes.split()):
                forget(connection, ref, held.fingerprint)
                return held
    return None


def pending(store: Store, ref: str | None = None) -> list[Held]:
    """What waits for the user, oldest first. An action that was tried again is listed once."""
    current = _current(store, ref)
    approved = {(held.ref, held.fingerprint) for held in current if held.is_approved}
    latest = {(held.ref, held.fingerprint): held for held in current}
    return [held for action, held in latest.items() if action not in approved]


def unspent(store: Store, ref: str | None = None) -> list[Held]:
    """What is approved once, and has not been tried again yet."""
    return [held for held in _current(store, ref) if held.is_approved]


def of_event(store: Store, event_id: str) -> Held | None:
    return next((held for held in _current(store, None) if held.id == event_id), None)


def approve(store: Store, id_prefix: str, ref: str | None = None, *, lasting: bool = False) -> Held:
    """With a reference, only that conversation's actions can be approved."""
    held = _waiting(store, id_prefix, ref)
    with store.transaction() as connection:
        audit.set_outcome(connection, held.id, "approved")
        if lasting and held.stakes != _UNKNOWN_STAKES:
            grants.add(connection, held.id, held.ref, f"{held.stakes} {held.machines}".split())
            forget(connection, held.ref, held.fingerprint)
        else:
            connection.execute("UPDATE approvals SET approved_at = ? WHERE id = ?", (time.time(), held.id))
    return held


def revoke(store: Store, id_prefix: str, ref: str | None = None) -> str:
    """Take back an approval that lasts, or one that is not yet spent. Returns its id."""
    prefix = id_prefix.strip().lower()
    given = {held.id for held in unspent(store, ref)} | {
        each.event_id for each in grants.standing(store, ref)
    }
    matches = [event_id for event_id in given if prefix and event_id.startswith(prefix)]
    if len(matches) > 1:
        raise SentinelError(f"{len(matches)} approvals start with {prefix}; give more of the id")
    if not matches:
        raise SentinelError(f"no approval has the id {id_prefix!r}; `sentinel approve` lists them")
    with store.transaction() as connection:
        connection.execute("UPDATE approvals SET approved_at = NULL WHERE id = ?", (matches[0],))
        grants.remove(connection, matches[0])
    return matches[0]


def _waiting(store: Store, id_prefix: str, ref: str | None) -> Held:
    prefix = id_prefix.strip().lower()
    matches = [held for held in _current(store, ref) if prefix and held.id.startswith(prefix)]
    if len(matches) > 1:
        raise SentinelError(f"{len(matches)} held actions start with {prefix}; give more of the id")
    if matches:
        return matches[0]
    blocked = "SELECT 1 FROM events WHERE decision = 'BLOCK' AND backend != 'jev' AND instr(id, ?) = 1"
    if prefix and store.query(blocked, (prefix,)):
        raise SentinelError(
            "that was blocked by a local rule and cannot be approved; if it is meant, do it yourself"
        )
    raise SentinelError(
        f"nothing with the id {id_prefix!r} waits for approval; `sentinel approve` lists what does"
    )


def _current(store: Store, ref: str | None) -> list[Held]:
    rows = store.query(
        "SELECT * FROM approvals WHERE time > ? AND ref = coalesce(?, ref) ORDER BY time",
        (time.time() - TEXT_SECONDS, ref),
    )
    return [Held(*row) for row in rows]
