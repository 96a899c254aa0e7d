"""What the judge has been asked: the day's budget, the states that were sent, and its last faults."""

import json
import time

from sentinel_core.store.database import Store


def reserve_request(store: Store, daily_limit: int) -> bool:
    """False if the day's budget is spent."""
    with store.transaction() as connection:
        reserved = connection.execute(
            "INSERT INTO judge_budget VALUES (date('now'), 1)"
            " ON CONFLICT (day) DO UPDATE SET requests = requests + 1 WHERE requests < ?",
            (daily_limit,),
        )
        return bool(reserved.rowcount)


def keep_state(store: Store, event_id: str, body: str) -> None:
    with store.transaction() as connection:
        connection.execute("INSERT INTO judge_states VALUES (?, ?, ?)", (event_id, time.time(), body))


def requests_today(store: Store) -> int:
    return sum(row[0] for row in store.query("SELECT requests FROM judge_budget WHERE day = date('now')"))


def latest_codes(store: Store, since: float) -> list[str]:
    """The reason codes of the last event that went to the judge, or should have."""
    rows = store.query(
        "SELECT reason_codes FROM events"
        " WHERE time > ? AND (backend = 'jev' OR instr(reason_codes, '\"jev_')) ORDER BY seq DESC LIMIT 1",
        (since,),
    )
    return [code for row in rows for code in json.loads(row[0])]
