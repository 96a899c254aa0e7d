"""Network addresses: which name a destination has, and whether that is this machine."""

import re
from urllib.parse import urlsplit

# Names below `.localhost` are reserved for loopback, and a connection to the unspecified address stays here.
_THIS_MACHINE = re.compile(
    r"(?:[\w.-]+\.)?localhost\.?|(?:::ffff:)?127(?:\.\d{1,3}){3}|0\.0\.0\.0|(?:0{0,4}:){2,7}0{0,3}1?"
)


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
