"""How telemetry is doing, as far as can be told without sending anything."""

from msgspec import Struct
from msgspec.structs import replace

from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.policy import credentials
from sentinel_core.policy.layers import Resolved
from sentinel_core.store import telemetry
from sentinel_core.store.database import Store
from sentinel_core.support.addresses import hostname_of


class Health(Struct, frozen=True):
    # Only its name, since an endpoint's path can be a secret.
    collector: str
    progress: telemetry.Progress
    # A private file is wrong, so nothing can be sent until somebody mends it.
    is_misconfigured: bool = False

    @property
    def summary(self) -> str:
        progress = self.progress
        parts = [f"to {self.collector}", f"{progress.waiting:,} waiting"]
        if progress.set_aside:
            parts.append(f"{progress.set_aside:,} refused and kept")
        if progress.lost:
            parts.append(f"{progress.lost:,} rejected or expired so far")
        return "; ".join(filter(None, (", ".join(parts), progress.problem)))


def of(resolved: Resolved, store: Store, locations: Locations) -> Health | None:
    """None while telemetry is off."""
    if not (channel := resolved.telemetry_channel):
        return None
    policy = resolved.policy
    collector, progress = hostname_of(policy.telemetry.endpoint), telemetry.progress(store, channel)
    try:
        credentials.telemetry_headers(locations)
        credentials.proxy_for(policy.telemetry.endpoint, policy.network, locations)
    except SentinelError as error:
        return Health(collector, replace(progress, problem=str(error)), is_misconfigured=True)
    return Health(collector, progress)
