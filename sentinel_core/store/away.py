"""The time during which the user has said that nobody will answer a question."""

import time

import msgspec
from msgspec import Struct

from sentinel_core.store.database import Store


class Absence(Struct, frozen=True):
    since: float
    # None for as long as it takes the user to come back.
    until: float | None

    @property
    def is_over(self) -> bool:
        return self.until is not None and time.time() >= self.until


def latest(store: Store) -> Absence | None:
    """Kept after its time is up, until the user has seen what happened."""
    rows = store.query("SELECT value FROM meta WHERE name = 'away'")
    return msgspec.json.decode(rows[0][0], type=Absence) if rows else None


def is_away(store: Store) -> bool:
    absence = latest(store)
    return absence is not None and not absence.is_over


def leave(store: Store, until: float | None) -> Absence:
    earlier = latest(store)
    absence = Absence(earlier.since if earlier and not earlier.is_over else time.time(), until)
    with store.transaction() as connection:
        connection.execute("REPLACE INTO meta VALUES ('away', ?)", (msgspec.json.encode(absence).decode(),))
    return absence


def come_back(store: Store) -> None:
    with store.transaction() as connection:
        connection.execute("DELETE FROM meta WHERE name = 'away'")
