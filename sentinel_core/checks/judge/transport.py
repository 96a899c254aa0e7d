"""One HTTP exchange with the judge, and what its status means."""

import re
import time

import httpx

from sentinel_core.checks.judge.faults import JudgeFault
from sentinel_core.support import http_client

_BY_STATUS = {401: "jev_bad_key", 402: "jev_no_credit", 413: "jev_too_long"}
_TRANSIENT = {408: "jev_timeout", 429: "jev_rate_limited", 529: "jev_overloaded"}
_ABOUT_LENGTH = re.compile(rb"(?i)token|length|too[ _]long")


class Transient(JudgeFault):
    """A fault that may pass. `wait` is the server's own hint, in seconds."""

    def __init__(self, code: str, wait: float | None = None) -> None:
        super().__init__(code)
        self.wait = wait


def post(base_url: str, key: str, body: bytes, deadline: float, proxy: str) -> bytes:
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    url = f"{base_url.rstrip('/')}/v1/systemone"
    try:
        client = http_client.shared(proxy)
        timeout = max(0.001, deadline - time.monotonic())
        with client.stream("POST", url, content=body, headers=headers, timeout=timeout) as response:
            content = http_client.read_capped(response, deadline)
    except httpx.TimeoutException:
        raise JudgeFault("jev_timeout") from None
    except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError):
        # A kept-alive connection that the server has just closed looks like this.
        raise Transient("jev_unreachable", 0) from None
    except httpx.ProxyError:
        raise JudgeFault("jev_proxy_refused") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OSError) as error:
        raise JudgeFault("jev_untrusted" if http_client.is_untrusted(error) else "jev_unreachable") from None
    if response.status_code != 200:
        raise _fault(response, content)
    if len(content) > http_client.MAX_RESPONSE_BYTES:
        raise JudgeFault("jev_malformed_reply")
    return content


def _fault(response: httpx.Response, content: bytes) -> JudgeFault:
    status = response.status_code
    if status in _TRANSIENT or status >= 500:
        return Transient(
            _TRANSIENT.get(status, "jev_server_error"), http_client.retry_after(response.headers)
        )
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
