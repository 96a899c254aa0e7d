"""Network addresses."""

from urllib.parse import urlsplit


def host_of(destination: str) -> str:
    try:
        return urlsplit(destination if "://" in destination else f"//{destination}").hostname or ""
    except ValueError:
        return ""


def is_loopback(destination: str) -> bool:
    return host_of(destination) in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
