"""Posts what is due to the collector, and does with each answer what OTLP/HTTP prescribes."""

import os
import random
import sys
import time
from contextlib import suppress

import filelock
import httpx
from msgspec import Struct

from sentinel_core.delivery.telemetry import otlp
from sentinel_core.errors import SentinelError
from sentinel_core.locations import Locations
from sentinel_core.policy import credentials
from sentinel_core.policy.layers import Resolved
from sentinel_core.policy.schema import Policy
from sentinel_core.store import stories, telemetry
from sentinel_core.store.database import Store
from sentinel_core.support import http_client
from sentinel_core.support.addresses import hostname_of

TIMEOUT_SECONDS = 10
BATCH = 200
_RETRYABLE = (429, 502, 503, 504)
_LONGEST_BACKOFF_SECONDS = 30
_LONGEST_HINT_SECONDS = 3600


class TryLater(SentinelError):
    """Everything stays queued. `hint` is the collector's own wait, in seconds."""

    def __init__(self, problem: str, hint: float | None = None) -> None:
        super().__init__(problem)
        self.hint = hint


def backoff(failures: int, hint: float | None) -> float:
    """Seconds until the next try. Random, so that a fleet does not come back all at once."""
    longest = min(2.0 ** min(failures - 1, 10), _LONGEST_BACKOFF_SECONDS)
    return max(random.uniform(longest / 2, longest), min(hint or 0, _LONGEST_HINT_SECONDS))


class Exporter:
    """For the settings as they are now. Making one raises `SentinelError` if a private file is wrong."""

    def __init__(self, store: Store, channel: str, policy: Policy, locations: Locations) -> None:
        self._store, self._channel, self._settings = store, channel, policy.telemetry
        self._url = policy.telemetry.logs_url
        self._machine = hostname_of(self._url)
        self._headers = credentials.telemetry_headers(locations)
        self._proxy = credentials.proxy_for(self._url, policy.network, locations)
        self.settings_digest = store.digest(repr((self._url, self._headers, self._proxy))).hex()

    def send_batch(self, seconds: float = TIMEOUT_SECONDS) -> int:
        """Returns how many entries the collector took. Raises `TryLater`."""
        deadline = time.monotonic() + seconds
        try:
            # Or a flush would repeat what the background sender has in flight.
            with filelock.FileLock(f"{self._store.path}.telemetry.lock", timeout=seconds, mode=0o600):
                entries = telemetry.due(self._store, self._channel, BATCH)
                return self._send(entries, deadline) if entries else 0
        except filelock.Timeout:
            raise TryLater(f"{self._machine} has not answered an earlier request") from None

    def _send(self, entries: dict[int, telemetry.Entry], deadline: float) -> int:
        ids = {entry.facts.id for entry in entries.values()} if self._settings.send_operands else set()
        told = {event_id: story for event_id in ids if (story := stories.of(self._store, event_id))}
        response, content = self._post(otlp.request(entries.values(), _user(), told), deadline)
        status, positions = response.status_code, list(entries)
        problem = f"{self._machine} answered {status}"
        if status in _RETRYABLE:
            raise TryLater(problem, http_client.retry_after(response.headers))
        if response.is_success:
            lost = min(otlp.rejected(content), len(positions))
            problem = f"{self._machine} rejected {lost} of {len(positions)} records" if lost else ""
        elif status == httpx.codes.BAD_REQUEST:
            lost = len(positions)
        else:
            # OTLP forbids a retry. Yet the records are sound, and a new token or address would deliver them.
            telemetry.set_aside(self._store, positions, self.settings_digest)
            telemetry.note_problem(self._store, self._channel, problem)
            return 0
        telemetry.remove(self._store, self._channel, positions, lost, problem)
        return len(positions) - lost

    def _post(self, body: bytes, deadline: float) -> tuple[httpx.Response, bytes]:
        timeout = max(0.001, deadline - time.monotonic())
        try:
            with http_client.shared(self._proxy).stream(
                "POST", self._url, content=body, headers=self._headers, timeout=timeout
            ) as response:
                return response, http_client.read_capped(response, deadline)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OSError) as error:
            raise TryLater(
                http_client.why_unreachable(self._machine, error, proxied=bool(self._proxy))
            ) from None


class Flush(Struct, frozen=True):
    sent: int = 0
    rejected: int = 0
    left: int = 0
    problem: str = ""

    @property
    def is_complete(self) -> bool:
        return not (self.rejected or self.left)


def flush(store: Store, resolved: Resolved, locations: Locations, seconds: float) -> Flush:
    """Sends everything, even what was set aside, and retries for so long. Nothing while telemetry is off."""
    if not (channel := resolved.telemetry_channel):
        return Flush()
    deadline = time.monotonic() + seconds
    exporter = Exporter(store, channel, resolved.policy, locations)
    telemetry.bring_back(store, channel)
    before = telemetry.progress(store, channel)
    sent = failures = 0
    while telemetry.due(store, channel, 1) and (time_left := deadline - time.monotonic()) > 0:
        try:
            sent += exporter.send_batch(min(time_left, TIMEOUT_SECONDS))
        except TryLater as fault:
            telemetry.note_problem(store, channel, str(fault))
            failures += 1
            if time.monotonic() + (wait := backoff(failures, fault.hint)) >= deadline:
                break
            time.sleep(wait)
    after = telemetry.progress(store, channel)
    rejected, left = after.lost - before.lost, after.waiting + after.set_aside
    return Flush(sent, rejected, left, after.problem if rejected or left else "")


def _user() -> str:
    """From the system, since a variable could name anybody."""
    if sys.platform == "win32":
        return os.getlogin()
    import pwd

    with suppress(KeyError):  # A container's user often has no name.
        return pwd.getpwuid(os.geteuid()).pw_name
    return str(os.geteuid())
