"""What every command does besides its own job, so that nothing outlives its time because no hook runs."""

from contextlib import closing, suppress

from installers.cli.common import locations, policies
from sentinel_core.errors import SentinelError
from sentinel_core.store import retention
from sentinel_core.store.database import Store


def expire(command: str) -> None:
    places = locations()
    policies(places).resolve()  # Records the mode, in case the file is lost before the next hook reads it.
    with suppress(SentinelError, OSError):  # The command itself reports a store that it needs.
        if places.database.exists():
            is_uninstalled = command == "uninstall" and not places.launcher.exists()
            with closing(Store(places.database)) as store:
                retention.expire_text(store, everything=is_uninstalled)
