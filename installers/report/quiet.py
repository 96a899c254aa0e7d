"""Finds guarded agents that have stopped calling, which is how a broken hook shows."""

import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from harnesses import registry
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.store import audit
from sentinel_core.store.database import Store

_QUIET_SECONDS = 48 * 3600
# An agent also writes to its transcript when it closes or makes a summary.
_SLACK_SECONDS = 3600


class QuietHost(Struct, frozen=True):
    host: str
    last_call: float | None
    # Its transcripts are newer than its last call, so it is not merely unused.
    used_since: bool


def quiet_hosts(store: Store, locations: Locations) -> list[QuietHost]:
    last_calls = audit.last_calls(store)
    last_uses: dict[str, float] = {}
    for name, root in locations.sites():
        last_uses[name] = max(last_uses.get(name, 0.0), _last_use(name, root, locations.home))
    found = []
    for name, last_use in sorted(last_uses.items()):
        last_call = last_calls.get(name)
        # An agent that has never called has been silent only since it was installed.
        silent_since = last_call or locations.manifest.stat().st_mtime
        used_since = last_use > silent_since + _SLACK_SECONDS
        if used_since or silent_since < time.time() - _QUIET_SECONDS:
            found.append(QuietHost(name, last_call, used_since))
    return found


def _last_use(name: str, root: Path, home: Path) -> float:
    with suppress(OSError, SentinelError):
        paths = registry.load(name).transcripts(root, home)
        return max((path.stat().st_mtime for path in paths), default=0.0)
    return 0.0
