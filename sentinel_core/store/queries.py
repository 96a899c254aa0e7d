"""Finds audit rows."""

import json
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec import Struct

from sentinel_core.errors import SentinelError
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store

_PAGE = 1000


class Filter(Struct, frozen=True, kw_only=True):
    """An empty field matches every row."""

    # Rows on which nothing was found, too. Warnings and releases are always included.
    routine: bool = True
    host: str = ""
    decision: str = ""
    # A rule id or a reason code, in which `*` stands for any text.
    rule: str = ""
    conversation: str = ""
    since: float = 0.0
    # Only findings that were made in this project.
    project: str = ""


_WHERE = """
    (?1 OR decision != 'DEFER' OR reason_codes != '[]')
    AND ?2 IN ('', harness)
    AND ?3 IN ('', decision)
    AND (?4 IS NULL OR instr(?4, rules) OR instr(?4, reason_codes))
    AND substr(session_ref, 1, length(?5)) = ?5
    AND time >= ?6
    AND (?7 = '' OR id IN (SELECT event_id FROM stories WHERE project = ?7))
"""


def last_position(store: Store) -> int:
    return int(store.query("SELECT coalesce(max(seq), 0) FROM events")[0][0])


def position_before_newest(store: Store, wanted: Filter, count: int) -> int:
    """The position after which only the newest `count` matches lie; 0 if there are no more than that."""
    sql = f"SELECT seq FROM events WHERE {_WHERE} ORDER BY seq DESC LIMIT 1 OFFSET ?8"
    return sum(row[0] for row in store.query(sql, (*_parameters(store, wanted), count)))


def has_objection(store: Store, wanted: Filter) -> bool:
    return bool(
        store.query(
            f"SELECT 1 FROM events WHERE {_WHERE} AND decision != 'DEFER' LIMIT 1", _parameters(store, wanted)
        )
    )


def records(store: Store, wanted: Filter, after: int = 0, until: int | None = None) -> Iterator[Record]:
    """Oldest first, a page at a time, so that a slow reader holds no lock."""
    until = last_position(store) if until is None else until
    sql = f"SELECT * FROM events WHERE {_WHERE} AND seq > ?8 AND seq <= ?9 ORDER BY seq LIMIT {_PAGE}"
    parameters = _parameters(store, wanted, after)
    while rows := store.query(sql, (*parameters, after, until)):
        yield from map(Record.from_row, rows)
        after = rows[-1]["seq"]


def by_id(store: Store, prefix: str) -> Record:
    rows = store.query(
        "SELECT * FROM events WHERE instr(id, ?) = 1 LIMIT 2", (prefix.strip().lower() or "?",)
    )
    if len(rows) > 1:
        raise SentinelError(f"several records start with {prefix}; give more of the id")
    if not rows:
        raise SentinelError(f"no record starts with {prefix!r}; `sentinel log --all` lists them")
    return Record.from_row(rows[0])


def judge_states(store: Store, event_id: str) -> list[str]:
    """What was sent to the judge about an event. Kept only with `log_states`."""
    rows = store.query("SELECT body FROM judge_states WHERE event_id = ? ORDER BY time", (event_id,))
    return [row[0] for row in rows]


def _parameters(store: Store, wanted: Filter, after: int = 0) -> tuple[object, ...]:
    routine = wanted.routine or wanted.decision == "DEFER"
    conversation = wanted.conversation.strip().lower()
    lists = _lists_naming(store, wanted.rule, after) if wanted.rule else None
    return routine, wanted.host, wanted.decision, lists, conversation, wanted.since, wanted.project


def _lists_naming(store: Store, pattern: str, after: int) -> str:
    """The stored lists of rules or codes that hold a match, joined. An older SQLite may not read JSON."""
    sql = "SELECT DISTINCT rules, reason_codes FROM events WHERE seq > ?"
    lists = {text for row in store.query(sql, (after,)) for text in row}
    return "".join(text for text in lists if any(fnmatchcase(name, pattern) for name in json.loads(text)))
