"""Everything that a report says, gathered from the store."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from installers.report import latency, ranking, remedies, yeses
from installers.report.outcomes import interrupts, outcome, per_thousand
from installers.report.quiet import QuietHost, quiet_hosts
from sentinel_core.locations import Locations
from sentinel_core.store import outbox, retention, tallies
from sentinel_core.store.database import Store
from sentinel_core.store.tallies import Tally
from sentinel_core.unsaved import upkeep

_HOURLY_UP_TO_SECONDS = 48 * 3600
_MOST_PERIODS = 60


class Totals(Struct, frozen=True):
    events: int
    actions: int
    outcomes: Counter[str]
    # Held in enforce mode: those that stayed stopped, and all of them by what became of them.
    stopped: int
    holds: Counter[str]
    would_have_stopped: int
    interruptions_per_1000_actions: float | None


class Period(Struct, frozen=True):
    label: str
    outcomes: Counter[str]


class Noisy(Struct, frozen=True):
    cause: ranking.Cause
    suggestion: str


class Summary(Struct, frozen=True, kw_only=True):
    since: float
    until: float
    # If set, routine rows before this time have expired, and the rates cover only the time after it.
    complete_since: float | None
    # Losses of the user's work that undo has copies of.
    saved: upkeep.Summary
    totals: Totals
    hosts: dict[str, Totals]
    periods: list[Period]
    rules: list[Noisy]
    repeated_yeses: list[yeses.Repeated]
    latency: list[latency.Latency]
    latency_histogram: dict[str, int]
    quiet_hosts: list[QuietHost]
    outbox: int
    dropped_incidents: int


def summarise(store: Store, locations: Locations, since: float, host: str = "") -> Summary:
    now = time.time()
    rows = tallies.alike(store, since, host)
    complete_since = tallies.complete_since(store)
    complete = tallies.alike(store, complete_since, host) if complete_since > since else rows
    durations = tallies.durations(store, since, host)
    return Summary(
        since=since,
        until=now,
        complete_since=None if complete == rows else complete_since,
        saved=upkeep.summary(locations, since),
        totals=_totals(rows, complete),
        hosts={
            name: _totals(*([row for row in some if row.harness == name] for some in (rows, complete)))
            for name in sorted({row.harness for row in rows})
        },
        periods=_periods(store, since, now, host),
        rules=[Noisy(cause, remedies.suggestion(cause)) for cause in ranking.ranked(rows)],
        repeated_yeses=yeses.repeated(store, since, host),
        latency=latency.by_stage(durations),
        latency_histogram=latency.histogram(durations),
        quiet_hosts=[quiet for quiet in quiet_hosts(store, locations) if host in ("", quiet.host)],
        outbox=outbox.size(store),
        dropped_incidents=retention.dropped_incidents(store),
    )


def _totals(rows: Sequence[Tally], complete: Sequence[Tally]) -> Totals:
    outcomes: Counter[str] = Counter()
    holds: Counter[str] = Counter()
    for row in rows:
        outcomes[outcome(row.decision, row.reason_codes)] += row.count
        if row.enforced and interrupts(row.decision, row.stage):
            holds[row.outcome or "denied"] += row.count
    return Totals(
        events=outcomes.total(),
        actions=_actions(rows),
        outcomes=outcomes,
        stopped=sum(holds[ending] for ending in ("denied", "declined", "withheld")),
        holds=holds,
        would_have_stopped=_interruptions([row for row in rows if not row.enforced]),
        interruptions_per_1000_actions=per_thousand(_interruptions(complete), _actions(complete)),
    )


def _actions(rows: Sequence[Tally]) -> int:
    return sum(row.count for row in rows if row.stage == "tool_before")


def _interruptions(rows: Sequence[Tally]) -> int:
    return sum(row.count for row in rows if interrupts(row.decision, row.stage))


def _periods(store: Store, since: float, now: float, host: str) -> list[Period]:
    """Hours or days of local time, from the first row until now, the empty ones included."""
    slots = tallies.over_time(store, since, host)
    if not slots:
        return []
    start = datetime.fromtimestamp(slots[0][0]).replace(minute=0)
    end = datetime.fromtimestamp(max(now, slots[-1][0]))
    if (end - start).total_seconds() <= _HOURLY_UP_TO_SECONDS:
        step, label = timedelta(hours=1), "%a %H:00"
    else:
        start = start.replace(hour=0)
        step, label = timedelta(days=1 + (end - start).days // _MOST_PERIODS), "%b %d"
    periods: dict[int, Counter[str]] = {index: Counter() for index in range((end - start) // step + 1)}
    for when, decision, reason_codes, count in slots:
        index = (datetime.fromtimestamp(when) - start) // step
        periods.setdefault(index, Counter())[outcome(decision, reason_codes)] += count
    return [Period((start + index * step).strftime(label), periods[index]) for index in sorted(periods)]
