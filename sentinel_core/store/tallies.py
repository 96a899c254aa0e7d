"""Counts audit rows inside the database, so that a summary does not have to load them."""

import json

from msgspec import Struct

from sentinel_core.store.database import Store

_WHERE = "time >= ?1 AND ?2 IN ('', harness)"
# Every time zone's midnight and full hour falls on a quarter of an hour.
_SLOT_SECONDS = 900


class Tally(Struct, frozen=True):
    """Rows that are alike."""

    harness: str
    stage: str
    decision: str
    enforced: bool
    reason_codes: tuple[str, ...]
    rules: tuple[str, ...]
    outcome: str
    count: int
    latest: float
    latest_id: str


def alike(store: Store, since: float, host: str = "") -> list[Tally]:
    rows = store.query(
        "SELECT harness, stage, decision, enforced, reason_codes, rules, outcome, count(*), max(time), id"
        f" FROM events WHERE {_WHERE} GROUP BY 1, 2, 3, 4, 5, 6, 7",
        (since, host),
    )
    return [
        Tally(harness, stage, decision, bool(enforced), _names(codes), _names(rules), *rest)
        for harness, stage, decision, enforced, codes, rules, *rest in rows
    ]


def over_time(store: Store, since: float, host: str = "") -> list[tuple[int, str, tuple[str, ...], int]]:
    """The start of a quarter of an hour, a decision with its reason codes, and how many there were."""
    rows = store.query(
        f"SELECT CAST(time / {_SLOT_SECONDS} AS INTEGER) * {_SLOT_SECONDS}, decision, reason_codes, count(*)"
        f" FROM events WHERE {_WHERE} GROUP BY 1, 2, 3 ORDER BY 1",
        (since, host),
    )
    return [(start, decision, _names(codes), count) for start, decision, codes, count in rows]


def durations(store: Store, since: float, host: str = "") -> list[tuple[str, float, int]]:
    """A stage, a duration to a tenth of a millisecond, and how many took that long; shortest first."""
    sql = f"SELECT stage, round(duration_ms, 1), count(*) FROM events WHERE {_WHERE} GROUP BY 1, 2 ORDER BY 2"
    return [tuple(row) for row in store.query(sql, (since, host))]


def complete_since(store: Store) -> float:
    """From when no row has expired; 0 if none has. Before that, only incidents may be left."""
    rows = store.query(
        "SELECT time FROM events AS kept WHERE seq > 1"
        " AND NOT EXISTS (SELECT 1 FROM events WHERE seq = kept.seq - 1) ORDER BY seq DESC LIMIT 1"
    )
    return float(rows[0][0]) if rows else 0.0


def _names(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))
