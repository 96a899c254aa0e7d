"""Incidents that have been neither delivered nor dismissed."""

from collections.abc import Sequence

from sentinel_core.errors import SentinelError
from sentinel_core.store import queries
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store


def size(store: Store) -> int:
    return int(store.query("SELECT count(*) FROM events WHERE pending")[0][0])


def oldest(store: Store, limit: int) -> list[Record]:
    rows = store.query("SELECT * FROM events WHERE pending ORDER BY seq LIMIT ?", (limit,))
    return list(map(Record.from_row, rows))


def next_to_send(store: Store, limit: int) -> list[tuple[int, Record]]:
    """Each with its position. Starts after the last one refused, so that refused ones cannot fill a run."""
    rows = store.query(
        "SELECT * FROM events WHERE pending"
        " ORDER BY seq <= coalesce((SELECT value FROM meta WHERE name = 'last_refused'), 0), seq LIMIT ?",
        (limit,),
    )
    return [(row["seq"], Record.from_row(row)) for row in rows]


def mark_delivered(store: Store, position: int) -> None:
    with store.transaction() as connection:
        connection.execute("UPDATE events SET pending = 0 WHERE seq = ?", (position,))


def mark_refused(store: Store, position: int) -> None:
    with store.transaction() as connection:
        connection.execute("REPLACE INTO meta VALUES ('last_refused', ?)", (position,))


def dismiss(store: Store, id_prefixes: Sequence[str]) -> int:
    """All of them, or none if one is wrong. Their audit rows stay."""
    records = {record.id: record for record in (queries.by_id(store, prefix) for prefix in id_prefixes)}
    for record in records.values():
        if not record.pending:
            raise SentinelError(f"{record.id[:8]} is not in the outbox; `sentinel outbox` lists what is")
    with store.transaction() as connection:
        connection.executemany("UPDATE events SET pending = 0 WHERE pending AND id = ?", zip(records))
    return len(records)


def dismiss_all(store: Store) -> int:
    with store.transaction() as connection:
        return connection.execute("UPDATE events SET pending = 0 WHERE pending").rowcount
