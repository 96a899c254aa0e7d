"""Lists and clears tainted conversations. An audit row is what sets a taint."""

from msgspec import Struct

from sentinel_core.errors import SentinelError
from sentinel_core.store.database import Store


class Tainted(Struct, frozen=True):
    session_ref: str
    harness: str
    last_seen: float
    cause: str
    event_id: str


def tainted(store: Store) -> list[Tainted]:
    sql = "SELECT ref, harness, last_seen, taint, tainted_by FROM conversations WHERE taint != '' ORDER BY 3"
    return [Tainted(*row) for row in store.query(sql)]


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
        connection.execute("UPDATE conversations SET taint = '', tainted_by = '' WHERE ref = ?", (ref,))
        connection.execute("DELETE FROM notes WHERE ref = ? AND name = 'goal'", (ref,))
