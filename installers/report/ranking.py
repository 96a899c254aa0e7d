"""Ranks what was flagged by rule or reason code."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, field

from installers.report.outcomes import causes, interrupts
from sentinel_core.store.tallies import Tally


class Cause(Struct):
    name: str
    is_rule: bool
    count: int = 0
    decisions: Counter[str] = field(default_factory=Counter)
    hosts: Counter[str] = field(default_factory=Counter)
    latest: float = 0.0
    latest_id: str = ""


def ranked(tallies: Iterable[Tally]) -> list[Cause]:
    """The causes of interruptions, noisiest first. A verdict with two rules counts for both."""
    found: dict[str, Cause] = {}
    for tally in tallies:
        if not interrupts(tally.decision, tally.stage):
            continue
        for name in causes(tally.rules, tally.reason_codes):
            cause = found.setdefault(name, Cause(name, bool(tally.rules)))
            cause.count += tally.count
            cause.decisions[tally.decision] += tally.count
            cause.hosts[tally.harness] += tally.count
            cause.latest, cause.latest_id = max(
                (cause.latest, cause.latest_id), (tally.latest, tally.latest_id)
            )
    return sorted(found.values(), key=lambda cause: (-cause.count, cause.name))
