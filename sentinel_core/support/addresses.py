"""Network addresses: which name a destination has, and whether that is this machine."""

import re
from urllib.parse import urlsplit

# Names below `.localhost` are reserved for loopback, and a connection to the unspecified address stays here.
_THIS_MACHINE = re.compile(
    r"(?:[\w.-]+\.)?localhost\.?|(?:::ffff:)?127(?:\.\d{1,3}){3}|0\.0\.0\.0|(?:0{0,4}:){2,7}0{0,3}1?"
)
_PLAIN_URL = (
    r"https?://(?:[A-Za-z0-9](?:[A-Za-z0-9.-]*[A-Za-z0-9])?|\[[0-9A-Fa-f:]+\])(?::(\d{1,5}))?(?:/[\w.~%/-]*)?"
)


def is_plain_url(text: str) -> bool:
    """HTTP or HTTPS, without credentials, query or fragment."""
    url = re.fullmatch(_PLAIN_URL, text)
    return url is not None and int(url[1] or 0) <= 65535


def hostname_of(destination: str) -> str:
    """Of a URL, or of `user@name:port`. In lower case; empty if there is none."""
    # Browsers and Node end the name at a backslash, so `evil.test\@localhost` is not this machine.
    destination = destination.replace("\\", "/")
    try:
        return urlsplit(destination if "://" in destination else f"//{destination}").hostname or ""
    except ValueError:
        return ""


def is_this_machine(destination: str) -> bool:
    """Takes a URL, a name with or without a port, or a bare IPv6 address."""
    return any(_THIS_MACHINE.fullmatch(name) for name in (destination, hostname_of(destination)))
