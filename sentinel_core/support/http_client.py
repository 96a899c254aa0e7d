"""The one HTTP client, behind the judge, the webhook and telemetry. Import it late: it is slow to load."""

import os
import re
import ssl
import sys
import threading
import time
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache

import certifi
import httpx

from sentinel_core.version import __version__

MAX_RESPONSE_BYTES = 65_536
# Of Debian, Red Hat, SUSE, and Alpine and the BSDs. OpenSSL's own default may be conda's, or a variable's.
SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)
_opening = threading.Lock()


def shared(proxy: str) -> httpx.Client:
    """Keeps its connections between calls, but shares none with a forked process."""
    with _opening:
        return _of_process(proxy, os.getpid())


@lru_cache(maxsize=4)
def _of_process(proxy: str, process_id: int) -> httpx.Client:
    return open_client(proxy)


def open_client(proxy: str, trust: ssl.SSLContext | None = None) -> httpx.Client:
    """For JSON. Follows no redirect, and takes no proxy, password or certificate from the environment."""
    headers = {
        "User-Agent": f"sentinel-guard/{__version__}",
        "Content-Type": "application/json",
        "Accept-Encoding": "identity",
    }
    proxy_trust = _system_trust() if proxy.startswith("https:") else None
    return httpx.Client(
        headers=headers,
        verify=trust or _system_trust(),
        proxy=httpx.Proxy(proxy, ssl_context=proxy_trust) if proxy else None,
        limits=httpx.Limits(max_connections=128, max_keepalive_connections=8, keepalive_expiry=120),
        trust_env=False,
        follow_redirects=False,
    )


def _system_trust() -> ssl.SSLContext:
    if sys.platform == "darwin" or sys.platform == "win32":
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # Here truststore would parse the bundle again for each connection, which takes up the judge's time.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # A slim container has no certificates of its own.
    context.load_verify_locations(next(filter(os.path.isfile, SYSTEM_BUNDLES), certifi.where()))
    return context


def read_capped(response: httpx.Response, deadline: float) -> bytes:
    """Stops once it is longer than `MAX_RESPONSE_BYTES`."""
    content = b""
    for piece in response.iter_raw():
        content += piece
        if len(content) > MAX_RESPONSE_BYTES:
            break
        if time.monotonic() > deadline:  # The timeout is per read, so a trickle would never meet it.
            raise httpx.ReadTimeout("the answer took too long")
    return content


def retry_after(headers: httpx.Headers) -> float | None:
    """The server's own hint, in seconds."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]+)?", value := headers.get(name, "")):
            return float(value) * unit
    date = parsedate_tz(headers.get("retry-after", ""))
    return max(0, mktime_tz(date) - time.time()) if date and date[0] < 9999 else None


def is_untrusted(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def why_unreachable(machine: str, error: Exception, *, proxied: bool) -> str:
    """Quotes no proxy, whose words could echo its password, and no path, which is often a secret."""
    if is_untrusted(error):
        return f"the certificate of {machine} is not trusted ({error}); add its CA to the system's"
    if isinstance(error, httpx.ProxyError):
        status = re.match(r"\d{3}", str(error))
        said = f" ({status[0]})" if status else ""
        return f"the proxy refused to connect to {machine}{said}; check network.proxy and proxy.key"
    cause = str(error) if isinstance(error, httpx.ConnectError) else type(error).__name__
    return f"cannot reach {machine}{' through the proxy' if proxied else ''} ({cause})"
