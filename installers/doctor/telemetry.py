"""Reports on telemetry. It sends nothing, since an agent may run `doctor`."""

from collections.abc import Iterator

from installers.doctor.report import Check
from sentinel_core.delivery.telemetry import health
from sentinel_core.locations import Locations
from sentinel_core.policy.sources import Policies
from sentinel_core.store.database import Store


def checks(locations: Locations, store: Store) -> Iterator[Check]:
    if not (found := health.of(Policies(locations).resolve(), store, locations)):
        return
    if found.is_misconfigured:
        yield Check("telemetry", "fault", found.summary)
    elif found.progress.problem or found.progress.set_aside:
        # A collector that is down loses nothing, and stops no guard.
        yield Check("telemetry", "note", found.summary, "`sentinel dispatch --telemetry` tries again now")
    else:
        yield Check("telemetry", "ok", found.summary)
