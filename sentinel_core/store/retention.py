"""Removes what has expired."""

import time

from sentinel_core.policy.schema import Retention
from sentinel_core.store.conversation import TEXT_SECONDS
from sentinel_core.store.database import Store

INTERVAL_SECONDS = 600
_DAY = 24 * 3600
_MOST_CONVERSATIONS = 2000
_BATCH = 2000


def due(store: Store) -> bool:
    return bool(
        time.time() - store.query("SELECT value FROM meta WHERE name = 'pruned'")[0][0] > INTERVAL_SECONDS
    )


def dropped_incidents(store: Store) -> int:
    """How many incidents expired while they were still in the outbox."""
    return sum(row[0] for row in store.query("SELECT value FROM meta WHERE name = 'dropped_incidents'"))


def prune(store: Store, limits: Retention, now: float | None = None) -> None:
    now = now or time.time()
    _prune_events(store, pending=False, before=now - limits.days * _DAY, keep=limits.rows)
    _prune_events(
        store, pending=True, before=now - max(limits.days, limits.incident_days) * _DAY, keep=limits.rows
    )
    with store.transaction() as connection:
        # However many newer conversations there are, only age ends a taint.
        connection.execute(
            "DELETE FROM conversations WHERE last_seen < ? OR ref IN"
            " (SELECT ref FROM conversations WHERE ref NOT IN (SELECT ref FROM taints)"
            " ORDER BY last_seen DESC LIMIT -1 OFFSET ?)",
            (now - limits.conversation_days * _DAY, _MOST_CONVERSATIONS),
        )
        for table in ("digests", "notes", "taints", "grants"):
            connection.execute(f"DELETE FROM {table} WHERE ref NOT IN (SELECT ref FROM conversations)")
        for table in ("notes", "approvals", "proposals"):
            connection.execute(f"DELETE FROM {table} WHERE time < ?", (now - TEXT_SECONDS,))
        connection.execute(
            "DELETE FROM stories WHERE event_id NOT IN (SELECT id FROM events WHERE reason_codes != '[]')"
            " AND event_id NOT IN (SELECT event_id FROM taints)"
        )
        connection.execute("DELETE FROM judge_states WHERE time < ?", (now - limits.days * _DAY,))
        connection.execute("DELETE FROM judge_budget WHERE day < date(?, 'unixepoch')", (now,))
        connection.execute("REPLACE INTO meta VALUES ('pruned', ?)", (now,))


def _prune_events(store: Store, *, pending: bool, before: float, keep: int) -> None:
    """Incidents are counted apart, so that routine rows cannot push one out."""
    newest_spare = "SELECT seq FROM events WHERE pending = ? ORDER BY seq DESC LIMIT 1 OFFSET ?"
    last = sum(row[0] for row in store.query(newest_spare, (pending, keep)))
    removed = _BATCH
    while removed == _BATCH:  # In batches, so that a hook never waits long for the database.
        with store.transaction() as connection:
            removed = connection.execute(
                "DELETE FROM events WHERE seq IN"
                " (SELECT seq FROM events WHERE pending = ? AND (seq <= ? OR time < ?) LIMIT ?)",
                (pending, last, before, _BATCH),
            ).rowcount
            if pending and removed:
                connection.execute(
                    "INSERT INTO meta VALUES ('dropped_incidents', ?)"
                    " ON CONFLICT (name) DO UPDATE SET value = value + excluded.value",
                    (removed,),
                )
        time.sleep(0.001)
