"""The process that sends in the background. Arguments: DATABASE CHANNEL HOME POLICY STATE.

It stays until nothing is due, however long the collector is down. It leaves at once when the endpoint is
taken away, or Sentinel is uninstalled or upgraded.
"""

import sys
import time
from contextlib import suppress
from pathlib import Path

from sentinel_core import version
from sentinel_core.delivery.telemetry.exporter import Exporter, TryLater, backoff
from sentinel_core.errors import CredentialError, PolicyError, StoreError
from sentinel_core.locations import Locations
from sentinel_core.policy.schema import Policy
from sentinel_core.policy.sources import Policies
from sentinel_core.store import telemetry
from sentinel_core.store.database import Store
from sentinel_core.support.files import stamp_of

_POLL_SECONDS = 0.5
# Findings come in bursts, and waiting costs less than starting again.
_LINGER_SECONDS = 3


class Sender:
    def __init__(self, database: Path, channel: str, locations: Locations) -> None:
        self._database, self._channel, self._locations = database, channel, locations
        self._store = Store(database)
        self._policies = Policies(locations)
        self._had_launcher = locations.launcher.exists()
        # An upgrade rewrites this file, if only with the same number.
        self._code = stamp_of(version.__file__)
        self._failures = 0
        self._next_try = self._next_renewal = 0.0

    def run(self) -> None:
        last_busy = time.monotonic()
        settings = None
        while policy := self._policy():
            if settings != (policy.telemetry, policy.network):  # The wait was for another collector.
                settings, self._next_try = (policy.telemetry, policy.network), 0.0
            with suppress(StoreError):  # Locked or full, which passes.
                self._store.make_sure()
                self._renew_lease()
                if time.monotonic() >= self._next_try and self._send(policy):
                    last_busy = time.monotonic()
                    continue
                is_idle = time.monotonic() - last_busy > _LINGER_SECONDS
                if is_idle and telemetry.end_lease_if_done(self._store, self._channel):
                    return
            time.sleep(_POLL_SECONDS)
        if self._database.exists():
            telemetry.end_lease(self._store, self._channel)

    def _policy(self) -> Policy | None:
        """None once this sender is no longer wanted."""
        is_uninstalled = self._had_launcher and not self._locations.launcher.exists()
        if is_uninstalled or not self._database.exists() or stamp_of(version.__file__) != self._code:
            return None
        resolved = self._policies.resolve()
        return resolved.policy if resolved.telemetry_channel == self._channel else None

    def _renew_lease(self) -> None:
        if time.monotonic() >= self._next_renewal:
            telemetry.renew_lease(self._store, self._channel)
            self._next_renewal = time.monotonic() + telemetry.LEASE_SECONDS / 4

    def _send(self, policy: Policy) -> bool:
        """Whether a batch has been dealt with. The settings are read anew, so that an edit applies."""
        if not telemetry.due(self._store, self._channel, 1):
            return False
        try:
            exporter = Exporter(self._store, self._channel, policy, self._locations)
            telemetry.bring_back(self._store, self._channel, unless_under=exporter.settings_digest)
            exporter.send_batch()
        except (TryLater, CredentialError, PolicyError, OSError) as error:
            self._failures += 1
            hint = error.hint if isinstance(error, TryLater) else None
            self._next_try = time.monotonic() + backoff(self._failures, hint)
            telemetry.note_problem(self._store, self._channel, str(error))
            return False
        self._failures = 0
        return True


def main() -> None:
    database, channel, *places = sys.argv[1:6]
    Sender(Path(database), channel, Locations(*map(Path, places))).run()
