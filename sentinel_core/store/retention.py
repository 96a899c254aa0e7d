"""Removes what has expired."""

import time

from sentinel_core.policy.schema import Retention
from sentinel_core.store import telemetry
from sentinel_core.store.conversation import TEXT_SECONDS
from sentinel_core.store.database import Store
from sentinel_core.support.clock import Doubt

INTERVAL_SECONDS = 600
_DAY = 24 * 3600
_DOUBT = Doubt(leap_seconds=25 * _DAY, seconds=7 * _DAY)
_MOST_CONVERSATIONS = 2000
_BATCH = 2000


def due(store: Store) -> bool:
    return abs(time.time() - _meta(store, "pruned")) > INTERVAL_SECONDS


def _trusted_time(store: Store, clock: float) -> tuple[float, float]:
    """The time by which age is judged, and the clock's latest leap."""
    last, before_leap, known_leap = (_meta(store, name) for name in ("pruned", "before_leap", "leap"))
    leap = _DOUBT.latest_leap(clock, last, known_leap)
    if not _DOUBT.lasts(clock, leap):
        return clock, leap
    return (before_leap if leap == known_leap else last), leap


def expire_text(store: Store, *, everything: bool = False) -> None:
    """Prompts and held commands. They go by the clock, right or wrong, since losing them costs little."""
    before = float("inf") if everything else time.time() - TEXT_SECONDS
    sql = "SELECT 1 FROM notes WHERE time < ?1 UNION ALL SELECT 1 FROM approvals WHERE time < ?1 LIMIT 1"
    if not store.query(sql, (before,)):
        return
    with store.transaction() as connection:
        for table in ("notes", "approvals"):
            connection.execute(f"DELETE FROM {table} WHERE time < ?", (before,))
    store.query("PRAGMA wal_checkpoint(TRUNCATE)")  # The log of writes holds the text too.


def _meta(store: Store, name: str) -> float:
    return float(sum(row[0] for row in store.query("SELECT value FROM meta WHERE name = ?", (name,))))


def dropped_incidents(store: Store) -> int:
    """How many incidents expired while they were still in the outbox."""
    return sum(row[0] for row in store.query("SELECT value FROM meta WHERE name = 'dropped_incidents'"))


def prune(store: Store, limits: Retention, now: float | None = None) -> None:
    clock = now or time.time()
    now, leap = _trusted_time(store, clock)
    expire_text(store)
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
        store.digests.forget()
        for table in ("notes", "approvals", "proposals"):
            connection.execute(f"DELETE FROM {table} WHERE time < ?", (clock - TEXT_SECONDS,))
        telemetry.prune(connection, now)
        connection.execute(
            "DELETE FROM stories WHERE event_id NOT IN (SELECT id FROM events WHERE reason_codes != '[]')"
            " AND event_id NOT IN (SELECT event_id FROM taints UNION ALL SELECT event_id FROM telemetry)"
        )
        connection.execute("DELETE FROM judge_states WHERE time < ?", (now - limits.days * _DAY,))
        connection.execute("DELETE FROM judge_budget WHERE day < date(?, 'unixepoch')", (now,))
        connection.execute("REPLACE INTO meta VALUES ('pruned', ?)", (clock,))
        if leap == clock:
            connection.execute("REPLACE INTO meta VALUES ('before_leap', ?), ('leap', ?)", (now, clock))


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
