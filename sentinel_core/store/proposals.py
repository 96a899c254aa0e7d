"""Pairs a call's result with its proposal, so that Sentinel knows what really ran."""

import sqlite3
import time
from typing import Any

import msgspec
from msgspec import Struct

from sentinel_core.store.database import Store


class Key(Struct, frozen=True):
    ref: str
    # Keyed hashes: of the host's id for the call, empty if it sends none, and of the tool and its input.
    call: bytes
    input: bytes


class Proposal(Struct, frozen=True):
    """What was said of a call before it ran."""

    event_id: str
    # It was put to the user in the host's own dialog, so if it ran, they said yes.
    asked: bool
    # The fingerprint under which it waits for approval.
    fingerprint: str = ""
    # What the conversation is to remember only if the call runs: labels by digest, by kind.
    postponed: dict[str, dict[bytes, str]] = {}
    # The stakes for which that yes lasts.
    lasting: tuple[str, ...] = ()
    # What the checks left for their `after_run`. Stored in clear.
    carried: dict[str, Any] = {}


def add(connection: sqlite3.Connection, key: Key, proposal: Proposal) -> None:
    body = msgspec.json.encode(proposal).decode()
    row = (proposal.event_id, key.ref, key.call, key.input, time.time(), body)
    connection.execute("INSERT INTO proposals VALUES (?, ?, ?, ?, ?, ?)", row)


def find(store: Store, key: Key) -> Proposal | None:
    """By id where both sides have one. Otherwise the latest try, since the earlier ones were declined."""
    rows = store.query(
        "SELECT body FROM proposals WHERE ref = ? AND"
        " CASE WHEN length(call_key) AND length(?) THEN call_key = ? ELSE input_key = ? END"
        " ORDER BY rowid DESC LIMIT 1",
        (key.ref, key.call, key.call, key.input),
    )
    return msgspec.json.decode(rows[0][0], type=Proposal) if rows else None


def remove(connection: sqlite3.Connection, ref: str, event_id: str) -> None:
    connection.execute("DELETE FROM proposals WHERE ref = ? AND event_id = ?", (ref, event_id))
