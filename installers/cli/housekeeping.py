"""What every command does besides its own job, so that nothing outlives its time because no hook runs."""

from contextlib import closing, suppress

from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.policy.sources import Policies
from sentinel_core.store import retention
from sentinel_core.store.database import Store


def expire() -> None:
    # By the hooks' own policy: a file that is being tried out erases nothing.
    places = Locations.installed()
    forget_text(places, everything=False)
    resolved = Policies(places).resolve()
    if places.copies.exists() and not resolved.faults:  # A broken policy's limits are not known.
        from sentinel_core.unsaved import upkeep

        upkeep.expire(places, resolved.policy.undo)


def record_mode() -> None:
    """Reading the policy records its mode, in case the file is lost before the next hook reads it."""
    Policies(Locations.installed()).resolve()


def send_outcomes() -> None:
    """The fleet learns of an approval or an undo even if no hook calls again."""
    from sentinel_core.delivery.telemetry import reporting

    places = Locations.installed()
    if places.database.exists():
        with closing(Store(places.database)) as store:
            reporting.start_sender(store, Policies(places).resolve().telemetry_channel, places)


def forget_text(places: Locations, *, everything: bool) -> None:
    with suppress(SentinelError, OSError):  # The command itself reports a store that it needs.
        if places.database.exists():
            with closing(Store(places.database)) as store:
                retention.expire_text(store, everything=everything)
