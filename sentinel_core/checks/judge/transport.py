"""One HTTP exchange with the judge, and what its status means."""

import os
import re
import threading
import time
from email.utils import mktime_tz, parsedate_tz
from functools import cache

import httpx

from sentinel_core.checks.judge.faults import JudgeFault
from sentinel_core.version import __version__

MAX_RESPONSE_BYTES = 65_536
_BY_STATUS = {401: "jev_bad_key", 402: "jev_no_credit", 413: "jev_too_long"}
_TRANSIENT = {408: "jev_timeout", 429: "jev_rate_limited", 529: "jev_overloaded"}
_ABOUT_LENGTH = re.compile(rb"(?i)token|length|too[ _]long")
_opening = threading.Lock()


class Transient(JudgeFault):
    """A fault that may pass. `wait` is the server's own hint, in seconds."""

    def __init__(self, code: str, wait: float | None = None) -> None:
        super().__init__(code)
        self.wait = wait


def post(base_url: str, key: str, body: bytes, deadline: float) -> bytes:
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    url = f"{base_url.rstrip('/')}/v1/systemone"
    with _opening:
        client = _client(os.getpid())
    try:
        timeout = max(0.001, deadline - time.monotonic())
        with client.stream("POST", url, content=body, headers=headers, timeout=timeout) as response:
            content = _capped(response, deadline)
    except httpx.TimeoutException:
        raise JudgeFault("jev_timeout") from None
    except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError):
        # A kept-alive connection that the server has just closed looks like this.
        raise Transient("jev_unreachable", 0) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        raise JudgeFault("jev_unreachable") from None
    if response.status_code != 200:
        raise _fault(response, content)
    if len(content) > MAX_RESPONSE_BYTES:
        raise JudgeFault("jev_malformed_reply")
    return content


@cache
def _client(process_id: int) -> httpx.Client:
    """Takes nothing from the environment, and shares no connection with a forked process."""
    headers = {
        "User-Agent": f"sentinel-guard/{__version__}",
        "Content-Type": "application/json",
        "Accept-Encoding": "identity",
    }
    limits = httpx.Limits(max_connections=128, max_keepalive_connections=8, keepalive_expiry=120)
    return httpx.Client(headers=headers, limits=limits, trust_env=False, follow_redirects=False)


def _capped(response: httpx.Response, deadline: float) -> bytes:
    content = b""
    for piece in response.iter_raw():
        content += piece
        if len(content) > MAX_RESPONSE_BYTES:
            break
        if time.monotonic() > deadline:  # The timeout is per read, so a trickle would never meet it.
            raise JudgeFault("jev_timeout")
    return content


def _fault(response: httpx.Response, content: bytes) -> JudgeFault:
    status = response.status_code
    if status in _TRANSIENT or status >= 500:
        return Transient(_TRANSIENT.get(status, "jev_server_error"), _wait_hint(response.headers))
    if status == 403:
        if content.lstrip().startswith(b"{"):
            return JudgeFault("jev_bad_key")
        return JudgeFault("jev_client_refused" if b"code: 1010" in content else "jev_firewall")
    # What follows "input" echoes the request, and so says nothing about the cause.
    if status in (400, 422) and _ABOUT_LENGTH.search(content.partition(b'"input"')[0]):
        return JudgeFault("jev_too_long")
    if status < 400:
        return JudgeFault("jev_redirected" if status >= 300 else "jev_malformed_reply")
    return JudgeFault(_BY_STATUS.get(status, "jev_request_rejected"))


def _wait_hint(headers: httpx.Headers) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]+)?", value := headers.get(name, "")):
            return float(value) * unit
    date = parsedate_tz(headers.get("retry-after", ""))
    return max(0, mktime_tz(date) - time.time()) if date and date[0] < 9999 else None
