"""Posts incidents to the user's endpoint, at least once each."""

import hmac
import json
import os
import ssl
import time
from collections.abc import Iterator
from pathlib import Path

import httpx
from msgspec import Struct

from sentinel_core.errors import SentinelError
from sentinel_core.store import outbox
from sentinel_core.store.audit import Record
from sentinel_core.store.database import Store
from sentinel_core.support import http_client
from sentinel_core.verdict import Decision

TIMEOUT_SECONDS = 3
# Named one by one, so that a column added to the audit row never leaves the machine unnoticed.
_SENT_FIELDS = (
    "id",
    "time",
    "harness",
    "stage",
    "tool_name",
    "session_ref",
    "decision",
    "enforced",
    "reason_codes",
    "rules",
    "backend",
    "probabilities",
    "duration_ms",
    "content_sha256",
    "action_sha256",
)


class Attempt(Struct, frozen=True):
    id: str
    status: int
    delivered: bool


class Endpoint:
    """Errors name only the host, because a webhook's path or query is often its secret."""

    def __init__(self, url: str, key: bytes = b"", ca_file: Path | str | None = None) -> None:
        self.url = _checked(url)
        self.key = key
        ca_file = ca_file or os.environ.get("SSL_CERT_FILE")
        try:
            self.trust = ssl.create_default_context(cafile=ca_file) if ca_file else None
        except OSError as error:
            raise SentinelError(f"cannot load certificates from {ca_file}; give a PEM file") from error


def deliver(store: Store, endpoint: Endpoint, limit: int, proxy: str = "") -> Iterator[Attempt]:
    """Goes on past an incident that is refused. Raises `SentinelError` once the endpoint takes no more."""
    try:
        client = http_client.open_client(proxy, endpoint.trust)
    except httpx.InvalidURL:
        raise SentinelError("`network.proxy` names no valid address; correct it") from None
    with client:
        for position, record in outbox.next_to_send(store, limit):
            body = body_of(record)
            headers = _headers(record.id, body, endpoint.key)
            try:
                # Streamed, so that an endless answer is never read.
                with client.stream(
                    "POST", endpoint.url, content=body, headers=headers, timeout=TIMEOUT_SECONDS
                ) as response:
                    attempt = Attempt(record.id, response.status_code, response.is_success)
            except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
                cause = http_client.why_unreachable(endpoint.url.host, error, proxied=bool(proxy))
                more = ", or give --ca-file" if http_client.is_untrusted(error) else "; nothing is lost"
                raise SentinelError(cause + more) from error
            except httpx.HTTPError as error:
                outbox.mark_refused(store, position)  # This very incident may be what hangs the receiver.
                raise SentinelError(
                    f"{endpoint.url.host} gave no answer for {record.id[:8]} ({type(error).__name__});"
                    " it stays in the outbox, so run this again"
                ) from error
            if attempt.status == httpx.codes.TOO_MANY_REQUESTS:
                raise SentinelError(
                    f"{endpoint.url.host} asks for fewer requests (429); run this again later"
                )
            (outbox.mark_delivered if attempt.delivered else outbox.mark_refused)(store, position)
            yield attempt


def body_of(record: Record) -> bytes:
    """The same bytes on every try, as an idempotency key requires."""
    fields = {name: getattr(record, name) for name in _SENT_FIELDS}
    fields |= {"route": Decision(record.decision).route, "schema_version": 1}
    return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()


def _headers(incident_id: str, body: bytes, key: bytes) -> dict[str, str]:
    headers = {"Idempotency-Key": incident_id}
    if key:
        timestamp = str(int(time.time()))
        headers["X-Sentinel-Signature"] = _signature(key, body)
        headers["X-Sentinel-Timestamp"] = timestamp
        headers["X-Sentinel-Timed-Signature"] = _signature(key, f"{timestamp}.".encode() + body)
    return headers


def _signature(key: bytes, message: bytes) -> str:
    return f"sha256={hmac.digest(key, message, 'sha256').hex()}"


def _checked(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        url.host.encode("idna")  # As the resolver will.
    except (httpx.InvalidURL, UnicodeError) as error:
        raise SentinelError("the URL cannot be read; write it as https://HOST/PATH") from error
    if url.scheme != "https" or not url.host or not 0 <= (url.port or 0) < 2**16:
        raise SentinelError("incidents are sent only over HTTPS; write the URL as https://HOST[:PORT]/PATH")
    if url.userinfo or "#" in text:
        raise SentinelError("the URL may hold no credentials or fragment; sign with JEV_SENTINEL_WEBHOOK_KEY")
    return url
