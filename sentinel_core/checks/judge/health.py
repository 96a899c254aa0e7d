"""What keeps the judge from working, as far as can be told without sending anything."""

import time
from collections.abc import Mapping

from sentinel_core.checks.judge import access
from sentinel_core.checks.judge.faults import FAULTS, JudgeFault
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.store import judge_usage
from sentinel_core.store.database import Store

_RECENT_SECONDS = 24 * 3600


def problems(
    policy: Policy, locations: Locations, environment: Mapping[str, str], store: Store
) -> list[tuple[str, str]]:
    """Each cause with its cure. Empty while the judge is off."""
    if policy.judge.backend != "jev":
        return []
    codes = []
    try:
        access.key_for_traffic(policy.judge, locations, environment)
        access.proxy(policy, locations)
    except JudgeFault as fault:
        codes.append(fault.code)
    if judge_usage.requests_today(store) >= policy.judge.max_requests_per_day:
        codes.append("jev_budget_spent")
    found = [(f"{FAULTS[code][0]} [{code}]", FAULTS[code][1]) for code in codes]
    for code in _latest_faults(locations, store):
        if code not in (*codes, "jev_budget_spent"):
            found.append((f"on its last use, {FAULTS[code][0]} [{code}]", FAULTS[code][1]))
    return found


def _latest_faults(locations: Locations, store: Store) -> list[str]:
    """A fault from before the policy or the key last changed may be cured already."""
    changes = [path.stat().st_mtime for path in (locations.policy, locations.judge_key) if path.exists()]
    since = max([time.time() - _RECENT_SECONDS, *changes])
    return [code for code in judge_usage.latest_codes(store, since) if code in FAULTS]
