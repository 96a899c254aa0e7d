"""Approvals that last for a conversation."""

import sqlite3
import time
from collections.abc import Iterable

from msgspec import Struct

from sentinel_core.store.database import Store


class Grant(Struct, frozen=True):
    # Of the hold that was answered.
    event_id: str
    ref: str
    time: float


def add(connection: sqlite3.Connection, event_id: str, ref: str, stakes: Iterable[str]) -> None:
    if listed := " ".join(stakes):
        connection.execute("REPLACE INTO grants VALUES (?, ?, ?, ?)", (event_id, ref, time.time(), listed))


def stakes(store: Store, ref: str) -> set[str]:
    rows = store.query("SELECT stakes FROM grants WHERE ref = ?", (ref,))
    return {stake for row in rows for stake in row[0].split()}


def standing(store: Store, ref: str | None = None) -> list[Grant]:
    sql = "SELECT event_id, ref, time FROM grants WHERE ref = coalesce(?, ref) ORDER BY time"
    return [Grant(*row) for row in store.query(sql, (ref,))]


def remove(connection: sqlite3.Connection, event_id: str) -> None:
    connection.execute("DELETE FROM grants WHERE event_id = ?", (event_id,))
